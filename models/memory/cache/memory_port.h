// The L2's port to the platform's memory. If the memory grants DMI, a built-in DRAM model with a latency and a
// bandwidth times the access. Otherwise the access uses the four-phase base protocol, with the target's timing.
#pragma once

#include <wave64/models/memory/cache/line_request.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

class memory_port : private port_listener {
public:
  /// Executes an L2-bypassing atomic when it reaches the front of the queue. Returns its latency in cycles.
  std::function<cycle(line_request&)> execute_atomic;
  /// Called before a TLB invalidation returns.
  std::function<void()> on_unmapping;

  memory_port(timed_context& context, lane_adapter& adapter);

  /// Requests for the same line take effect in submission order.
  void submit(line_request& request);
  /// Makes the queued requests complete without a memory access: stores as `ok`, and all others as `unmapped`.
  void drop_waiting() { first_valid_index_ = waiting_.get_front_index() + waiting_.size(); }
  void prefetch(u64 physical) const {
    if (dmi_region_.contains(physical, line_bytes)) host_prefetch(dmi_region_.at(physical), line_bytes);
  }
  u32 get_tlb_epoch() const { return tlb_epoch_; }

private:
  /// One burst of a request.
  struct transfer : burst_payload {
    line_request* request = nullptr;
    std::span<std::byte> bytes;  // Points into `request->data`
    bus_lock_table::lock write_lock;
  };
  struct line_usage {
    u32 read_count = 0;
    u32 write_count = 0;
  };

  ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;
  void on_translations_changed() override;

  bool serve_via_dmi(line_request& request);
  bool acquire_dmi_region(const line_request& request);
  bool must_wait(const line_request& request);
  void send_waiting();
  bool is_front_dropped() const { return waiting_.get_front_index() < first_valid_index_; }
  void send_next_burst(line_request& request);
  void complete_transfer(transfer& completed, cycle at_cycle);
  line_usage& get_line_usage(const line_request& request) {
    return line_usage_[request.physical / line_bytes % line_usage_.size()];
  }

  timed_context& context_;
  lane_adapter& adapter_;
  u32 tlb_epoch_ = 0;

  shared_resource dram_;
  double dram_line_seconds_;
  cycle last_store_cycle_ = 0;
  dmi_region dmi_region_;
  u64 dmi_space_mask_ = 0;  // The address spaces that were granted `dmi_region_`
  sc_core::sc_time dmi_latency_;
  u64 dmi_denied_page_ = invalid_cycle;

  fifo<line_request*> waiting_;
  u64 first_valid_index_ = 0;   // Entries of `waiting_` below this index are dropped
  byte_mask unsent_bytes_ = 0;  // Of the front of `waiting_`, once its transfer has started
  payload_pool<transfer> transfers_;
  transfer* pending_request_ = nullptr;
  cycle next_request_cycle_ = 0;
  u64 outstanding_transfers_ = 0;
  u64 outstanding_writes_ = 0;
  std::array<line_usage, 1024> line_usage_{};  // Indexed by line hash. A target may reorder outstanding transfers
  callback_event send_event_{[this] { send_waiting(); }};
};

}  // namespace wave64
