// Converts a vector instruction's sources to the form that its primary micro-op reads.
#pragma once

#include <wave64/models/execution/interpreter/primary_op.h>

namespace wave64::isa {

/// Applies DPP, SDWA, op_sel, neg, abs and MODE's input flushing, except for the stage `fused`. For a packed
/// instruction, `element` is the element to compute.
std::array<source, 3> stage_sources(micro_op_builder& builder, fused_stage fused, unsigned element = 0);

}  // namespace wave64::isa
