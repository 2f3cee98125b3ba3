// LLVM enables all lanes to spill and restore the VGPRs that hold SGPRs. Without optimisation it restores such a
// register before it has ever saved it, which is not a kernel bug.
#pragma once

#include <wave64/models/debug/register_use.h>

namespace wave64 {

/// Whether the wave is in whole-wave mode after `next`.
inline bool is_whole_wave_after(bool before, const isa::instruction& next) {
  const isa::operand& mask = next.sources[0];
  if (next.definition->has(isa::enters_whole_wave_mode))
    return mask.kind == isa::operand_kind::constant && mask.value == all_lanes;
  return before && !writes_range(next, register_range::from_scalars(isa::scalar_id::exec, 2));
}

}  // namespace wave64
