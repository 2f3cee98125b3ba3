#pragma once

#include <systemc>

#include <wave64/tlm/lane_checker.h>
#include <wave64/tlm/lane_socket.h>

namespace wave64::test {

/// Sends lane payloads through a protocol checker. Bind `checker.out` to the module under test.
class lane_driver : public sc_core::sc_module {
public:
  lane_checker checker{"checker"};
  lane_initiator_socket socket{"socket"};
  lane_payload payload;
  lane_request& request = payload.lanes();
  sc_core::sc_time delay;

  explicit lane_driver(const sc_core::sc_module_name& name) : sc_module(name) { socket.bind(checker.in); }

  void send(lane_command command, lane_mask mask) {
    request.command = command;
    request.mask = mask;
    begin_request(payload);
    socket->b_transport(payload, delay);
  }
};

}  // namespace wave64::test
