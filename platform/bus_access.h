#pragma once

#include <tlm>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Initializes a new or reused payload for a non-streaming read or write.
inline void initialize_payload(::tlm::tlm_generic_payload& payload, ::tlm::tlm_command command, u64 address, void* data,
                               unsigned length) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(static_cast<unsigned char*>(data));
  payload.set_data_length(length);
  payload.set_streaming_width(length);
  payload.set_dmi_allowed(false);
  payload.set_response_status(::tlm::TLM_INCOMPLETE_RESPONSE);
}

}  // namespace wave64
