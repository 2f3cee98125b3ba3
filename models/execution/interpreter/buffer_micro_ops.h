// The micro-ops of MUBUF and MTBUF instructions.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// Computes the addresses, checks their range and accesses them. Lanes that are out of range read 0.
void add_buffer_access(micro_op_builder& builder);

}  // namespace wave64::isa
