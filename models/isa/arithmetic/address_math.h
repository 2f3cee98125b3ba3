// The additions and shifts that compiled code uses to compute addresses.
#pragma once

#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

namespace wave64::isa {

constexpr dword_pair add_wrapping(dword_pair a, dword_pair b) {
  return {a.low + b.low, a.high + b.high + is_unsigned_greater(b.low, ~a.low)};
}

using carry_result = flagged<saturable<u32>, carry_bit>;

constexpr carry_result add_with_carry(u32 a, u32 b, carry_bit carry_in = {}) {
  const u32 result = a + b + carry_in.value;
  const u32 carry = ((a & b) | ((a | b) & ~result)) >> 31;
  return {{result, result | (0 - carry)}, {carry}};
}
constexpr carry_result subtract_with_borrow(u32 a, u32 b, carry_bit carry_in = {}) {
  const u32 result = a - b - carry_in.value;
  const u32 borrow = ((~a & b) | ((~a | b) & result)) >> 31;
  return {{result, result & (borrow - 1)}, {borrow}};
}

inline constexpr auto add_low = common{[](u32 a, u32 b) { return add_with_carry(a, b); }};
inline constexpr auto add_high = common{[](u32 a, u32 b, carry_bit carry) { return add_with_carry(a, b, carry); }};

inline constexpr auto shift_right_signed_32 = common{[](u32 n, i32 a) { return a >> (n & 31); }};
inline constexpr auto shift_left_64 = with_fast_path([](u32 n, dword_pair a) { return shift_left(a, n); },
                                                     [](u32 n, dword_pair /*a*/) { return sign_bit_flag{n << 26}; },
                                                     common{[](u32 n, dword_pair a) { return shift_left(a, n & 31); }});

}  // namespace wave64::isa
