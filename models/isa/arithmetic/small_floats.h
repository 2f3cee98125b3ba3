// gfx942's 8-bit floats. They have no infinity and no negative zero: 0x80 is their NaN.
#pragma once

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

template <int FractionBits>
struct small_float {
  static constexpr int bias = 1 << (6 - FractionBits);
  static constexpr int dropped_bit_count = layout<f32>::fraction_bits - FractionBits;
  static constexpr u32 nan = 0x80;
  static constexpr u32 max_magnitude = 0x7f;
  static constexpr u32 rebias = u32{layout<f32>::bias - bias} << layout<f32>::fraction_bits;
  static constexpr f32 min_normal = make_power_of_two<f32>(1 - bias);

  static f32 to_f32(u32 bits) {
    const u32 left_aligned = bits << 24;
    const auto as_normal =
        from_bits<f32>(((left_aligned & layout<f32>::magnitude) >> (24 - dropped_bit_count)) + rebias);
    // Decoded as a normal number, a denormal is halfway between its value and the smallest normal one.
    const f32 magnitude = minimum<f32>(as_normal, std::abs(as_normal + as_normal - min_normal));
    return from_bits<f32>(left_aligned == nan << 24 ? layout<f32>::default_nan
                                                    : (left_aligned & layout<f32>::sign) | to_bits(magnitude));
  }

  /// Rounds to nearest even, like `to_f16`.
  static u32 from_f32(f32 x, bool saturates) {
    const u32 magnitude = std::min(get_magnitude(x), to_bits(make_power_of_two<f32>(bias)));
    const u32 exponent = std::max(magnitude & layout<f32>::infinity, to_bits(min_normal));
    const u32 magic_addend = exponent + (u32{dropped_bit_count} << layout<f32>::fraction_bits);
    const u32 ulp_count = to_bits(from_bits<f32>(magnitude) + from_bits<f32>(magic_addend)) - magic_addend;
    return encode_result(x, ((exponent - to_bits(min_normal)) >> dropped_bit_count) + ulp_count, saturates);
  }

  /// Adds the top bits of `random` below the result's least significant bit, and truncates.
  static u32 from_f32(f32 x, u32 random, bool saturates) {
    const u32 magnitude = std::min(get_magnitude(x), to_bits(make_power_of_two<f32>(bias)));
    const f32 fixed_point =
        std::min(from_bits<f32>(magnitude), min_normal) * make_power_of_two<f32>(layout<f32>::fraction_bits + bias - 1);
    const u32 aligned =
        magnitude < to_bits(min_normal) ? static_cast<u32>(static_cast<i32>(fixed_point)) : magnitude - rebias;
    return encode_result(x, (aligned + (random >> (32 - dropped_bit_count))) >> dropped_bit_count, saturates);
  }

private:
  static u32 encode_result(f32 x, u32 magnitude, bool saturates) {
    const u32 encoded = magnitude == 0 ? 0 : get_sign(x) >> 24 | std::min(magnitude, max_magnitude);
    return is_nan(x) | ((magnitude > max_magnitude) & !saturates) ? nan : encoded;
  }
};

using fp8 = small_float<3>;
using bf8 = small_float<2>;

}  // namespace wave64::isa
