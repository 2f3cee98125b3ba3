// Selects the handler of a vector instruction's primary micro-op. Some definitions have variants with fused stages.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

enum class fused_stage : u8 {
  none,
  sdwa_source_select,  ///< SDWA's selection from the sources
  denormal_flush,      ///< Of denormal sources and results
  packed_elements,     ///< Both elements of a packed instruction
};

struct primary_op {
  const path_handlers& run;
  u32 immediate = 0;
  fused_stage fused = fused_stage::none;
};

primary_op select_primary_op(const micro_op_builder& builder);

/// Whether MODE's denormal field applies to this instruction. `ignore_trait` is the trait for inputs or for outputs.
bool follows_denormal_mode(const micro_op_builder& builder, trait ignore_trait);

}  // namespace wave64::isa
