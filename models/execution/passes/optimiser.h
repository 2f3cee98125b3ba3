// Passes over the micro-ops of a decoded block. They transform only runs of micro-ops that have a `def_use_info`, so
// wherever a wave can stop, its registers are the same as without optimisation.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// Propagates uniform values, scalarises micro-ops whose sources are all uniform, joins address computations, and
/// eliminates dead writes.
void simplify_block(basic_block& code, vector_path path);

/// Selects for each micro-op the handler that is specialised for its uniform sources, if there is one.
void select_handlers(basic_block& code);

/// Like `select_handlers`, and also forwards results between micro-ops in host registers. Not for the portable path.
void plan_relay(basic_block& code, vector_path path);

/// Makes a comparison or carry write `slots::condition` if a later micro-op reads that slot.
void mark_live_conditions(basic_block& code);

}  // namespace wave64::isa
