// Cross-lane micro-ops: DPP and the LDS crossbar.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// Permutes `from` according to the instruction's DPP fields, and narrows EXEC to the lanes that may write.
source begin_dpp(micro_op_builder& builder, source from, unsigned dword_count);
/// Restores EXEC.
void end_dpp(micro_op_builder& builder);

void lower_swizzle(micro_op_builder& builder);
void lower_backward_permute(micro_op_builder& builder);
void lower_forward_permute(micro_op_builder& builder);

}  // namespace wave64::isa
