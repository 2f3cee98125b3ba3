#include <algorithm>

#include <wave64/models/debug/sanitizer/memory_findings.h>
#include <wave64/models/debug/sanitizer/scratch_shadow.h>

namespace wave64 {

void scratch_shadow::reset(u64 address, u32 bytes) {
  address_ = address;
  bytes_ = bytes;
  written_.clear();
}

/// Byte offsets within each lane's private segment.
scratch_shadow::lane_offsets scratch_shadow::get_offsets(const lane_request& request) const {
  const auto unswizzle = [](u32 swizzled_offset) {
    return static_cast<u32>(static_cast<i32>(swizzled_offset) >> 8) * 4 + swizzled_offset % 4;
  };
  lane_offsets offsets = request.addresses.low;
  if (request.space == segment::global) {
    const auto base = static_cast<u32>(request.addresses.base - address_);
    for (u32& offset : offsets) offset = unswizzle(base + offset);
  } else {
    const u32 base =
        static_cast<u32>(request.addresses.base) + unswizzle(static_cast<u32>(request.scratch_base - address_));
    for (u32& offset : offsets) offset += base;
  }
  return offsets;
}

lane_mask scratch_shadow::update_shadow(const lane_offsets& offsets, lane_mask lanes, unsigned size, bool is_write) {
  const u32 byte_bits = (1U << size) - 1;
  u8* const written = written_.data();
  lane_mask unwritten = 0;
  for (const unsigned lane : lanes_of(lanes)) {
    u32 written_bits = 0;
    u32 index = offsets[lane] / 4 * wave_size + lane;
    for (u32 bits = byte_bits << offsets[lane] % 4; bits != 0; bits >>= 4, index += wave_size) {
      written_bits |= written[index] & bits;
      if (is_write) written[index] |= static_cast<u8>(bits & 15);
    }
    unwritten |= lane_mask{written_bits == 0} << lane;
  }
  return unwritten;
}

std::optional<finding> scratch_shadow::record_access(const lane_request& request, lane_mask lanes,
                                                     bool is_uniform_address) {
  const lane_offsets offsets = get_offsets(request);
  const unsigned size = unsigned{request.size} * request.elements;
  std::optional<finding> result;
  u32 max_offset = 0;
  for (const unsigned lane : lanes_of(lanes)) max_offset = std::max(max_offset, offsets[lane]);
  for (const unsigned lane : lanes_of(u64{max_offset} + size > bytes_ ? lanes : 0)) {
    if (u64{offsets[lane]} + size <= bytes_) continue;
    if (!result)
      result =
          make_out_of_bounds_finding(request.command, lane, size, static_cast<i32>(offsets[lane]), "scratch", bytes_);
    lanes &= ~lane_bit(lane);
  }
  const std::size_t required_size = (std::size_t{std::min(max_offset, bytes_) + size} / 4 + 1) * wave_size;
  if (written_.size() < required_size) written_.resize(required_size);

  const lane_mask unwritten = update_shadow(offsets, lanes, size, request.command != lane_command::load);
  if (result || unwritten == 0 || request.command == lane_command::store) return result;
  const unsigned lane = first_lane(unwritten);
  // A compiler may spill a register in some lanes, and restore it in all.
  const auto dword_lanes = std::span(written_).subspan(std::size_t{offsets[lane]} / 4 * wave_size, wave_size);
  if (is_uniform_address && std::ranges::any_of(dword_lanes, std::identity{})) return std::nullopt;
  return make_uninitialised_finding(request.command, lane, size, offsets[lane], "scratch");
}

}  // namespace wave64
