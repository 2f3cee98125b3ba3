#include <wave64/models/execution/ir/lane_table.h>

namespace wave64::isa {
namespace {

constexpr u32 no_lane = lane_table::no_lane;

u32 get_dpp_source_lane(u32 control, u32 lane) {
  const u32 row = lane & ~15U;
  const u32 column = lane & 15;
  const u32 n = control & 15;
  if (control < 0x100) return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
  switch (control >> 4) {
  case 0x10: return column + n < 16 ? lane + n : no_lane;  // row_shl
  case 0x11: return column >= n ? lane - n : no_lane;      // row_shr
  case 0x12: return row | ((column - n) & 15);             // row_ror
  case 0x15: return row | n;                               // row_newbcast
  default: break;
  }
  switch (control) {
  case 0x130: return lane + 1;                       // wave_shl
  case 0x134: return (lane + 1) % wave_size;         // wave_rol
  case 0x138: return lane > 0 ? lane - 1 : no_lane;  // wave_shr
  case 0x13c: return (lane - 1) % wave_size;         // wave_ror
  case 0x140: return lane ^ 15;                      // row_mirror
  case 0x141: return lane ^ 7;                       // row_half_mirror
  case 0x142: return lane >= 16 ? row - 1 : lane;    // row_bcast:15
  default: return lane >= 32 ? 31 : lane;            // row_bcast:31
  }
}

u32 get_swizzle_source_lane(u32 offset, u32 lane, bool has_rotations) {
  const u32 group = lane & 32;
  const u32 mask = offset & 31;
  if (has_rotations && offset >= 0xe000) {
    u32 reversed = 0;
    for (unsigned bit = 0; bit < 5; ++bit) reversed |= (lane >> bit & 1) << (4 - bit);
    return group | reversed >> std::popcount(mask) | (lane & mask);
  }
  if (has_rotations && offset >= 0xc000) {
    const u32 distance = offset >> 5 & 31;
    return group | (lane & mask) | (((offset >> 10 & 1) != 0 ? lane - distance : lane + distance) & ~mask & 31);
  }
  if (offset >= 0x8000) return get_dpp_source_lane(offset & 0xff, lane);
  return group | (((lane & mask) | (offset >> 5 & 31)) ^ (offset >> 10 & 31));
}

/// Tries to express the sources of the 8 lanes at `lane_base` as a blend of two 8-lane groups.
bool try_blend_groups(lane_table& table, unsigned lane_base) {
  constexpr unsigned group_size = lane_table::group_size;
  const lane_mask readers = table.valid_lanes & lowest_lanes(group_size) << lane_base;
  if (readers == 0) return true;
  lane_mask source_lanes = 0;
  for (const unsigned lane : lanes_of(readers)) {
    source_lanes |= lane_bit(table.sources[lane]);
    table.blend_indices[lane] = table.sources[lane] % group_size;
  }
  const auto first = static_cast<u8>(first_lane(source_lanes) / group_size * group_size);
  const lane_mask remaining = source_lanes & ~(lowest_lanes(group_size) << first);
  const auto second = static_cast<u8>(remaining != 0 ? first_lane(remaining) / group_size * group_size : first);
  const lane_mask from_second = remaining >> second;
  if (from_second > lowest_lanes(group_size) || (from_second & source_lanes >> first) != 0) return false;
  table.group_starts.at(lane_base / group_size) = {first, second};
  for (const unsigned blend_index : lanes_of(from_second)) table.blend_indices[lane_base + blend_index] |= 0x80000000;
  return true;
}

lane_table build_lane_table(auto source_lane) {
  lane_table table{};
  for (u32 lane = 0; lane < wave_size; ++lane) {
    table.sources[lane] = source_lane(lane);
    if (table.sources[lane] != no_lane) table.valid_lanes |= lane_bit(lane);
  }
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += lane_table::group_size)
    table.can_blend_groups &= try_blend_groups(table, lane_base);
  return table;
}

}  // namespace

lane_table lane_table::from_dpp_control(u32 control) {
  return build_lane_table([=](u32 lane) { return get_dpp_source_lane(control, lane); });
}

lane_table lane_table::from_swizzle_offset(u32 offset, target t) {
  return build_lane_table(
      [=](u32 lane) { return get_swizzle_source_lane(offset, lane, has_feature(t, feature::gfx9_instructions)); });
}

}  // namespace wave64::isa
