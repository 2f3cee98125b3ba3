#include <wave64/models/debug/buffer_bounds.h>
#include <wave64/models/debug/lane_addressing.h>
#include <wave64/models/debug/sanitizer/memory_findings.h>
#include <wave64/models/memory/page_table.h>
#include <wave64/tlm/host_simd/lane_moves.h>

namespace wave64 {

// Buffer instructions use only the low 48 bits of a sign-extended address, so both forms are recorded.
void buffer_bounds::add(u64 address, u64 bytes, u64 margin, std::string name) {
  const buffer added{bytes, margin, std::move(name)};
  for (const u64 first : {address, wave64_strip_sign_extension(address)}) {
    buffers_.erase(buffers_.lower_bound(first), buffers_.lower_bound(first + std::min(bytes + margin, ~first)));
    buffers_[first] = added;
  }
}

void buffer_bounds::remove(u64 address) {
  buffers_.erase(address);
  buffers_.erase(wave64_strip_sign_extension(address));
}

dmi_region buffer_bounds::get_allowed_region(u64 address) const {
  const auto next = buffers_.upper_bound(address);
  const u64 end = next == buffers_.end() ? ~u64{0} : next->first;
  if (next == buffers_.begin()) return {0, end};
  const auto& [first, entry] = *std::prev(next);
  if (address - first < entry.bytes) return {first, entry.bytes};
  const u64 untracked_start = first + entry.bytes + entry.margin;
  return address < untracked_start ? dmi_region{} : dmi_region{untracked_start, end - untracked_start};
}

std::optional<finding> buffer_bounds::check_bytes(u64 address, u64 bytes, lane_command command, unsigned lane) const {
  if (get_allowed_region(address).contains(address, bytes)) return std::nullopt;
  auto nearest = buffers_.upper_bound(address + bytes - 1);
  if (nearest == buffers_.begin()) return std::nullopt;
  const auto next = nearest--;
  // A margin may extend to the next buffer, so report the nearer buffer.
  if (next != buffers_.end() && address > nearest->first + nearest->second.bytes &&
      next->first - address < address - nearest->first - nearest->second.bytes)
    nearest = next;
  const auto& [first, entry] = *nearest;
  return make_out_of_bounds_finding(command, lane, bytes, static_cast<i64>(address - first), entry.name, entry.bytes);
}

std::optional<finding> buffer_bounds::check(const lane_request& request, lane_mask lanes,
                                            const lane_moves& moves) const {
  while (lanes != 0) {
    const unsigned lane = first_lane(lanes);
    const lane_mask inside = moves.find_lanes_inside(request, lanes, get_allowed_region(request.addresses[lane]));
    for (unsigned element = 0; !has_lane(inside, lane) && element < request.elements; ++element) {
      const u64 address = get_element_address(request, segment::global, lane, element);
      if (auto violation = check_bytes(address, request.size, request.command, lane)) return violation;
    }
    lanes &= ~inside & ~lane_bit(lane);
  }
  return std::nullopt;
}

std::optional<finding> buffer_bounds::check_scalars(u64 address, u64 bytes, access_kind kind) const {
  const bool is_load = kind == access_kind::read;
  if (bytes == 0 || (is_load && get_allowed_region(address).size != 0)) return std::nullopt;
  return check_bytes(address, bytes, is_load ? lane_command::load : lane_command::store, 0);
}

}  // namespace wave64
