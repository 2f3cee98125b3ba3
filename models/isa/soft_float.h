// IEEE 754 operations in integer arithmetic, which neither read nor change the host's floating-point environment.
#pragma once

#include <wave64/models/isa/floats.h>

namespace wave64::isa {

/// Unlike `is_nan`, this raises no host exception for a signalling NaN.
template <floating F>
constexpr bool has_nan_bits(F x) {
  return get_magnitude(x) > layout<F>::infinity;
}

template <floating F>
constexpr bool soft_equal(F a, F b) {
  return (to_bits(a) == to_bits(b) && !has_nan_bits(a)) || (get_magnitude(a) | get_magnitude(b)) == 0;
}

/// Rounds to nearest even and keeps denormals. The first NaN operand is the result, quieted.
template <floating F>
constexpr F soft_add(F a, F b) {
  using format = layout<F>;
  const bool subtracts = get_sign(a) != get_sign(b);
  const u64 larger = std::max(get_magnitude(a), get_magnitude(b));
  const u64 smaller = std::min(get_magnitude(a), get_magnitude(b));
  const bits_type<F> sign = get_sign(larger == get_magnitude(a) ? a : b);
  if (larger > format::infinity) return set_quiet_bit(has_nan_bits(a) ? a : b);
  if (subtracts && larger == smaller) return from_bits<F>(larger == format::infinity ? format::default_nan : 0);
  if (larger == format::infinity) return from_bits<F>(sign | format::infinity);

  // Significands have their implicit bit at bit 61, and a denormal has the exponent of the smallest normal number.
  constexpr int guard_bits = 61 - format::fraction_bits;
  const auto get_exponent = [](u64 magnitude) { return std::max<u64>(magnitude >> format::fraction_bits, 1) - 1; };
  const auto get_significand = [&](u64 magnitude) {
    return (magnitude - (get_exponent(magnitude) << format::fraction_bits)) << guard_bits;
  };
  const u64 exponent = get_exponent(larger);
  const u64 alignment = std::min<u64>(exponent - get_exponent(smaller), 63);
  const u64 truncated = get_significand(smaller) >> alignment;
  const u64 addend = truncated | u64{truncated << alignment != get_significand(smaller)};  // Sticky bit
  const u64 sum = subtracts ? get_significand(larger) - addend : get_significand(larger) + addend;
  if (sum == 0) return a;

  // Normalise to bit 62, unless the result is denormal. The implicit bit and a rounding carry add to the exponent.
  const u64 shift = std::min(static_cast<u64>(std::countl_zero(sum) - 1), exponent + 1);
  const u64 normalised = sum << shift;
  const u64 is_odd = normalised >> (guard_bits + 1) & 1;
  const u64 rounded = (normalised + (u64{1} << guard_bits) - 1 + is_odd) >> (guard_bits + 1);
  const u64 magnitude = ((exponent + 1 - shift) << format::fraction_bits) + rounded;
  return from_bits<F>(sign | static_cast<bits_type<F>>(std::min<u64>(magnitude, format::infinity)));
}

}  // namespace wave64::isa
