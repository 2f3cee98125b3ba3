// The dependencies that the hardware does not check, from the ISA manuals' tables of manually inserted wait states.
#pragma once

#include <vector>

#include <wave64/models/debug/finding.h>
#include <wave64/models/execution/ir/micro_op.h>

namespace wave64 {

class wait_states {
public:
  /// Checks and records the wave's next instruction.
  std::optional<finding> issue(const isa::decoded_instruction& next);

  auto operator<=>(const wait_states&) const = default;

private:
  struct recent_instruction {
    const isa::decoded_instruction* issued = nullptr;
    unsigned elapsed_states = 0;

    auto operator<=>(const recent_instruction&) const = default;
  };

  std::vector<recent_instruction> recent_;
};

}  // namespace wave64
