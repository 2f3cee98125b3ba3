// Owns an atomic unit, and filters out the lanes that violate its preconditions.
#pragma once

#include <utility>

#include <wave64/models/memory/atomic_unit.h>
#include <wave64/tlm/payload_pool.h>

namespace wave64 {

class atomic_filter {
public:
  /// `memory` is the interface or port to which the unit's `memory` port is bound.
  template <class Memory>
  atomic_filter(const atomic_unit_factory& make_atomic_unit, atomic_unit_kind kind, Memory& memory)
      : unit_(make_atomic_unit("atomic_unit", kind)), needs_copies_(unit_->may_acquire_payloads()) {
    socket_.bind(unit_->requests);
    unit_->memory.bind(memory);
  }

  /// Sends `lanes` of an atomic to the unit with `displacement` added to their addresses. Marks the lanes in
  /// `misaligned` as failed instead.
  void send_lanes(::tlm::tlm_generic_payload& payload, lane_request& request, lane_mask lanes, lane_mask misaligned,
                  u64 displacement, sc_core::sc_time& delay) {
    const lane_mask mask = std::exchange(request.mask, lanes & ~misaligned);
    request.addresses.base += displacement;
    if (request.mask != 0) needs_copies_ ? send_copy(request, delay) : socket_.b_transport(payload, request, delay);
    request.addresses.base -= displacement;
    request.mask = mask;
    request.fail(lanes & misaligned, lane_status::misaligned);
    end_request(payload, request);
  }

private:
  /// Sends a pooled copy, because the caller modifies and reuses `request` as soon as the call returns.
  [[gnu::noinline]] void send_copy(lane_request& request, sc_core::sc_time& delay) {
    const auto payload = copies_.acquire();
    lane_request& copy = payload->lanes() = request;
    begin_request(*payload, copy);
    socket_.b_transport(*payload, copy, delay);
    request.read_data = copy.read_data;
    for (const unsigned lane : lanes_of(copy.failed)) request.fail(lane_bit(lane), copy.failure[lane]);
  }

  payload_pool<lane_payload> copies_;
  lane_initiator_socket socket_{"atomics"};
  std::unique_ptr<atomic_unit> unit_;
  bool needs_copies_;
};

}  // namespace wave64
