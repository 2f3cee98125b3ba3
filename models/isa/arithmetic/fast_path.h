// Much of a function may handle rare operands. Such an instruction also has a fast path, which runs first. If any
// active lane is special, nothing is written and the full function runs instead.
#pragma once

#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

template <class Full, class IsSpecial, class Fast>
struct fast_path : Fast {
  using slow_path = Full;
  using is_special = IsSpecial;
};

/// `Fast` returns the same bits as `Full`, in every mode, wherever `IsSpecial` is false. The two have the same
/// parameters, which may take an f64 as a `dword_pair`. The instruction's operand types are those of `Full`.
template <class Full, class IsSpecial, class Fast>
constexpr fast_path<Full, IsSpecial, Fast> with_fast_path(Full /*unused*/, IsSpecial /*unused*/, Fast /*unused*/) {
  return {};
}

}  // namespace wave64::isa
