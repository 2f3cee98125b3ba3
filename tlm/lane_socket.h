// Sockets of the lane protocol.
#pragma once

#include <systemc>
#include <tlm>

#include <wave64/tlm/lane_payload.h>

namespace wave64 {

/// A lane socket is as wide as a vector register.
inline constexpr unsigned lane_bus_width = 32 * wave_size;

/// The interface of a module that receives lane payloads. Only `b_transport` is required: the protocol has no DMI or
/// debug transport, and by default a non-blocking call completes immediately.
class lane_target : public ::tlm::tlm_fw_transport_if<lane_protocol_types> {
public:
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override = 0;
  /// `b_transport` for a caller that already has a reference to the payload's lane extension.
  virtual void serve(::tlm::tlm_generic_payload& payload, lane_request& /*lanes*/, sc_core::sc_time& delay) {
    b_transport(payload, delay);
  }

  ::tlm::tlm_sync_enum nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& delay) override {
    b_transport(payload, delay);
    return ::tlm::TLM_COMPLETED;
  }
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& /*payload*/, ::tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(::tlm::tlm_generic_payload& /*payload*/) override { return 0; }
};

/// A target that implements `serve` instead of `b_transport`. This avoids an extension lookup, which is a call into the
/// SystemC library, at every hop.
class lane_server : public lane_target {
public:
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) final {
    serve(payload, lanes_in(payload), delay);
  }
  void serve(::tlm::tlm_generic_payload& payload, lane_request& lanes, sc_core::sc_time& delay) override = 0;
};

/// Any number of initiators can bind to one target socket.
class lane_target_socket : public ::tlm::tlm_target_socket<lane_bus_width, lane_protocol_types, 0> {
public:
  lane_target_socket(const char* name, lane_target& target) : tlm_target_socket(name) { bind(target); }
};

/// The backward-path interface of an initiator that uses the four-phase protocol.
class lane_responses {
public:
  virtual ~lane_responses() = default;
  virtual ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) = 0;
};

class lane_initiator_socket : public ::tlm::tlm_initiator_socket<lane_bus_width, lane_protocol_types> {
public:
  explicit lane_initiator_socket(const char* name) : tlm_initiator_socket(name) { bind(backward_); }

  void hand_responses_to(lane_responses& initiator) { backward_.initiator = &initiator; }

  /// Equivalent to `(*this)->b_transport`. TLM's interfaces are virtual bases, which cost six dependent loads per hop;
  /// a direct call to a `lane_target` costs one.
  void b_transport(::tlm::tlm_generic_payload& payload, lane_request& lanes, sc_core::sc_time& delay) {
    if (__builtin_expect(target_ == nullptr, 0)) return transport_via_interface(payload, delay);
    target_->serve(payload, lanes, delay);
  }
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    target_ != nullptr ? target_->b_transport(payload, delay) : transport_via_interface(payload, delay);
  }

private:
  [[gnu::noinline]] void transport_via_interface(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    (*this)->b_transport(payload, delay);
  }
  void end_of_elaboration() override { target_ = dynamic_cast<lane_target*>(get_interface()); }

  lane_target* target_ = nullptr;
  struct backward_path : ::tlm::tlm_bw_transport_if<lane_protocol_types> {
    lane_responses* initiator = nullptr;

    ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                         sc_core::sc_time& delay) override {
      return initiator != nullptr ? initiator->nb_transport_bw(payload, phase, delay) : ::tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  };
  backward_path backward_;
};

}  // namespace wave64
