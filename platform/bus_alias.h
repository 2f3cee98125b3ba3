#pragma once

// simple_target_socket needs sc_spawn, which SystemC 2.3 declares only if a macro precedes the first <systemc>.
#include <sysc/kernel/sc_dynamic_processes.h>

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <wave64/platform/bus.h>

namespace wave64 {

/// Aliases the `size` bytes at `source_address` at `base` on the same bus. Grants no DMI.
class bus_alias : public sc_core::sc_module {
public:
  bus_alias(const sc_core::sc_module_name& name, bus& interconnect, u64 base, u64 size, u64 source_address)
      : sc_module(name), source_address_(source_address) {
    in_.register_b_transport(this, &bus_alias::b_transport);
    interconnect.map(base, size, in_);
    out_.bind(interconnect.initiators);
  }

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    payload.set_address(source_address_ + payload.get_address());
    out_->b_transport(payload, delay);
  }

private:
  tlm_utils::simple_target_socket<bus_alias> in_{"in"};  // Runs non-blocking calls in a thread, which may wait
  tlm_utils::simple_initiator_socket<bus_alias> out_{"out"};
  u64 source_address_;
};

}  // namespace wave64
