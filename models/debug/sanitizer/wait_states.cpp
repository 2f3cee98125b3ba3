#include <fmt/core.h>

#include <wave64/models/debug/sanitizer/instruction_pair.h>
#include <wave64/models/debug/sanitizer/wait_states.h>

namespace wave64 {
namespace {

/// MFMAs complete in order, so compilers count wait states only from the latest one that writes a register.
bool supersedes(const isa::instruction& later, const isa::instruction& earlier) {
  return is_mfma(later) && is_mfma(earlier) && writes_range(later, register_range::from_operand(earlier.result));
}

}  // namespace

std::optional<finding> wait_states::issue(const isa::decoded_instruction& next) {
  std::optional<finding> result;
  const unsigned added_states =
      has_operation(next.decoded, isa::operation_kind::insert_wait_states) ? (next.decoded.immediate & 15U) + 1 : 1;
  for (recent_instruction& previous : recent_) {
    const auto required = instruction_pair(*previous.issued, next.decoded).strictest;
    if (previous.elapsed_states < required.states) {
      result = {.kind = finding_kind::missing_wait_state,
                .what = fmt::format("{} of {} between {}", previous.elapsed_states, required.states, required.between),
                .cause = instruction_location{previous.issued->pc, previous.issued->decoded.words}};
    }
    previous.elapsed_states += added_states;
  }
  std::erase_if(recent_, [&](const recent_instruction& previous) {
    return previous.elapsed_states >= instruction_pair::get_max_wait_states(*previous.issued) ||
           supersedes(next.decoded, previous.issued->decoded);
  });
  recent_.push_back({&next});
  return result;
}

}  // namespace wave64
