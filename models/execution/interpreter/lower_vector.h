// Lowers a vector ALU instruction to source stages, the primary micro-op, and result stages.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

void lower_vector_alu(micro_op_builder& builder);

/// The same, with `handlers` instead of those of the instruction's definition.
void lower_with_handlers(micro_op_builder& builder, const path_handlers& handlers);

/// The same, for an instruction that only copies a dword.
void lower_move(micro_op_builder& builder);

/// The same, with `vcc_fast_path` instead of the definition's handler whenever no active lane has VCC set.
void lower_with_fast_path(micro_op_builder& builder, const path_handlers& vcc_fast_path);

}  // namespace wave64::isa
