// Bit-level floating point: the 16-bit formats, NaNs and denormals. All of it is branch-free, so that it vectorises.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>

#include <wave64/tlm/lane_types.h>

namespace wave64::isa {

using f32 = float;
using f64 = double;

/// IEEE binary16. The bits are kept in a dword, as in a register: lane loops are fastest at one width.
struct f16 {
  u32 bits;
};

template <class Bits, int Width, int FractionBits>
struct float_layout {
  using bits = Bits;
  static constexpr int fraction_bits = FractionBits;
  static constexpr Bits sign = Bits{1} << (Width - 1);
  static constexpr Bits magnitude = sign - 1;
  static constexpr Bits min_normal = Bits{1} << FractionBits;
  static constexpr Bits fraction = min_normal - 1;
  static constexpr Bits infinity = magnitude & ~fraction;
  static constexpr Bits quiet = min_normal >> 1;
  static constexpr int bias = static_cast<int>(infinity >> (FractionBits + 1));
  static constexpr Bits one = static_cast<Bits>(bias) << FractionBits;
  /// The result of an invalid operation. The manuals' examples have the sign set.
  static constexpr Bits default_nan = sign | infinity | quiet;
};

template <class F>
struct layout;
template <>
struct layout<f16> : float_layout<u32, 16, 10> {};
template <>
struct layout<f32> : float_layout<u32, 32, 23> {};
template <>
struct layout<f64> : float_layout<u64, 64, 52> {};

template <class F>
concept floating = std::same_as<F, f16> || std::same_as<F, f32> || std::same_as<F, f64>;

template <floating F>
using bits_type = typename layout<F>::bits;

template <floating F>
constexpr bits_type<F> to_bits(F x) {
  return std::bit_cast<bits_type<F>>(x);
}
template <floating F>
constexpr F from_bits(bits_type<F> bits) {
  return std::bit_cast<F>(bits);
}

template <floating F>
constexpr bits_type<F> get_magnitude(F x) {
  return to_bits(x) & layout<F>::magnitude;
}
template <floating F>
constexpr bits_type<F> get_sign(F x) {
  return to_bits(x) & layout<F>::sign;
}
/// On AVX2, comparing the bits takes three instructions.
constexpr bool is_nan(std::floating_point auto x) { return std::isnan(x); }
constexpr bool is_nan(f16 x) { return get_magnitude(x) > layout<f16>::infinity; }
template <floating F>
constexpr bool is_signalling(F x) {
  return get_magnitude(x) - layout<F>::infinity - 1 < layout<F>::quiet - 1;
}
template <floating F>
constexpr F set_quiet_bit(F x) {
  return from_bits<F>(to_bits(x) | layout<F>::quiet);
}
template <floating F>
constexpr F negate(F x) {
  return from_bits<F>(to_bits(x) ^ layout<F>::sign);
}

/// A denormal becomes the zero of its sign.
template <floating F>
constexpr F flush_denormal(F x) {
  return from_bits<F>((to_bits(x) & layout<F>::infinity) == 0 ? get_sign(x) : to_bits(x));
}

template <bool Flushes, floating F>
constexpr F flush_if(F x) {
  return Flushes ? flush_denormal(x) : x;
}

/// An integer that sorts as the number does, with -0 below +0.
template <floating F>
constexpr auto get_sort_key(F x) {
  using key_type = std::make_signed_t<bits_type<F>>;
  const auto magnitude = static_cast<key_type>(get_magnitude(x));
  return get_sign(x) != 0 ? ~magnitude : magnitude;
}

/// Exact.
inline f32 widen(f16 x) {
  constexpr u32 rebias = u32{layout<f32>::bias - layout<f16>::bias} << 23;
  const u32 magnitude = get_magnitude(x);
  const u32 denormal = to_bits(static_cast<f32>(static_cast<i32>(magnitude)) * 0x1p-24F);
  const u32 normal = (magnitude << 13) + (magnitude >= layout<f16>::infinity ? 2 * rebias : rebias);
  return from_bits<f32>(get_sign(x) << 16 | (magnitude < layout<f16>::min_normal ? denormal : normal));
}

/// Rounds once, in the host's current rounding mode.
template <std::floating_point F>
f16 to_f16(F x) {
  using source_layout = layout<F>;
  using bits = bits_type<F>;
  constexpr int dropped_bit_count = source_layout::fraction_bits - layout<f16>::fraction_bits;
  constexpr auto power_of_two = [](int n) {
    return static_cast<bits>(source_layout::bias + n) << source_layout::fraction_bits;
  };
  const auto sign = static_cast<u32>(get_sign(x) >> (8 * sizeof(F) - 16));

  // Larger magnitudes are clamped to just below 2^16, which each rounding mode then rounds correctly.
  const bits magnitude = std::min(get_magnitude(x), power_of_two(16) - 1);
  // Adding a number with the result's ulp makes the host do the rounding.
  const bits exponent = std::max(magnitude & source_layout::infinity, power_of_two(-14));
  const bits magic_addend = get_sign(x) | (exponent + (bits{dropped_bit_count} << source_layout::fraction_bits));
  const bits ulp_count = to_bits(from_bits<F>(get_sign(x) | magnitude) + from_bits<F>(magic_addend)) - magic_addend;
  const auto finite = static_cast<u32>(((exponent - power_of_two(-14)) >> dropped_bit_count) + ulp_count);

  const u32 nan =
      layout<f16>::quiet | (static_cast<u32>(get_magnitude(x) >> dropped_bit_count) & layout<f16>::fraction);
  const u32 special = layout<f16>::infinity | (is_nan(x) ? nan : 0);
  return {sign | (get_magnitude(x) >= source_layout::infinity ? special : finite)};
}

constexpr f32 from_bf16(u32 bits) { return from_bits<f32>(bits << 16); }

/// Rounds to nearest even. `x` is not a signalling NaN, and a quiet one has an empty low half.
constexpr u32 to_bf16(f32 x) { return (to_bits(x) + 0x7fff + (to_bits(x) >> 16 & 1)) >> 16; }

/// Whether `a * b` is zero times infinity.
template <floating F>
constexpr bool is_invalid_product(F a, F b) {
  return (std::min(get_magnitude(a), get_magnitude(b)) == 0) &
         (std::max(get_magnitude(a), get_magnitude(b)) == layout<F>::infinity);
}

/// Hosts differ in which NaN they return, so a NaN `result` is replaced by the first NaN among `operands`, quieted if
/// `is_ieee_mode`. Three operands are those of a multiply-add, whose invalid product takes priority over the addend.
template <floating F, std::same_as<F>... Operands>
constexpr F propagate_nan(bool is_ieee_mode, F result, Operands... operands) {
  auto nan = layout<F>::default_nan;
  bool found = false;
  if constexpr (sizeof...(operands) == 3)
    found = [](F a, F b, F /*c*/) { return is_invalid_product(a, b); }(operands...);
  [[maybe_unused]] const auto quiet_bit = layout<F>::quiet * u32{is_ieee_mode};
  ((nan = !found && is_nan(operands) ? to_bits(operands) | quiet_bit : nan, found |= is_nan(operands)), ...);
  return from_bits<F>(is_nan(result) ? nan : to_bits(result));
}

/// `propagate_nan` for an operation that quiets a signalling NaN in every mode.
template <floating F, std::same_as<F>... Operands>
constexpr F select_result_nan(F result, Operands... operands) {
  return propagate_nan(true, result, operands...);
}

}  // namespace wave64::isa
