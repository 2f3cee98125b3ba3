// Bit manipulation that scalar and vector instructions share. The 32-bit counts avoid vector instructions that only the
// newest hosts have.
#pragma once

#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/floats.h>

namespace wave64::isa {

inline constexpr u32 not_found = ~u32{0};

constexpr u32 count_ones(u32 x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f;
  x += x >> 8;
  return (x + (x >> 16)) & 0x3f;
}
constexpr u32 count_ones(u64 x) { return count_ones(static_cast<u32>(x)) + count_ones(static_cast<u32>(x >> 32)); }

/// The sign and the exponent field of `x` as an f32.
constexpr i32 get_float_exponent(u32 x) {
  return static_cast<i32>(to_bits(static_cast<f32>(static_cast<i32>(x))) >> 23);
}

/// Clearing the bit below each set one keeps the conversion from rounding up.
constexpr u32 count_leading_zeros(u32 x) {
  return static_cast<u32>(maximum<i32>(layout<f32>::bias + 31 - get_float_exponent(x & ~(x >> 1)), 0)) |
         (x == 0 ? not_found : 0);
}
constexpr u32 count_trailing_zeros(u32 x) {
  return static_cast<u32>(maximum<i32>((get_float_exponent(x & (0 - x)) & 0xff) - layout<f32>::bias, -1));
}
constexpr u32 count_leading_zeros(u64 x) { return x == 0 ? not_found : static_cast<u32>(std::countl_zero(x)); }
constexpr u32 count_trailing_zeros(u64 x) { return x == 0 ? not_found : static_cast<u32>(std::countr_zero(x)); }
/// The number of leading bits that equal the sign bit.
template <std::signed_integral T>
constexpr u32 count_leading_sign_bits(T x) {
  return count_leading_zeros(static_cast<std::make_unsigned_t<T>>(x ^ x >> (8 * sizeof(T) - 1)));
}

constexpr u32 reverse_bits(u32 x) {
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
  return __builtin_bswap32(x);
}
constexpr u64 reverse_bits(u64 x) {
  return u64{reverse_bits(static_cast<u32>(x))} << 32 | reverse_bits(static_cast<u32>(x >> 32));
}

/// A shift count, modulo the width of `T`.
template <class T>
constexpr u32 mask_shift_count(u32 n) {
  return n & (8 * sizeof(T) - 1);
}

template <std::unsigned_integral T>
constexpr T make_bit_mask(u32 width, u32 bit_offset) {
  return ((T{1} << mask_shift_count<T>(width)) - 1) << mask_shift_count<T>(bit_offset);
}

/// Sign-extended if `T` is signed. `width` is at most that of `T`.
template <std::integral T>
constexpr T extract_bit_field(T x, u32 bit_offset, u32 width) {
  const u32 unused_bit_count = mask_shift_count<T>(0 - width);
  return width == 0 ? 0 : static_cast<T>(x >> mask_shift_count<T>(bit_offset) << unused_bit_count) >> unused_bit_count;
}

/// Element `n` of a dword of `Bits`-wide elements.
template <unsigned Bits, std::integral T>
constexpr T extract_element(T dword, unsigned n) {
  return static_cast<T>(dword << (32 - Bits * (n + 1))) >> (32 - Bits);
}

constexpr u32 pack_halves(u32 low, u32 high) { return (low & 0xffff) | high << 16; }

}  // namespace wave64::isa
