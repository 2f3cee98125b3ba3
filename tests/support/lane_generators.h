// Generators of lane requests, for `check_property`.
#pragma once

#include <algorithm>
#include <ostream>
#include <random>

#include <wave64/tests/support/property.h>

namespace wave64::test {

/// A lane request without its data.
struct lane_case : lane_access {
  lane_mask mask = all_lanes;
  lane_addresses addresses;

  /// Also gives `request` new write data, so that a store which repeats during shrinking still changes the memory.
  void apply_to(lane_request& request) const {
    static std::mt19937 data_engine(64);
    static_cast<lane_access&>(request) = *this;
    request.mask = mask;
    request.addresses = addresses;
    for (lane_dwords& lane_values : request.write_data) std::ranges::generate(lane_values, std::ref(data_engine));
  }
};

inline std::ostream& operator<<(std::ostream& out, const lane_case& access) {
  out << (access.command == lane_command::load ? "load" : "store") << ", segment " << static_cast<int>(access.space)
      << ", size " << +access.size << ", elements " << +access.elements << ", element_stride " << access.element_stride
      << ", is_private " << access.is_private << ", wide " << access.addresses.wide << ", lane:address";
  for (const unsigned lane : lanes_of(access.mask))
    out << ' ' << lane << ":0x" << std::hex << access.addresses[lane] << std::dec;
  return out;
}

/// Sparse, dense, contiguous or full, and never empty.
inline lane_mask draw_lane_mask() {
  const u64 kind = draw_below(6);
  if (kind >= 3) return all_lanes;
  if (kind == 2) {
    const lane_mask low_lanes = all_lanes >> draw_below(wave_size);
    return low_lanes << draw_below(wave_size / 2);
  }
  lane_mask mask = draw_bits();
  for (u64 halving_count = kind == 0 ? 1 + draw_below(2) : 0; halving_count > 0; --halving_count) mask &= draw_bits();
  return mask | lane_bit(static_cast<unsigned>(draw_below(wave_size)));
}

/// Draws the element size, the element count and the mask.
inline lane_case draw_lane_case(lane_command command) {
  lane_case access;
  access.command = command;
  access.size = draw_choice<u8>({4, 1, 2, 8, 12, 16});
  if ((access.size == 4 || access.size == 8) && draw_one_in(2))
    access.elements = static_cast<u8>(2 + draw_below(16U / access.size - 1));
  access.mask = draw_lane_mask();
  return access;
}

/// Offsets for groups of 64, 16, 8 or 1 lanes, modulo 2^32. Each group starts below `start_bound`, aligned or not, and
/// its lanes are `stride` bytes apart.
inline lane_dwords draw_grouped_offsets(u32 start_bound, u32 stride) {
  const unsigned group_size = draw_choice({64U, 64U, 16U, 16U, 8U, 1U});
  const u32 alignment = draw_one_in(3) ? 1 : 4;
  lane_dwords offsets{};
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    offsets[lane] = lane % group_size == 0 ? static_cast<u32>(draw_below(start_bound / alignment)) * alignment
                                           : offsets[lane - 1] + stride;
  }
  return offsets;
}

}  // namespace wave64::test
