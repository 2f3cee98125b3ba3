// How each generation's matrix unit adds a group of products to a sum. The orders and roundings are those measured
// in MMA-Sim (arXiv 2511.10909), and for CDNA 3 those of rocjitsu's MI300X captures.
#pragma once

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

// Each accumulator has: `value`, the type in which inputs are held; `sum`; `group_size`, the number of products per
// addition; and `add(sum, a, b)`, where `a(k)` and `b(k)` give the factors. For the types narrower than f32,
// `make_factor(x, min_normal)` converts `x` to a `value`, given the smallest normal number of its source type.

template <class T, unsigned GroupSize>
struct fma_accumulator {
  using value = T;
  using sum = T;
  static constexpr unsigned group_size = GroupSize;
  static T add(T c, auto a, auto b) {
#pragma GCC unroll 8
    for (unsigned k = 0; k < GroupSize; ++k) c = std::fma(a(k), b(k), c);
    return select_result_nan(c);
  }
};

template <unsigned GroupSize>
struct integer_accumulator {
  using value = i32;
  using sum = u32;
  static constexpr unsigned group_size = GroupSize;
  static u32 add(u32 c, auto a, auto b) {
    return c + static_cast<u32>(sum_unrolled<group_size>([&](unsigned k) { return a(k) * b(k); }));
  }
};

/// CDNA 3 with MODE.FP16_OVFL set: the sum saturates after each group, and a NaN becomes +0.
template <class Accumulator>
struct saturating_accumulator : Accumulator {
  using sum = typename Accumulator::sum;
  static sum add(sum c, auto a, auto b) {
    if constexpr (std::same_as<sum, f32>) {
      constexpr f32 max = std::numeric_limits<f32>::max();
      const f32 result = Accumulator::add(c, a, b);
      return is_nan(result) ? 0 : clamp_value(result, -max, max);
    } else {
      const i64 exact = i64{static_cast<i32>(c)} + static_cast<i32>(Accumulator::add(0, a, b));
      return static_cast<u32>(make_saturable<i32>(exact).saturated);
    }
  }
};

/// CDNA 1 and 2: a tree of f32 additions. CDNA 2 flushes denormals at every node.
template <unsigned GroupSize, bool Flushes>
struct pairwise_accumulator {
  using value = f32;
  using sum = f32;
  static constexpr unsigned group_size = GroupSize;
  static f32 make_factor(f32 x, f32 min_normal) { return Flushes && std::abs(x) < min_normal ? 0 : x; }
  static f32 flush_node(f32 x) { return Flushes ? flush_denormal(x) : x; }
  /// It is -0 only where it underflows.
  static f32 multiply(f32 a, f32 b) { return flush_node(std::fma(a, b, 0.0F)); }
  static f32 add(f32 c, auto a, auto b) {
    const auto sum_pair = [&](unsigned k) { return flush_node(multiply(a(k), b(k)) + multiply(a(k + 1), b(k + 1))); };
    const f32 start = Flushes && get_magnitude(c) < layout<f32>::min_normal ? 0 : c;
    return select_result_nan(
        flush_node(start + (GroupSize == 2 ? sum_pair(0) : flush_node(sum_pair(0) + sum_pair(GroupSize - 2)))));
  }
};

struct aligned_factor {
  f32 value;
  i32 exponent;
};

/// CDNA 3: the nonzero products are aligned to the largest and truncated to 24 fractional bits. Their sum and the
/// addend are then aligned to each other, rounding down to 32 and 24 fractional bits. The total is normalised, rounded
/// down to 31 fractional bits, and rounded to nearest even. 8-bit floats are summed in two interleaved halves first.
template <unsigned GroupSize>
struct aligned_accumulator {
  using value = aligned_factor;
  using sum = f32;
  static constexpr unsigned group_size = GroupSize;
  static constexpr unsigned partition_count = GroupSize == 16 ? 2 : 1;

  /// So low that a zero product is below every other, whatever its second factor.
  static constexpr i32 zero_exponent = -512;

  /// `units` of 2^(exponent - 24). `special` is not finite if a product is not, and is then the result.
  struct fixed_sum {
    i32 units;
    i32 exponent;
    f32 special;
  };

  /// A significand and an exponent. A number is aligned by its exponent field, so a denormal's significand is below 1.
  static aligned_factor make_factor(f32 x, f32 min_normal) {
    const i32 exponent = minimum<i32>(maximum<i32>(get_exponent(x), get_exponent(min_normal)) - layout<f32>::bias, 127);
    return {x * make_power_of_two<f32>(-(exponent >> 1)) * make_power_of_two<f32>((exponent >> 1) - exponent),
            x == 0 ? zero_exponent : exponent};
  }

  static i32 shift_down(i32 units, i32 shift_count) { return units >> (shift_count < 31 ? shift_count : 31); }

  template <unsigned First>
  static fixed_sum sum_products(auto a, auto b) {
    i32 max_exponent = 2 * zero_exponent;
#pragma GCC unroll 8
    for (unsigned k = First; k < GroupSize; k += partition_count)
      max_exponent = maximum<i32>(max_exponent, a(k).exponent + b(k).exponent);
    f32 special = 0;
    u32 units = 0;
#pragma GCC unroll 8
    for (unsigned k = First; k < GroupSize; k += partition_count) {
      const f32 product = a(k).value * b(k).value;
      const i32 exponent = a(k).exponent + b(k).exponent;
      const bool overflows = get_exponent(product) + exponent >= 2 * layout<f32>::bias + 1;
      special += overflows ? product * std::numeric_limits<f32>::infinity() : product;
      const f32 aligned = product * make_power_of_two<f32>(maximum<i32>(exponent - max_exponent + 24, -8));
      units += static_cast<u32>(static_cast<i32>(is_finite(aligned) ? aligned : 0));
    }
    return {static_cast<i32>(units), max_exponent, special};
  }

  static f32 add(f32 c, auto a, auto b) {
    fixed_sum products = sum_products<0>(a, b);
    if constexpr (partition_count == 2) {
      fixed_sum odd = sum_products<1>(a, b);
      const i32 max_exponent = maximum<i32>(products.exponent, odd.exponent);
      products = {shift_down(products.units, max_exponent - products.exponent) +
                      shift_down(odd.units, max_exponent - odd.exponent),
                  max_exponent, products.special + odd.special};
    }
    const i32 addend_exponent = maximum<i32>(get_exponent(c), 1) - layout<f32>::bias;
    const auto magnitude =
        static_cast<i32>((to_bits(c) & layout<f32>::fraction) | (get_exponent(c) != 0 ? layout<f32>::min_normal : 0));
    const i32 max_exponent = maximum<i32>(products.exponent, addend_exponent);
    const i32 addend_units =
        partition_count == 2 && addend_exponent < max_exponent - 25
            ? 0
            : shift_down(get_sign(c) != 0 ? -2 * magnitude : 2 * magnitude, max_exponent - addend_exponent);
    // The products keep eight more bits than the addend does.
    const i32 exponent_gap = max_exponent - products.exponent;
    const i32 extra_bit_count = minimum<i32>(exponent_gap, 8);
    const f64 exact = static_cast<f64>(shift_down(products.units, exponent_gap - extra_bit_count)) *
                          f64{make_power_of_two<f32>(-extra_bit_count)} +
                      addend_units;
    const f64 total = exact * make_power_of_two<f64>(max_exponent - 24);
    const i32 last_bit = maximum<i32>(get_exponent(total) - layout<f64>::bias, -126) - 31;
    const f64 normalised = std::floor(total * make_power_of_two<f64>(-last_bit)) * make_power_of_two<f64>(last_bit);
    const f32 result = static_cast<f32>(normalised) + 0.0F;  // A negative total underflows to +0
    return select_result_nan(is_finite(products.special + c) ? result : products.special + c);
  }
};

struct magnitude_range {
  f32 min, max;
};

/// If operands are 0 or in these ranges, no product or sum is denormal or overflows, scaled or not.
inline constexpr magnitude_range fast_factor_range{0x1p-40F, 0x1p31F};  // By their exponents
inline constexpr magnitude_range fast_addend_range{0x1p-80F, 0x1p100F};

/// `aligned_accumulator` for in-range operands. Factors are not normalised, and exponents stay at the f32 field's bit
/// position, so a product's exponent includes the bias twice.
template <unsigned GroupSize>
struct fast_aligned_accumulator {
  using value = aligned_factor;
  using sum = f32;
  static constexpr unsigned group_size = GroupSize;
  static constexpr unsigned partition_count = aligned_accumulator<GroupSize>::partition_count;

  struct fixed_sum {
    i32 units;
    u32 exponent;

    /// A shift by more than 30 bits leaves only the sign.
    u32 get_shift_count(u32 higher) const {
      return minimum<u32>((higher - exponent) >> layout<f32>::fraction_bits, 30);
    }
  };

  static constexpr u32 to_exponent_field(i32 n) { return static_cast<u32>(n) << layout<f32>::fraction_bits; }
  static constexpr i32 bias = layout<f32>::bias;
  static f32 get_unit(u32 exponent) { return from_bits<f32>(exponent - to_exponent_field(bias + 24)); }
  static f32 get_inverse_unit(u32 exponent) { return from_bits<f32>(to_exponent_field(3 * bias + 24) - exponent); }

  static aligned_factor make_factor(f32 x, f32 min_normal) {
    return {x, static_cast<i32>(x == 0 ? 0 : maximum<u32>(to_bits(x) & layout<f32>::infinity, to_bits(min_normal)))};
  }

  template <unsigned First>
  static fixed_sum sum_products(auto a, auto b) {
    u32 max_exponent = to_exponent_field(2 * bias - 100);  // For products that are all 0
#pragma GCC unroll 8
    for (unsigned k = First; k < GroupSize; k += partition_count)
      max_exponent = maximum<u32>(max_exponent, static_cast<u32>(a(k).exponent) + static_cast<u32>(b(k).exponent));
    i32 units = 0;
#pragma GCC unroll 8
    for (unsigned k = First; k < GroupSize; k += partition_count)
      units += static_cast<i32>(a(k).value * b(k).value * get_inverse_unit(max_exponent));
    return {units, max_exponent};
  }

  static f32 add(f32 c, auto a, auto b) {
    fixed_sum products = sum_products<0>(a, b);
    if constexpr (partition_count == 2) {
      fixed_sum odd = sum_products<1>(a, b);
      const u32 max_exponent = maximum<u32>(products.exponent, odd.exponent);
      products = {
          (products.units >> products.get_shift_count(max_exponent)) + (odd.units >> odd.get_shift_count(max_exponent)),
          max_exponent};
    }
    // The products keep eight more bits than the addend does. Five of them fit in the sum. Where the other three exist,
    // they are so far below the result's ulp that it only matters whether they are 0. Normalising drops one of them if
    // the result has the addend's exponent, and two if it has the next.
    const u32 max_exponent =
        maximum<u32>(products.exponent, (to_bits(c) & layout<f32>::infinity) + to_exponent_field(bias - 5));
    const u32 shift_count = products.get_shift_count(max_exponent);
    const f32 scaled_addend = c * get_inverse_unit(max_exponent);
    const i32 addend_units =
        (partition_count == 2) & (std::abs(scaled_addend) < 0.5F) ? 0 : static_cast<i32>(std::floor(scaled_addend));
    const i32 total = addend_units + (products.units >> shift_count);
    const u32 guard_bits = (static_cast<u32>(products.units) << 3 >> shift_count & 7) >> (std::abs(total) >> 29);
    // 16 products can cancel so much of the addend that only bit 0 is below the rounding position.
    const u32 sticky = partition_count == 2 ? minimum<u32>(guard_bits, 1) : guard_bits;
    return static_cast<f32>(total | static_cast<i32>(sticky)) * get_unit(max_exponent);
  }
};

}  // namespace wave64::isa
