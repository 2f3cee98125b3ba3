// The helpers around the Newton-Raphson steps of a division. Where the manuals' pseudocode would not give the IEEE 754
// quotient, these follow IEEE 754.
#pragma once

#include <cfenv>
#include <limits>

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

template <std::floating_point F>
inline constexpr i32 division_scale = sizeof(F) == 4 ? 64 : 128;

/// The minimum exponent difference at which a quotient is treated as overflowing or underflowing.
template <std::floating_point F>
inline constexpr u32 overflow_exponent_gap = sizeof(F) == 4 ? 96 : 768;

/// Whether any of the numbers is so far from 1 that a division may need scaling or fixup. True for 0 and NaN.
template <std::floating_point F>
constexpr bool has_extreme_exponent(std::same_as<dwords_of<F>> auto... numbers) {
  using high = high_layout<F>;
  constexpr u32 exponent_range = (overflow_exponent_gap<F> / 2 - 1) << high::fraction_bits;
  u32 max_distance = 0;
  ((max_distance =
        maximum<u32>(max_distance, (get_high_dword(numbers) & high::magnitude) - (high::one - exponent_range))),
   ...);
  return max_distance > 2 * exponent_range;
}

/// `x` is the divisor or the dividend. The flag is set if the two were scaled differently. Only the exponent fields are
/// compared, so a denormal counts as exponent 0.
template <std::floating_point F>
flagged<raw_float<F>> scale_for_division(F x, F divisor, F dividend, wave_mode mode) {
  using bits = bits_type<F>;
  constexpr F scale_up = make_power_of_two<F>(division_scale<F>);
  constexpr F scale_down = make_power_of_two<F>(-division_scale<F>);
  // Up to this exponent of the dividend, the remainder of a quotient's estimate can underflow.
  constexpr bits tiny_exponent = layout<F>::fraction_bits + 1;
  const bits dividend_exponent = get_magnitude(dividend) >> layout<F>::fraction_bits;
  const bits divisor_exponent = get_magnitude(divisor) >> layout<F>::fraction_bits;
  const bool quotient_overflows = dividend_exponent >= divisor_exponent + overflow_exponent_gap<F>;
  const bool quotient_underflows = divisor_exponent >= dividend_exponent + overflow_exponent_gap<F>;
  const bool reciprocal_underflows = divisor_exponent >= 2 * layout<F>::bias - 1;
  const bool is_divisor = to_bits(x) == to_bits(divisor);

  // Later cases have higher priority.
  F factor = dividend_exponent <= tiny_exponent ? scale_up : 1;
  factor = quotient_underflows ? (is_divisor ? 1 : scale_up) : factor;
  factor = reciprocal_underflows ? (!quotient_underflows | is_divisor ? scale_down : 1) : factor;
  factor = divisor_exponent == 0 ? scale_up : factor;
  factor = quotient_overflows ? (is_divisor ? scale_up : 1) : factor;
  const F scaled = propagate_nan(mode.has(wave_mode::ieee), x * factor, x);
  const bool has_zero = (divisor == 0) | (dividend == 0);
  return {{has_zero ? from_bits<F>(layout<F>::default_nan) : scaled},
          static_cast<bool>(quotient_overflows | quotient_underflows)};
}

/// Whether `a` is the remainder that the estimate `c` leaves of an exact quotient `sum`, and `b` the reciprocal of the
/// divisor. Halfway between two denormals, such a quotient must round to even, regardless of how the reciprocal was
/// rounded.
template <std::floating_point F>
bool is_exact_quotient(F a, F b, F c, F sum) {
  const F correction = sum - c;
  const F divisor = a / correction;
  return std::abs(correction) <= 4 * std::numeric_limits<F>::epsilon() * std::abs(sum) && 1 / divisor == b &&
         std::fma(sum, divisor, -(sum * divisor)) == 0;
}

/// The factor that undoes the scaling, given the quotient's estimate.
template <std::floating_point F>
F get_post_fma_scale(F estimate) {
  return std::abs(estimate) >= 2 ? make_power_of_two<F>(division_scale<F>) : make_power_of_two<F>(-division_scale<F>);
}

/// Whether a sum that is scaled down is halfway between two denormals, or overflowed before scaling.
template <std::floating_point F>
bool needs_exact_scale_down(F sum) {
  constexpr F scale_up = make_power_of_two<F>(division_scale<F>);
  const F error = sum * make_power_of_two<F>(-division_scale<F>) * scale_up - sum;
  return (std::abs(error) == std::numeric_limits<F>::denorm_min() * scale_up / 2) |
         (std::abs(sum) >= std::numeric_limits<F>::max());
}

/// `a * b + c`, scaled back up if `c` is large and down if not, and rounded once.
template <std::floating_point F>
[[gnu::noinline]] F compute_scaled_fma(F a, F b, F c) {
  F sum = std::fma(a, b, c);
  const F scale = get_post_fma_scale(c);
  if (scale > 1 || !needs_exact_scale_down(sum)) return sum * scale;
  if (std::abs(sum) >= std::numeric_limits<F>::max()) {
    // Only the unscaled product overflows. `c` is far below its ulp, scaled or not.
    return std::abs(a) > std::abs(b) ? std::fma(a * scale, b, c) : std::fma(a, b * scale, c);
  }
  if (std::fegetround() == FE_TONEAREST && !is_exact_quotient(a, b, c, sum)) {
    // The sum is halfway between two denormals. If it is inexact, use the neighbour on the exact sum's side.
    const volatile F factor = a;
    volatile F directed_sum = sum;
    for (const int direction : {FE_DOWNWARD, FE_UPWARD}) {
      std::fesetround(direction);
      const volatile F bound = std::fma(factor, b, c);
      if (bound != sum) directed_sum = bound;
    }
    std::fesetround(FE_TONEAREST);
    sum = directed_sum;
  }
  return sum * scale;
}

/// Applies MODE's input flushing to `divisor` and `dividend`. A denormal `quotient` passes through in every mode.
template <floating F>
inline constexpr auto fix_quotient = [](F quotient, F divisor, F dividend, wave_mode mode) {
  using bits = layout<F>;
  const denormal_mode denormals = mode.get_denormal_mode(type_of<F>.bits);
  const bits_type<F> min_input = bits::min_normal * u32{flushes_input(denormals)};
  const auto sign = get_sign(divisor) ^ get_sign(dividend);
  const auto dividend_magnitude = get_magnitude(dividend) < min_input ? 0 : get_magnitude(dividend);
  const auto divisor_magnitude = get_magnitude(divisor) < min_input ? 0 : get_magnitude(divisor);
  auto magnitude = get_magnitude(quotient);
  if constexpr (std::floating_point<F>) {
    // Squaring overflows and underflows according to the rounding mode.
    constexpr bits_type<F> underflow_exponent_gap = bits::bias + bits::fraction_bits;
    const bool underflows =
        (dividend_magnitude >> bits::fraction_bits) + underflow_exponent_gap < divisor_magnitude >> bits::fraction_bits;
    const F underflow_root = from_bits<F>(bits::min_normal * u32{!flushes_output(denormals)});
    const F root = underflows ? underflow_root : std::numeric_limits<F>::max();
    magnitude = underflows | !is_finite(quotient) ? get_magnitude(with_sign(sign, root) * root) : magnitude;
  } else {
    magnitude = magnitude >= bits::infinity ? get_magnitude(to_f16(with_sign(sign << 16, 0x1p16F))) : magnitude;
  }
  magnitude = (divisor_magnitude == bits::infinity) | (dividend_magnitude == 0) ? 0 : magnitude;
  magnitude = (divisor_magnitude == 0) | (dividend_magnitude == bits::infinity) ? bits::infinity : magnitude;
  auto result =
      (dividend_magnitude == divisor_magnitude) & ((dividend_magnitude == 0) | (dividend_magnitude == bits::infinity))
          ? bits::default_nan
          : sign | magnitude;
  result = is_nan(divisor) ? to_bits(set_quiet_bit(divisor)) : result;
  return raw_float{from_bits<F>(is_nan(dividend) ? to_bits(set_quiet_bit(dividend)) : result)};
};

}  // namespace wave64::isa
