// Floating-point multiply-adds: FMA, and MAD, which rounds twice and flushes denormals regardless of MODE.
#pragma once

#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

/// The sum with its last bit set if it is inexact, so that a second rounding to fewer bits is correct.
inline f32 add_round_to_odd(f32 a, f32 b) {
  const f32 sum = a + b;
  // The term that subtracts the larger operand first is exact. The other has the same sign, or is 0.
  const f32 rounding_error = (b - (sum - a)) + (a - (sum - b));
  const u32 toward_zero = to_bits(sum) - ((to_bits(sum) ^ to_bits(rounding_error)) >> 31);
  return from_bits<f32>(std::islessgreater(rounding_error, 0.0F) ? toward_zero | 1 : to_bits(sum));
}

template <class F>
inline constexpr auto float_fma = [](F a, F b, F c) { return std::fma(a, b, c); };

/// A product of two f16 is exact in f32.
inline constexpr auto half_fma = [](half a, half b, half c) {
  return half{add_round_to_odd(a.value * b.value, c.value)};
};

inline f32 add_flushed(f32 product, f32 c) { return flush_denormal(flush_denormal(product) + flush_denormal(c)); }

/// Whether any of the numbers is below `bound` in magnitude, and is not 0.
bool has_nonzero_below(f32 bound, std::same_as<f32> auto... numbers) {
  u32 min_magnitude = layout<f32>::magnitude;
  ((min_magnitude = minimum<u32>(min_magnitude, (to_bits(numbers) - 1) & layout<f32>::magnitude)), ...);
  return min_magnitude < to_bits(bound) - 1;
}

inline constexpr auto flushing_mad = [](f32 a, f32 b, f32 c) {
  return add_flushed(flush_denormal(a) * flush_denormal(b), c);
};
/// For operands of at least 2^-51, the ulps of products and addends are too large for a sum to be denormal.
inline constexpr f32 mad_flush_bound = 0x1p-51F;
inline constexpr auto mad_may_flush = [](f32 a, f32 b, f32 c) { return has_nonzero_below(mad_flush_bound, a, b, c); };
inline constexpr auto plain_mad = [](f32 a, f32 b, f32 c) { return a * b + c; };
inline constexpr auto float_mad = with_fast_path(flushing_sources{flushing_mad}, mad_may_flush, common{plain_mad});

/// Adds and subtracts a number whose ulp is that of the f16. `x` is 0 or within the range of normal f16.
inline f32 round_as_f16(f32 x) {
  const auto magic_addend = from_bits<f32>(to_bits(x) & ~layout<f32>::fraction) * 0x1p13F;
  return with_sign(get_sign(x), x + magic_addend - magic_addend);
}

/// A sum that is denormal is exact, so it can be flushed before it is rounded.
inline constexpr auto half_mad = with_fast_path(
    flushing_sources{[](half a, half b, half c) {
      f16 product = flush_denormal(to_f16(flush_as_f16(a.value) * flush_as_f16(b.value)));
      return half{flush_as_f16(widen(product) + flush_as_f16(c.value))};
    }},
    [](half a, half b, half c) -> bool {
      const f32 product = a.value * b.value;
      return has_nonzero_below(0x1p-14F, a.value, b.value, c.value, product, round_as_f16(product) + c.value) |
             (std::abs(product) > 65504);
    },
    [](half a, half b, half c) { return half{round_as_f16(a.value * b.value) + c.value}; });

/// Zero times anything is zero.
inline constexpr auto legacy_mul = [](f32 a, f32 b) { return (a == 0) | (b == 0) ? 0.0F : a * b; };
inline constexpr auto legacy_mad = with_fast_path(
    [](f32 a, f32 b, f32 c, wave_mode mode) {
      const bool is_ieee_mode = mode.has(wave_mode::ieee);
      const f32 product = propagate_nan(is_ieee_mode, legacy_mul(flush_denormal(a), flush_denormal(b)), a, b);
      return raw_float{propagate_nan(is_ieee_mode, add_flushed(product, c), product, c)};
    },
    mad_may_flush, [](f32 a, f32 b, f32 c) { return legacy_mul(a, b) + c; });

/// Replaces each denormal element of `pair` by the zero of its sign.
constexpr packed_pair<f16> flush_elements(packed_pair<f16> pair) {
  // A nonzero exponent carries into the sign bit.
  const u32 carries = ((pair.bits & 0x7c007c00) + 0x7c007c00) & 0x80008000;
  return {pair.bits & ((carries - (carries >> 15)) | 0x80008000)};
}

/// The ulp of a product of two f16 is too large for a sum to be denormal.
template <auto Widen, bool FlushesFactors>
inline constexpr auto float_dot_with = [](packed_pair<f16> a, packed_pair<f16> b, f32 c) {
  if constexpr (FlushesFactors) {
    a = flush_elements(a);
    b = flush_elements(b);
  }
  return flush_denormal(c) + Widen(a, 0) * Widen(b, 0) + Widen(a, 1) * Widen(b, 1);
};
inline f32 widen_element(packed_pair<f16> pair, unsigned n) { return widen(pair[n]); }
inline f32 widen_finite_element(packed_pair<f16> pair, unsigned n) {
  const auto shifted = static_cast<u32>(static_cast<i32>(pair.bits << 16 * (1 - n)) >> 3);
  return from_bits<f32>(shifted & 0x8fffe000) * make_power_of_two<f32>(layout<f32>::bias - layout<f16>::bias);
}
/// An exponent of all ones carries into the sign bit.
constexpr u32 get_non_finite_mask(packed_pair<f16> pair) {
  return ((pair.bits & 0x7c007c00) + 0x04000400) & 0x80008000;
}

/// `FlushesFactors` is for targets with `feature::dot_denormal_flush`.
template <bool FlushesFactors>
inline constexpr auto float_dot = with_fast_path(
    float_dot_with<widen_element, FlushesFactors>,
    [](packed_pair<f16> a, packed_pair<f16> b, f32 /*c*/) {
      return (get_non_finite_mask(a) | get_non_finite_mask(b)) != 0;
    },
    float_dot_with<widen_finite_element, FlushesFactors>);

}  // namespace wave64::isa
