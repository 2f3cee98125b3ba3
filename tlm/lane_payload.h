// The lane-masked protocol: a generic payload that always carries a lane extension, and its sockets.
#pragma once

#include <systemc>
#include <tlm>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

struct lane_extension : ::tlm::tlm_extension<lane_extension>, lane_request {
  tlm_extension_base* clone() const override { return new lane_extension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    static_cast<lane_request&>(*this) = static_cast<const lane_extension&>(other);
  }
};

/// Separate traits prevent binding a lane socket to a base-protocol socket, which would ignore the lanes.
struct lane_protocol_types {
  using tlm_payload_type = ::tlm::tlm_generic_payload;
  using tlm_phase_type = ::tlm::tlm_phase;
};

constexpr bool acquires(memory_order order) { return (static_cast<u8>(order) & 1) != 0; }
constexpr bool releases(memory_order order) { return (static_cast<u8>(order) & 2) != 0; }

/// Returns the lane extension of a payload on a lane socket.
inline lane_request& lanes_in(::tlm::tlm_generic_payload& payload) { return *payload.get_extension<lane_extension>(); }

/// Prepares a payload for sending. Its lane extension must already be filled in.
inline void begin_request(::tlm::tlm_generic_payload& payload, lane_request& lanes) {
  lanes.failed = 0;
  payload.set_command(lanes.command == lane_command::load ? ::tlm::TLM_READ_COMMAND : ::tlm::TLM_WRITE_COMMAND);
  payload.set_response_status(::tlm::TLM_INCOMPLETE_RESPONSE);
}

inline void begin_request(::tlm::tlm_generic_payload& payload) { begin_request(payload, lanes_in(payload)); }

/// Sets the response status from `lanes.failed`. The final target of a payload calls it.
inline void end_request(::tlm::tlm_generic_payload& payload, const lane_request& lanes) {
  payload.set_response_status(lanes.failed == 0 ? ::tlm::TLM_OK_RESPONSE : ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
}
inline void end_request(::tlm::tlm_generic_payload& payload) { end_request(payload, lanes_in(payload)); }

/// A payload with a lane extension, for an initiator with one outstanding request at a time.
class lane_payload : public ::tlm::tlm_generic_payload {
public:
  lane_payload() { set_extension(new lane_extension); }
  lane_request& lanes() { return lanes_in(*this); }
};

}  // namespace wave64
