#include <algorithm>
#include <utility>

#include <wave64/models/memory/cache/timed_dma.h>

namespace wave64 {

dma_result timed_dma::transfer(lane_command command, address_space_id space, u64 address, std::span<std::byte> bytes,
                               sc_core::sc_time& delay) {
  event_queue& events = context_.events;
  // A reset or an unmapping during a wait() changes the epoch.
  for (u32 epoch = l2_.get_tlb_epoch() - 1; epoch != l2_.get_tlb_epoch();) {
    sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    epoch = l2_.get_tlb_epoch();
    result_ = translate_lines(command, space, address, bytes.size(), delay);
  }
  if (physical_lines_.empty() || result_.status == lane_status::aborted) return result_;

  address_ = address;
  bytes_ = bytes;
  outstanding_count_ = physical_lines_.size();
  is_complete_ = false;
  const cycle start_cycle = end_cycle_ = events.get_cycle_after(delay);
  for (u64 line_address = address & ~(line_bytes - 1); const u64 physical : physical_lines_) {
    line_request& request = l2_.requests.acquire();
    request.sender = this;
    request.command = command;
    request.status = lane_status::ok;
    request.address_space = space;
    request.timestamp = start_cycle;
    request.physical = physical;
    request.access.address = std::max(std::exchange(line_address, line_address + line_bytes), address);
    const std::span data = get_line_bytes(request);
    const u64 offset = request.access.address % line_bytes;
    request.bytes = lowest_lanes(static_cast<unsigned>(data.size())) << offset;
    if (command == lane_command::store) std::ranges::copy(data, &request.data[offset]);
    l2_.bypass(request);
  }
  events.block_until(is_complete_);
  delay = events.get_delay_until(end_cycle_);
  return result_;
}

/// Translates the lines up to the first that fails.
dma_result timed_dma::translate_lines(lane_command command, address_space_id space, u64 address, u64 size,
                                      sc_core::sc_time& delay) {
  physical_lines_.clear();
  translation range;
  for (u64 offset = 0; offset < size; offset += line_bytes - (address + offset) % line_bytes) {
    const u64 next_address = address + offset;
    if (next_address - range.first >= range.size) range = l2_.translate(space, next_address, command, delay);
    if (range.status != lane_status::ok) return {range.status, next_address};
    physical_lines_.push_back((range.physical + (next_address - range.first)) & ~(line_bytes - 1));
  }
  return {};
}

std::span<std::byte> timed_dma::get_line_bytes(const line_request& request) const {
  const std::span rest = bytes_.subspan(request.access.address - address_);
  return rest.first(std::min<u64>(rest.size(), line_bytes - request.access.address % line_bytes));
}

void timed_dma::receive(line_request& request) {
  const u64 address = request.access.address;
  if (request.status != lane_status::ok) {
    if (result_.status == lane_status::ok || address < result_.failed_address) result_ = {request.status, address};
  } else if (request.command == lane_command::load) {
    const std::span data = get_line_bytes(request);
    std::copy_n(&request.data[address % line_bytes], data.size(), data.begin());
  }
  end_cycle_ = std::max(end_cycle_, request.timestamp);
  is_complete_ = --outstanding_count_ == 0;
  l2_.requests.release(request);
}

}  // namespace wave64
