// An instruction in a decoded block.
#pragma once

#include <memory>

#include <wave64/models/isa/instruction.h>

namespace wave64::isa {

struct lane_table;
struct micro_op;

/// The state that the micro-ops of one instruction share.
struct decoded_instruction {
  /// The micro-ops at `target`. Null until the branch is linked.
  mutable const micro_op* link = nullptr;
  u64 target = 0;
  /// Counted from the start of the block, up to and including this instruction.
  u32 cumulative_instructions = 0;
  u32 cumulative_cycles = 0;
  u32 issue_cycles = 0;
  lane_access access;
  /// The region of the previous scalar load.
  mutable cached_dmi_region dmi_cache;
  u64 pc = 0;
  std::shared_ptr<lane_table> lane_permutation;  // A `unique_ptr` would need the complete type here
  instruction decoded;

  u64 get_next_pc() const { return pc + 4 * u64{decoded.dwords}; }
};

/// Consecutive instructions, with one entry for each.
using decoded_instruction_list = array_view<const decoded_instruction* const>;

}  // namespace wave64::isa
