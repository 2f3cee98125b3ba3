// The source lane of each lane, for permutations that are known at decode time.
#pragma once

#include <wave64/models/isa/target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::isa {

struct lane_table {
  static constexpr u32 no_lane = wave_size;
  static constexpr unsigned group_size = 8;

  lane_dwords sources;
  /// The lanes whose source is not `no_lane`.
  lane_mask valid_lanes = 0;

  /// AVX2 permutes only 8 lanes at once. Usually, all sources of such a group are in a blend of two groups.
  bool can_blend_groups = true;
  /// The first lanes of those two groups.
  std::array<std::array<u8, 2>, wave_size / group_size> group_starts{};
  /// Each lane's index in the blend. The sign bit is set for the elements that come from the second group.
  lane_dwords blend_indices;

  /// A cache: the last partial EXEC, and the lanes whose source was active in it.
  lane_mask last_exec = 0, last_readable = 0;

  static lane_table from_dpp_control(u32 control);
  static lane_table from_swizzle_offset(u32 offset, target t);
};

}  // namespace wave64::isa
