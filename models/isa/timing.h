// The cycles for which an instruction occupies its SIMD unit.
#pragma once

#include <wave64/models/isa/instruction.h>

namespace wave64::isa {

u32 get_issue_cycles(const instruction& decoded);

}  // namespace wave64::isa
