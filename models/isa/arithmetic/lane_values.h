// The types in which an instruction's function is written. Its signature gives the instruction's operand types. For GCC
// to vectorise a function, it has no loop, no `&&` or `||`, and no local struct that is const. `./dev bench opcodes`
// shows the instructions that were not vectorised.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include <wave64/models/isa/floats.h>
#include <wave64/models/isa/instruction_definition.h>
#include <wave64/models/isa/wave_mode.h>

namespace wave64::isa {

// Operands. Besides these: integers of 32 and 64 bits, f16, f32 and f64, and `bool` for a lane's condition bit or SCC.

/// An f16 that the lane loop widens on input and rounds on output, with the host's conversions if it has them. A
/// signalling NaN arrives quieted.
struct half {
  f32 value;
};
/// An f32, or an f16 that is widened on input, as selected by op_sel_hi.
template <bool FlushesF16Denormals>
struct mixed_float {
  f32 value;
};
/// 64 bits as stored in two registers.
struct dword_pair {
  u32 low, high = 0;
};
struct dword_quad {
  std::array<u32, 4> dwords;
};
/// A lane's condition bit as 0 or 1. Sums vectorise better with it than with a `bool`.
struct carry_bit {
  u32 value;
};
/// A u16 or an i16, extended to a dword: lane loops are fastest at one width. A result's upper half is ignored.
template <class T>
struct word {
  using wide = std::conditional_t<std::is_signed_v<T>, i32, u32>;
  wide value;
};
/// Two 16-bit elements in a dword.
template <class T>
struct packed_pair {
  u32 bits;
  constexpr T operator[](unsigned n) const { return T(static_cast<u16>(bits >> 16 * n)); }
};

template <class T>
concept qword_number = std::is_arithmetic_v<T> && sizeof(T) == 8;

// Non-operand parameters, which also include `wave_mode`. They come last.

/// A source that is known to be the same for all lanes. A function with no other parameter only broadcasts it.
struct uniform_dword {
  u32 value;
};
struct lane_number {
  u32 value;
};
/// The high dword of the product of the first two sources' low `Bits`. Compiler-generated code for it is half as fast.
template <class T, unsigned Bits = 32>
struct high_product {
  T value;

  static constexpr high_product compute(T a, T b) {
    using wide = std::conditional_t<std::is_signed_v<T>, i64, u64>;
    constexpr unsigned unused_bit_count = 32 - Bits;
    return {static_cast<T>(
        wide{a << unused_bit_count >> unused_bit_count} * (b << unused_bit_count >> unused_bit_count) >> 32)};
  }
};
/// The micro-op's immediate.
struct immediate {
  u32 value;
};

// Results

/// A NaN result is normally replaced by the one that `propagate_nan` selects. This one is not replaced.
template <class F>
struct raw_float {
  F value;
};
template <class F>
raw_float(F) -> raw_float<F>;

/// An integer that the clamp bit saturates.
template <class T>
struct saturable {
  T wrapped, saturated;
};
template <class T>
constexpr saturable<T> make_saturable(std::signed_integral auto exact) {
  using wide = decltype(exact);
  return {static_cast<T>(exact),
          static_cast<T>(std::clamp<wide>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()))};
}

/// An alternative to `bool` as the result of a fast path's predicate, which saves a comparison per lane.
struct sign_bit_flag {
  u32 bits;
};

/// A value with a carry, or with SCC.
template <class T, class Flag = bool>
struct flagged {
  T value;
  Flag flag;
};
template <class T>
flagged(T, bool) -> flagged<T>;
template <class T>
using never_flagged = flagged<T, std::false_type>;

// How types map to operands

template <class T>
inline constexpr operand_type type_of{};
template <std::integral T>
inline constexpr operand_type type_of<T>{std::is_signed_v<T> ? number::signed_integer : number::unsigned_integer,
                                         8 * sizeof(T)};
template <floating F>
inline constexpr operand_type type_of<F>{number::real, std::same_as<F, f16> ? 16 : 8 * sizeof(F)};
template <>
inline constexpr operand_type type_of<bool>{number::condition, 64};
template <>
inline constexpr operand_type type_of<carry_bit> = type_of<bool>;
template <>
inline constexpr operand_type type_of<half> = type_of<f16>;
template <bool FlushesF16Denormals>
inline constexpr operand_type type_of<mixed_float<FlushesF16Denormals>> = type_of<f32>;
template <>
inline constexpr operand_type type_of<dword_pair> = make_untyped(2);
template <>
inline constexpr operand_type type_of<dword_quad> = make_untyped(4);
template <class T>
inline constexpr operand_type type_of<word<T>> = type_of<T>;
template <class T>
inline constexpr operand_type type_of<packed_pair<T>>{type_of<T>.kind, 16, 2};

/// Decomposes a result. `value` returns the value written to the destination.
template <class R>
struct result_traits {
  using type = R;
  static constexpr bool has_flag = false, can_set_flag = false;
  static constexpr bool saturates = false, propagates_nan = floating<R> || std::same_as<R, half>;
  template <bool Clamp>
  static constexpr R value(R r) {
    return r;
  }
};
template <class F>
struct result_traits<raw_float<F>> {
  using type = F;
  static constexpr bool has_flag = false, can_set_flag = false;
  static constexpr bool saturates = false, propagates_nan = false;
  template <bool Clamp>
  static constexpr F value(raw_float<F> r) {
    return r.value;
  }
};
template <class T>
struct result_traits<saturable<T>> {
  using type = T;
  static constexpr bool has_flag = false, can_set_flag = false;
  static constexpr bool saturates = true, propagates_nan = false;
  template <bool Clamp>
  static constexpr T value(saturable<T> r) {
    return Clamp ? r.saturated : r.wrapped;
  }
};
template <class T, class Flag>
struct result_traits<flagged<T, Flag>> : result_traits<T> {
  static constexpr bool has_flag = true, can_set_flag = !std::same_as<Flag, std::false_type>;
  template <bool Clamp>
  static constexpr auto value(flagged<T, Flag> r) {
    return result_traits<T>::template value<Clamp>(r.value);
  }
};

/// The result and parameter types of a lambda.
template <class R, class... Parameters>
struct signature {
  using indices = std::make_integer_sequence<unsigned, sizeof...(Parameters)>;
};
template <class Lambda, class R, class... Parameters>
signature<R, Parameters...> deduce_signature(R (Lambda::*)(Parameters...) const);
template <class Lambda>
using signature_of = decltype(deduce_signature(&Lambda::operator()));

/// Marks a function that is frequent in compiled code, and so is instantiated for each common operand configuration.
template <class Function>
struct common : Function {
  using is_common = void;
};
template <class Function>
common(Function) -> common<Function>;
template <bool IsCommon, class Function>
constexpr std::conditional_t<IsCommon, common<Function>, Function> mark_common_if(Function /*unused*/) {
  return {};
}

/// Marks semantics that flush denormal sources themselves, so that `propagate_nan` sees them as zeros too.
template <class Semantics>
struct flushing_sources : Semantics {
  using flushes_sources = void;
};
template <class Semantics>
flushing_sources(Semantics) -> flushing_sources<Semantics>;
template <class Semantics>
concept flushes_sources = requires { typename Semantics::flushes_sources; };

}  // namespace wave64::isa
