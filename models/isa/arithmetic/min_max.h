// The minimum, maximum and median of floating-point numbers. -0 is less than +0.
#pragma once

#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

// With no NaN among them, numbers can be sorted by their bits. As unsigned integers, the positive ones come first in
// ascending order, and the negative ones follow in descending order.

template <floating F>
constexpr bool is_negative(bits_type<F> bits) {
  return (bits & layout<F>::sign) != 0;
}

template <bool IsMax, floating F>
constexpr F min_max_ordered(F a, F b) {
  if constexpr (std::same_as<F, f64>) {
    // AVX2 has no minimum of 64-bit integers. These two differ only for zeros of both signs.
    const u64 forward = to_bits((IsMax ? a > b : a < b) ? a : b),
              alternative = to_bits((IsMax ? b > a : b < a) ? b : a);
    return from_bits<F>(IsMax ? forward & alternative : forward | alternative);
  }
  const auto min_bits = minimum<bits_type<F>>(to_bits(a), to_bits(b));
  const auto max_bits = maximum<bits_type<F>>(to_bits(a), to_bits(b));
  return from_bits<F>(is_negative<F>(max_bits) == IsMax ? min_bits : max_bits);
}

/// The median of the bit patterns is the median number, unless exactly one number is negative.
template <floating F>
constexpr F median_ordered(F a, F b, F c) {
  using bits = bits_type<F>;
  const bits min_bits = minimum3<bits>(to_bits(a), to_bits(b), to_bits(c));
  const bits median_bits = median<bits>(to_bits(a), to_bits(b), to_bits(c));
  const bits max_bits = maximum3<bits>(to_bits(a), to_bits(b), to_bits(c));
  return from_bits<F>(is_negative<F>(median_bits ^ max_bits) ? min_bits : median_bits);
}

template <floating F>
constexpr bool has_nan(F a, F b) {
  if constexpr (std::floating_point<F>) {
    return std::isunordered(a, b);
  } else {
    return maximum<u32>(get_magnitude(a), get_magnitude(b)) > layout<F>::infinity;
  }
}
template <floating F>
constexpr bool has_nan(F a, F b, F c) {
  return has_nan(a, b) | has_nan(b, c);
}

/// A NaN operand is ignored, except that in IEEE mode a signalling NaN is returned, quieted.
template <bool IsMax, floating F>
constexpr F select_min_max(F a, F b, wave_mode mode) {
  const bits_type<F> quiet_in_ieee_mode = layout<F>::quiet * u32{mode.has(wave_mode::ieee)};
  const auto is_ignored = [=](F nan) { return (~to_bits(nan) & quiet_in_ieee_mode) == 0; };
  auto bits = to_bits(min_max_ordered<IsMax>(a, b));
  bits = is_nan(b) ? (is_ignored(b) ? to_bits(a) : to_bits(set_quiet_bit(b))) : bits;
  const auto alternative = to_bits(b) | (is_nan(b) ? quiet_in_ieee_mode : 0);
  return from_bits<F>(is_nan(a) ? (is_ignored(a) ? alternative : to_bits(set_quiet_bit(a))) : bits);
}
template <bool IsMax, floating F>
constexpr F select_min_max(F a, F b, F c, wave_mode mode) {
  return select_min_max<IsMax>(select_min_max<IsMax>(a, b, mode), c, mode);
}

template <floating F, bool IsMax>
inline constexpr auto float_min_max = with_fast_path(
    [](F a, F b, wave_mode mode) { return raw_float{select_min_max<IsMax>(a, b, mode)}; },
    [](F a, F b) { return has_nan(a, b); },
    mark_common_if<std::same_as<F, f32>>([](F a, F b) { return raw_float{min_max_ordered<IsMax>(a, b)}; }));

template <floating F, bool IsMax>
inline constexpr auto float_min_max3 =
    with_fast_path([](F a, F b, F c, wave_mode mode) { return raw_float{select_min_max<IsMax>(a, b, c, mode)}; },
                   [](F a, F b, F c) { return has_nan(a, b, c); },
                   [](F a, F b, F c) { return raw_float{min_max_ordered<IsMax>(min_max_ordered<IsMax>(a, b), c)}; });

/// If an operand is a NaN, the result is the minimum.
template <floating F>
inline constexpr auto float_median = with_fast_path(
    [](F a, F b, F c, wave_mode mode) {
      return raw_float{from_bits<F>(has_nan(a, b, c) ? to_bits(select_min_max<false>(a, b, c, mode))
                                                     : to_bits(median_ordered(a, b, c)))};
    },
    [](F a, F b, F c) { return has_nan(a, b, c); }, [](F a, F b, F c) { return raw_float{median_ordered(a, b, c)}; });

}  // namespace wave64::isa
