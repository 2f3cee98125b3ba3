// Integer semantics that instructions of several widths share.
#pragma once

#include <utility>

#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

template <class T>
inline constexpr auto minimum = [](T a, T b) { return std::min(a, b); };
template <class T>
inline constexpr auto maximum = [](T a, T b) { return std::max(a, b); };
/// GCC compiles `std::clamp` to comparisons and blends.
template <class T>
constexpr T clamp_value(T x, T low, T high) {
  return minimum<T>(maximum<T>(x, low), high);
}
template <class T>
inline constexpr auto minimum3 = [](T a, T b, T c) { return minimum<T>(minimum<T>(a, b), c); };
template <class T>
inline constexpr auto maximum3 = [](T a, T b, T c) { return maximum<T>(maximum<T>(a, b), c); };
template <class T>
inline constexpr auto median =
    [](T a, T b, T c) { return maximum<T>(minimum<T>(a, b), minimum<T>(maximum<T>(a, b), c)); };

/// AVX2 compares only signed numbers, and GCC's own workaround takes more instructions.
constexpr bool is_unsigned_greater(u32 a, u32 b) {
  return static_cast<i32>(a ^ 0x80000000) > static_cast<i32>(b ^ 0x80000000);
}

// 64-bit shifts, directly on a dword pair.

constexpr dword_pair shift_left(dword_pair x, u32 n) {
  const u32 low = x.low << (n & 31);
  const u32 high = x.high << (n & 31) | x.low >> 1 >> (~n & 31);
  return {(n & 32) != 0 ? 0 : low, (n & 32) != 0 ? low : high};
}
constexpr u32 funnel_shift_right(u32 high, u32 low, u32 n) { return low >> (n & 31) | high << 1 << (~n & 31); }
constexpr dword_pair shift_right(dword_pair x, u32 n) {
  const u32 high = x.high >> (n & 31);
  return {(n & 32) != 0 ? high : funnel_shift_right(x.high, x.low, n), (n & 32) != 0 ? 0 : high};
}
constexpr dword_pair shift_right_signed(dword_pair x, u32 n) {
  const auto signed_high = static_cast<i32>(x.high);
  const auto high = static_cast<u32>(signed_high >> (n & 31));
  return {(n & 32) != 0 ? high : funnel_shift_right(x.high, x.low, n),
          (n & 32) != 0 ? static_cast<u32>(signed_high >> 31) : high};
}

/// `a * b + c` for factors of 24 bits at most. The wrapped value is computed in 32 bits, which is faster.
template <class T>
constexpr saturable<T> mad_saturable(T a, T b, T c) {
  return {static_cast<T>(static_cast<u32>(a) * static_cast<u32>(b) + static_cast<u32>(c)),
          make_saturable<T>(i64{a} * b + c).saturated};
}

/// `term(0) + ... + term(Count - 1)`, unrolled, since an inner loop prevents vectorisation of the lane loop.
template <unsigned Count, class Term>
constexpr auto sum_unrolled(Term term) {
  return [&]<unsigned... N>(std::integer_sequence<unsigned, N...>) {
    return (... + term(N));
  }(std::make_integer_sequence<unsigned, Count>{});
}

}  // namespace wave64::isa
