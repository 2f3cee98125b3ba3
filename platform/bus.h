// An address decoder for the TLM-2.0 base protocol.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <systemc>
#include <tlm>
#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include <wave64/tlm/blocking_target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Routes blocking, non-blocking, debug and DMI calls. It adds no latency.
class bus : public sc_core::sc_module {
public:
  /// Any number of initiators bind here.
  tlm_utils::multi_passthrough_target_socket<bus> initiators{"initiators"};

  explicit bus(const sc_core::sc_module_name& name);

  /// The target receives addresses relative to `base`. Throws std::invalid_argument if the range overlaps another.
  void map(u64 base, u64 size, ::tlm::tlm_base_target_socket_b<>& target);

private:
  using SC_CURRENT_USER_MODULE = bus;

  /// The requests to one target, or the responses to one initiator. The base protocol allows one at a time.
  struct phase_queue {
    ::tlm::tlm_generic_payload* current = nullptr;
    std::deque<::tlm::tlm_generic_payload*> waiting;

    /// If `current` is null, dequeues the oldest waiting payload into it and returns it. Otherwise returns null.
    ::tlm::tlm_generic_payload* start_next();
  };
  struct transaction {
    ::tlm::tlm_generic_payload* payload = nullptr;
    std::size_t initiator = 0;
    std::size_t target = 0;
  };
  struct range {
    u64 base;
    u64 size;
    ::tlm::tlm_fw_transport_if<>* target = nullptr;
    ::tlm::tlm_blocking_transport_if<>* blocking = nullptr;  // `target`'s virtual base, cached for speed

    u64 get_last_address() const { return base + (size - 1); }
    u64 to_bus_address(u64 offset) const { return offset < size ? base + offset : get_last_address(); }
  };

  void end_of_elaboration() override;
  const range* decode(u64 address, u64 bytes) const;
  const range* route_payload(::tlm::tlm_generic_payload& payload) const;
  void b_transport(int initiator, ::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned transport_dbg(int initiator, ::tlm::tlm_generic_payload& payload);
  bool get_direct_mem_ptr(int initiator, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi);
  void invalidate_direct_mem_ptr(int target, sc_dt::uint64 first, sc_dt::uint64 last);

  // bus_phases.cpp
  ::tlm::tlm_sync_enum nb_transport_fw(int initiator, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay);
  ::tlm::tlm_sync_enum nb_transport_bw(int target, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay);
  ::tlm::tlm_sync_enum begin_transaction(std::size_t initiator, ::tlm::tlm_generic_payload& payload,
                                         sc_core::sc_time& delay);
  void end_response(std::size_t initiator, ::tlm::tlm_generic_payload& payload, const sc_core::sc_time& delay);
  std::optional<::tlm::tlm_phase> send_request(const transaction& routed, sc_core::sc_time& delay);
  void send_next_request(std::size_t target);
  void send_next_response(std::size_t initiator);
  void schedule_phase(const transaction& routed, const ::tlm::tlm_phase& phase, const sc_core::sc_time& delay);
  void process_due_phases();
  void process_phase(const transaction& routed, ::tlm::tlm_phase phase);

  tlm_utils::multi_passthrough_initiator_socket<bus> targets_{"targets"};
  std::vector<range> ranges_;
  std::vector<phase_queue> requests_;   // By target, plus one always-empty entry for unmapped addresses
  std::vector<phase_queue> responses_;  // By initiator
  std::map<const ::tlm::tlm_generic_payload*, std::size_t> initiator_indices_;  // Erased at BEGIN_RESP
  std::multimap<sc_core::sc_time, std::pair<transaction, ::tlm::tlm_phase>> scheduled_phases_;
  sc_core::sc_event phase_due_;
};

}  // namespace wave64
