// A base class for base-protocol targets that never call wait().
#pragma once

#include <systemc>
#include <tlm>

namespace wave64 {

/// Only `b_transport` is required. It must not call `wait()`, because `nb_transport_fw` calls it and completes
/// immediately.
class blocking_target : public ::tlm::tlm_fw_transport_if<> {
public:
  ::tlm::tlm_sync_enum nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
    if (phase != ::tlm::BEGIN_REQ) return ::tlm::TLM_ACCEPTED;  // An ignorable phase
    b_transport(payload, delay);
    return ::tlm::TLM_COMPLETED;
  }

  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& /*payload*/, ::tlm::tlm_dmi& dmi) override {
    dmi.init();  // Denied for all addresses
    dmi.allow_read_write();
    return false;
  }

  unsigned transport_dbg(::tlm::tlm_generic_payload& /*payload*/) override { return 0; }
};

/// Returns whether byte `index` of the payload's data is enabled.
inline bool is_byte_enabled(const ::tlm::tlm_generic_payload& payload, unsigned index) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  const unsigned length = payload.get_byte_enable_length();
  return enables == nullptr || length == 0 || enables[index % length] == TLM_BYTE_ENABLED;
}

/// Many initiators leave the streaming width at 0, which is treated as no streaming.
inline bool is_streaming(const ::tlm::tlm_generic_payload& payload) {
  return payload.get_streaming_width() != 0 && payload.get_streaming_width() < payload.get_data_length();
}

}  // namespace wave64
