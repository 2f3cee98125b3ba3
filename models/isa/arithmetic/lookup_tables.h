// The tables behind v_screen_partition_4se_b32 and v_trig_preop_f64.
#pragma once

#include <array>

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

/// The shader engines that a rectangle of tiles covers. Its corners are two bits each, and it may wrap.
constexpr u32 compute_screen_partition(u32 corners) {
  const auto get_covered_mask = [](u32 first, u32 last) {
    return ((2U << ((last - first) & 3)) - 1) * 0x11 << first >> 4;
  };
  const u32 columns = get_covered_mask(corners >> 4 & 3, corners & 3);
  const u32 rows = get_covered_mask(corners >> 6 & 3, corners >> 2 & 3);
  u32 engines = 0;
  for (u32 tile = 0; tile < 16; ++tile) {
    const u32 x = tile & 3, y = tile >> 2;
    engines |= (columns >> x & rows >> y & 1) << (x ^ (y >> 1 | (y & 1) << 1));
  }
  return engines;
}

/// Four bits for each value of the corners.
inline constexpr std::array<u32, 32> screen_partitions = [] {
  std::array<u32, 32> table{};
  for (u32 corners = 0; corners < 256; ++corners)
    table[corners / 8] |= compute_screen_partition(corners) << corners % 8 * 4;
  return table;
}();

/// The first 1201 bits of the fraction of 2/pi, and then zeros.
inline constexpr std::array<u32, 50> two_over_pi{
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b0000};

/// 53 bits of 2/pi for reducing `x`: segment 0 starts at the first bit that affects the result.
class two_over_pi_segment {
public:
  two_over_pi_segment(dword_pair x, u32 segment) {
    const auto exponent = static_cast<i32>(x.high >> 20 & 0x7ff);
    first_bit_ = (segment & 31) * 53 + static_cast<u32>(maximum<i32>(exponent - 1077, 0));
    first_exponent_ = layout<f64>::bias - 1 + (exponent >= 1968 ? 128 : 0) - static_cast<i32>(first_bit_);
  }

  u32 get_first_dword() const { return minimum<u32>(first_bit_ / 32, two_over_pi.size() - 3); }

  /// An f64, from the table's three dwords that start at `get_first_dword`. Bits below the smallest denormal are
  /// truncated.
  dword_pair extract_value(u32 first, u32 second, u32 third) const {
    const auto funnel_shift_left = [skipped = first_bit_ % 32](u32 left, u32 right) {
      return left << skipped | right >> 1 >> (31 - skipped);
    };
    dword_pair table_bits{funnel_shift_left(second, third) & ~u32{0x7ff}, funnel_shift_left(first, second)};
    // Until the table ends, it has no more than 11 consecutive zeros.
    const i32 leading_one = get_exponent(static_cast<f32>(static_cast<i32>(table_bits.high >> 20))) - layout<f32>::bias;
    const i32 exponent = first_exponent_ - (11 - leading_one);
    const i32 field = maximum<i32>(exponent, 1);
    const auto shift_count = static_cast<u32>(leading_one + field - exponent);
    dword_pair significand = shift_right(table_bits, shift_count);
    // The leading 1 of a normal number increments the exponent field.
    const u32 result_mask = (table_bits.high != 0) & (shift_count < 64) ? ~u32{0} : 0;
    return {significand.low & result_mask, (significand.high + (static_cast<u32>(field - 1) << 20)) & result_mask};
  }

private:
  u32 first_bit_;
  i32 first_exponent_;  ///< Biased
};

}  // namespace wave64::isa
