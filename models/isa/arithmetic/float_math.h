// Floating-point semantics that several instruction families share.
#pragma once

#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

// An f16 is computed in f32, which has enough bits that rounding twice gives the same as rounding once.

inline f32 to_compute_type(f16 x) { return widen(x); }
constexpr f32 to_compute_type(half x) { return x.value; }
constexpr f32 to_compute_type(f32 x) { return x; }
constexpr f64 to_compute_type(f64 x) { return x; }

template <class F>
F round_to(std::floating_point auto x) {
  if constexpr (std::same_as<F, f16>) {
    return to_f16(static_cast<f32>(x));
  } else if constexpr (std::same_as<F, half>) {
    return {static_cast<f32>(x)};
  } else {
    return static_cast<F>(x);
  }
}

/// `n` is within the range of normal numbers.
template <std::floating_point F>
constexpr F make_power_of_two(i32 n) {
  return from_bits<F>(static_cast<bits_type<F>>(n + layout<F>::bias) << layout<F>::fraction_bits);
}

/// The biased exponent field.
template <floating F>
constexpr i32 get_exponent(F x) {
  return static_cast<i32>(get_magnitude(x) >> layout<F>::fraction_bits);
}

template <std::floating_point F>
constexpr bool is_finite(F x) {
  return std::abs(x) < std::numeric_limits<F>::infinity();
}

template <floating F>
constexpr F with_sign(bits_type<F> sign, F x) {
  return from_bits<F>(sign | get_magnitude(x));
}

inline f32 flush_as_f16(f32 x) { return from_bits<f32>(std::abs(x) < 0x1p-14F ? get_sign(x) : to_bits(x)); }

/// In any rounding mode.
inline f16 to_f16_toward_zero(f32 x) {
  constexpr u32 min_normal = to_bits(0x1p-14F), max_finite = to_bits(65504.0F);
  const u32 magnitude = get_magnitude(x);
  const auto denormal_units = static_cast<i32>(from_bits<f32>(std::min(magnitude, min_normal)) * 0x1p24F);
  const u32 normal_units = (std::min(std::max(magnitude, min_normal), max_finite) - min_normal) >> 13;
  const u32 special = (magnitude >> 13 & layout<f16>::magnitude) | (is_nan(x) ? layout<f16>::quiet : 0);
  return {get_sign(x) >> 16 | (is_finite(x) ? static_cast<u32>(denormal_units) + normal_units : special)};
}

// The sign and exponent are in a number's high dword. Code that needs only those is twice as fast on an f64's dword
// pair as on the f64.

template <floating F>
using dwords_of = std::conditional_t<std::same_as<F, f64>, dword_pair, u32>;

template <floating F>
using high_layout = std::conditional_t<std::same_as<F, f64>, float_layout<u32, 32, 20>, layout<F>>;

constexpr u32 get_high_dword(u32 x) { return x; }
constexpr u32 get_high_dword(dword_pair x) { return x.high; }
constexpr u32 with_high_dword(u32 /*x*/, u32 high) { return high; }
constexpr dword_pair with_high_dword(dword_pair x, u32 high) { return {x.low, high}; }

}  // namespace wave64::isa
