#include <algorithm>

#include <wave64/models/memory/cache/line_atomics.h>

namespace wave64 {
namespace {

unsigned count_max_collisions(const lane_request& request, lane_mask lanes) {
  std::array<u8, line_bytes / 4> counts{};
  for (const unsigned lane : lanes_of(lanes)) ++counts[request.addresses[lane] % line_bytes / 4];
  return std::ranges::max(counts);
}

}  // namespace

line_atomics::line_atomics(timed_context& context, linear_memory_if& memory,
                           const atomic_unit_factory& make_atomic_unit)
    : context_(context),
      memory_(memory),
      gate_(make_atomic_unit, atomic_unit_kind::l2, static_cast<linear_memory_if&>(*this)) {}

cycle line_atomics::execute(line_request& request, line_data* cached) {
  line_ = {request.access.address, line_bytes, cached != nullptr ? cached->data() : nullptr};
  sc_core::sc_time delay;
  gate_.send_lanes(*request.payload, lanes_in(*request.payload), request.access.lanes, 0, 0, delay);
  request.payload->set_response_status(::tlm::TLM_INCOMPLETE_RESPONSE);
  if (delay != sc_core::SC_ZERO_TIME) return context_.events.clock.to_cycles(delay);
  return context_.config.atomic_cycles * count_max_collisions(*request.lanes, request.access.lanes);
}

dmi_region line_atomics::get_dmi_region(address_space_id space, u64 address, access_kind kind,
                                        sc_core::sc_time& delay) {
  return line_.host != nullptr ? line_ : memory_.get_dmi_region(space, address, kind, delay);
}

lane_status line_atomics::read(address_space_id space, u64 address, array_view<std::byte> bytes,
                               sc_core::sc_time& delay, access_kind kind) {
  if (line_.host == nullptr) return memory_.read(space, address, bytes, delay, kind);
  if (!line_.contains(address, bytes.size())) return lane_status::bus_error;
  std::copy_n(line_.at(address), bytes.size(), bytes.begin());
  return lane_status::ok;
}

lane_status line_atomics::write(address_space_id space, u64 address, array_view<const std::byte> bytes,
                                sc_core::sc_time& delay, access_kind kind) {
  if (line_.host == nullptr) return memory_.write(space, address, bytes, delay, kind);
  if (!line_.contains(address, bytes.size())) return lane_status::bus_error;
  std::ranges::copy(bytes, line_.at(address));
  return lane_status::ok;
}

}  // namespace wave64
