// The functions that the hardware approximates. These stay within the manuals' 1 ulp without reproducing the last bit
// of its lookup tables, and use only basic operations, which give the same bits on every host. The host must round to
// nearest.
#pragma once

#include <array>
#include <limits>

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

template <class F, std::size_t N>
F evaluate_polynomial(const std::array<F, N>& coefficients, F x) {
  F sum = coefficients[N - 1];
#pragma GCC unroll 16
  for (std::size_t n = N - 1; n > 0; --n) sum = std::fma(sum, x, coefficients[n - 1]);
  return sum;
}

/// sqrt(1 / x) is within 1 ulp, and 1 / sqrt(x) is not. The factor 4 keeps the quotient normal. `x` is not denormal.
inline f32 rsqrt(f32 x) {
  const f32 quotient = (x > 1 ? 4.0F : 1.0F) / x;
  const f32 root = std::sqrt(quotient) * (x > 1 ? 0.5F : 1.0F);
  return x == 0 ? quotient : x < 0 ? std::numeric_limits<f32>::quiet_NaN() : root;
}

/// `x` must be a positive normal number as an f32 too. Division and square root are slow in f64, so this refines an f32
/// estimate by the series 1 + e/2 + 3e^2/8.
inline f64 rsqrt_in_f32_range(f64 x) {
  const f64 estimate = 1 / std::sqrt(static_cast<f32>(x));
  const f64 error = std::fma(-x * estimate, estimate, 1.0);
  return std::fma(estimate * error, std::fma(error, 0.375, 0.5), estimate);
}

inline f64 rsqrt(f64 x) {
  // Scaling by a power of 4 is exact, and leaves even a denormal large enough.
  const f64 scale = make_power_of_two<f64>((layout<f64>::bias - get_exponent(x)) >> 1);
  const f64 special = x == 0  ? with_sign(get_sign(x), std::numeric_limits<f64>::infinity())
                      : x > 0 ? 0
                              : std::numeric_limits<f64>::quiet_NaN();
  return ((x > 0) & is_finite(x)) ? rsqrt_in_f32_range(x * scale * scale) * scale : special;
}

// The polynomials are minimax fits of the relative error.

/// A result below 2^-126 is 0, and a finite `x` is clamped to at most `MaxInput`.
template <int MaxInput>
f32 compute_exp2(f32 x) {
  // 2^r, for r in [-0.5, 0.5]
  constexpr std::array<f32, 7> coefficients{
      1, 0.693147182F, 0.240226477F, 0.0555035956F, 0.00961850025F, 0.00133909727F, 0.000153289206F};
  constexpr f32 magic_addend = 0x1.8p23F;  // A sum with it has the nearest integer in its low bits
  const f32 capped = x < MaxInput ? x : MaxInput;
  const f32 rounded = capped + magic_addend;
  const u32 scaled =
      to_bits(evaluate_polynomial(coefficients, capped - (rounded - magic_addend))) + (to_bits(rounded) << 23);
  return x < -126 ? 0 : x < std::numeric_limits<f32>::infinity() ? from_bits<f32>(scaled) : x;
}

constexpr bool is_positive_normal(f32 x) {
  return to_bits(x) - layout<f32>::min_normal < layout<f32>::infinity - layout<f32>::min_normal;
}

inline f32 compute_log2_normal(f32 x) {
  // log2(1 + r) / r - slope, for 1 + r in [sqrt(1/2), sqrt(2))
  constexpr f32 slope = 1.44269502F;
  constexpr std::array<f32, 10> coefficients{1.91990797e-08F, -0.721347332F, 0.480898231F, -0.36069867F,
                                             0.28856957F,     -0.239566028F, 0.204522774F, -0.191438809F,
                                             0.186866477F,    -0.109856769F};
  constexpr u32 sqrt_half_bits = 0x3f3504f3;
  const u32 offset_bits = to_bits(x) - sqrt_half_bits;
  const f32 r = from_bits<f32>((offset_bits & layout<f32>::fraction) + sqrt_half_bits) - 1;
  return std::fma(slope, r, evaluate_polynomial(coefficients, r) * r) +
         static_cast<f32>(static_cast<i32>(offset_bits) >> 23);
}

/// A denormal is treated as 0.
inline f32 compute_log2(f32 x) {
  const f32 special = get_exponent(x) == 0 ? -std::numeric_limits<f32>::infinity()
                      : x < 0              ? std::numeric_limits<f32>::quiet_NaN()
                                           : x;
  return is_positive_normal(x) ? compute_log2_normal(x) : special;
}

/// `revolutions` is in [-0.25, 0.25]. `F` must be wider than the result.
template <std::floating_point F>
F compute_reduced_sine(F revolutions) {
  // sin(2 pi t) / t, in powers of t^2
  constexpr std::array coefficients{F(6.28318527386), F(-41.3416774881), F(81.6022316048), F(-76.5749961934),
                                    F(39.7109221821)};
  return evaluate_polynomial(coefficients, revolutions * revolutions) * revolutions;
}

template <std::floating_point F>
F compute_sine(f32 x) {
  const f32 reduced_angle = x - std::nearbyint(x);
  const f32 mirrored = from_bits<f32>(get_sign(reduced_angle) | to_bits(0.5F)) - reduced_angle;
  // The difference has lost this sign. GCC's code for a selection on `x == 0` is slower.
  const u32 negative_zero = to_bits(x) == layout<f32>::sign ? layout<f32>::sign : 0;
  return compute_reduced_sine<F>(
      from_bits<f32>(to_bits(std::abs(reduced_angle) > 0.25F ? mirrored : reduced_angle) | negative_zero));
}

template <std::floating_point F>
F compute_cosine(f32 x) {
  return compute_reduced_sine(F{0.25} - F{std::abs(x - std::nearbyint(x))});
}

}  // namespace wave64::isa
