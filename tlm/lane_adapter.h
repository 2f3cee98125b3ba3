// Converts lane loads and stores to base-protocol transactions, or to memory copies if the target grants DMI.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <systemc>
#include <tlm>

#include <wave64/tlm/adapter/burst_payload.h>
#include <wave64/tlm/adapter/bus_lock_table.h>
#include <wave64/tlm/adapter/tlb.h>
#include <wave64/tlm/address_translator.h>
#include <wave64/tlm/float_guard.h>
#include <wave64/tlm/lane_socket.h>
#include <wave64/tlm/linear_memory.h>
#include <wave64/tlm/payload_pool.h>
#include <wave64/tlm/vector_path.h>

namespace wave64 {

struct lane_extent;
struct lane_moves;

/// A second client of the adapter's socket, which issues non-blocking transactions.
class port_listener : public ::tlm::tlm_bw_transport_if<> {
public:
  virtual void on_translations_changed() = 0;
};

/// Does not execute atomics: an atomic unit does, and accesses memory through this adapter's `linear_memory_if`.
class lane_adapter : public lane_server,
                     public sc_core::sc_module,
                     public linear_memory_if,
                     private ::tlm::tlm_bw_transport_if<> {
public:
  /// Lanes within one aligned block of this size are coalesced into one access.
  static constexpr u64 block_bytes = 1024;

  lane_target_socket lanes{"lanes", *this};
  ::tlm::tlm_initiator_socket<> memory{"memory"};
  /// Switched to the host's floating-point mode for each call through `memory`.
  float_guard floats;

  lane_adapter(const sc_core::sc_module_name& name, vector_path path);

  /// Without a translator, addresses are physical.
  void set_translator(address_translator& translator);

  /// Must be called after a translation changes.
  void invalidate_translations();

  translation translate(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay);

  void set_bus_config(const bus_config& config) { bus_ = config; }
  const bus_config& get_bus_config() const { return bus_; }
  void set_bus_lock_hook(bus_lock_hook hook) { lock_hook_ = std::move(hook); }

  void set_listener(port_listener& listener) { listener_ = &listener; }

  /// While set, the adapter issues no transactions and accesses fail with `aborted`. Used for reset.
  void set_aborting(bool aborting);

  /// While set, only accesses that hit a cached DMI region succeed, and all others fail with `aborted`. The adapter is
  /// then thread-safe.
  void set_dmi_only(bool dmi_only) { dmi_only_ = dmi_only; }

  /// Waits until no GPU has an atomic in progress on these bytes. The listener holds the lock while its write is
  /// outstanding.
  bus_lock_table::lock lock_for_write(u64 address, u64 size) { return bus_locks_->lock_shared(address, size); }

  lane_status read_page_table(address_space_id space, u64 physical, array_view<std::byte> bytes,
                              sc_core::sc_time& delay);

  dmi_region get_dmi_region(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) override;
  cached_dmi_region get_cached_dmi_region(address_space_id space, u64 address, access_kind kind) override;
  lane_status read(address_space_id space, u64 address, array_view<std::byte> bytes, sc_core::sc_time& delay,
                   access_kind kind) override;
  lane_status write(address_space_id space, u64 address, array_view<const std::byte> bytes, sc_core::sc_time& delay,
                    access_kind kind) override;

private:
  static constexpr u64 bus_page_bytes = 4096;

  struct tlb_lookup {
    const tlb_entry* entry;
    lane_status status;
  };
  /// An atomic whose read has completed and whose write has not been issued.
  struct open_atomic {
    const sc_core::sc_object* process = nullptr;
    bus_lock_table::lock lock;
    /// Set while the atomic holds the platform's lock. The address is physical.
    std::optional<bus_access> hooked_read;
  };

  void end_of_elaboration() override;
  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

  tlb_lookup look_up_tlb(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) {
    const tlb_entry* const cached = tlb_.find(space, address, kind);
    return cached != nullptr ? tlb_lookup{cached, lane_status::ok} : handle_tlb_miss(space, address, kind, delay);
  }
  tlb_lookup handle_tlb_miss(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay);
  tlb_entry request_dmi(address_space_id space, const translation& range, u64 address, access_kind kind);

  lane_mask move_via_dmi(lane_request& request, lane_mask remaining, const tlb_entry& entry,
                         sc_core::sc_time& delay) const;
  void move_via_tlb(::tlm::tlm_generic_payload& payload, lane_request& request, lane_mask remaining,
                    sc_core::sc_time& delay);
  lane_mask move_via_bus(lane_request& request, lane_mask remaining, const tlb_lookup& result, sc_core::sc_time& delay);
  lane_mask move_block(lane_request& request, lane_mask remaining, const tlb_entry& entry, sc_core::sc_time& delay);
  lane_mask load_isolated_lanes(lane_request& request, lane_mask remaining, sc_core::sc_time& delay);
  void move_in_place(lane_request& request, const lane_extent& extent, u64 physical, sc_core::sc_time& delay);
  void move_through_buffer(lane_request& request, const lane_extent& extent, u64 physical, sc_core::sc_time& delay);
  void transport_lanes(lane_request& request, lane_mask moved, u64 physical, array_view<std::byte> bytes,
                       std::byte* byte_enables, sc_core::sc_time& delay);
  void move_single_element(lane_request& request, unsigned lane, u64 physical, sc_core::sc_time& delay);
  void move_element(lane_request& request, unsigned lane, unsigned index, sc_core::sc_time& delay);
  void rewrite_in_order(lane_request& request, sc_core::sc_time& delay);
  lane_status move_bytes(const bus_access& access, access_kind kind, sc_core::sc_time& delay);
  lane_status transport(const bus_access& access, sc_core::sc_time& delay);
  lane_status transport_enabled_runs(const bus_access& access, sc_core::sc_time& delay);
  lane_status transport_run(const bus_access& run, sc_core::sc_time& delay);
  lane_status transport_burst(const bus_access& access, sc_core::sc_time& delay);
  lane_status complete_burst(const burst_payload& payload, array_view<std::byte> bytes);

  lane_status begin_atomic(const bus_access& read, sc_core::sc_time& delay);
  lane_status end_atomic(const bus_access& write, sc_core::sc_time& delay);
  lane_status read_locked(const bus_access& read, open_atomic& atomic, sc_core::sc_time& delay);
  lane_status transport_via_hook(const bus_access& access, bus_lock_action action, sc_core::sc_time& delay);
  void abandon_atomic(open_atomic atomic, sc_core::sc_time& delay);
  open_atomic take_open_atomic();
  dmi_region exclude_locked_words(const dmi_region& region, u64 address) const;

  const lane_moves& moves_;
  address_translator* translator_ = nullptr;
  port_listener* listener_ = nullptr;
  bool aborting_ = false;
  bool dmi_only_ = false;
  bool dmi_denied_ = false;
  bus_config bus_;
  bus_lock_hook lock_hook_;
  tlb tlb_;
  payload_pool<burst_payload> payloads_;
  // Shared by all adapters of the simulation after elaboration.
  std::shared_ptr<bus_lock_table> bus_locks_ = std::make_shared<bus_lock_table>();
  std::vector<open_atomic> open_atomics_;
};

}  // namespace wave64
