// The one definition of every atomic operation, for the LDS, the L2, the scoreboard and DPI-C.
#pragma once

#include <string_view>

#include <wave64/models/isa/floats.h>
#include <wave64/models/isa/soft_float.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::isa {

namespace atomic_detail {

template <floating F>
F flush_input(F x, denormal_mode mode) {
  return flushes_input(mode) ? flush_denormal(x) : x;
}

/// In each other rounding mode, one of the two operations moves away from 1.
inline bool host_rounds_to_nearest() {
  static const volatile f32 opaque_epsilon = 0x1p-60F;
  const f32 epsilon = opaque_epsilon;
  return 1 + epsilon == 1 - epsilon;
}

template <floating F>
[[gnu::noinline]] F add_in_software(F m, F data, denormal_mode mode) {
  const F sum = soft_add(flush_input(m, mode), flush_input(data, mode));
  return flushes_output(mode) ? flush_denormal(sum) : sum;
}

template <floating F>
[[gnu::always_inline]] inline F add_floats(F m, F data, denormal_mode mode) {
  // With the larger operand in this range, the sum is finite and not denormal, and a denormal operand is too small to
  // change it. Flushing, by the host or by `mode`, then has no effect, and only the rounding mode matters.
  constexpr bits_type<F> min_magnitude = layout<F>::min_normal * (layout<F>::fraction_bits + 4);
  constexpr bits_type<F> magnitude_limit = layout<F>::infinity - layout<F>::min_normal;
  const bits_type<F> max_magnitude = std::max(get_magnitude(m), get_magnitude(data));
  if (max_magnitude >= min_magnitude && max_magnitude < magnitude_limit && host_rounds_to_nearest()) [[likely]] {
    return m + data;
  }
  return add_in_software(m, data, mode);
}

/// A signalling NaN is returned, quieted, and a quiet NaN is ignored. Flushing affects the comparison only, and a tie
/// keeps `m`.
template <floating F>
F select_min_max(F m, F data, bool is_max, denormal_mode mode) {
  if (has_nan_bits(m) || has_nan_bits(data)) [[unlikely]] {
    if (is_signalling(m)) return set_quiet_bit(m);
    if (is_signalling(data)) return set_quiet_bit(data);
    return has_nan_bits(data) ? m : data;
  }
  const auto old_key = get_sort_key(flush_input(m, mode));
  const auto new_key = get_sort_key(flush_input(data, mode));
  return (is_max ? new_key > old_key : new_key < old_key) ? data : m;
}

inline u32 add_f16(u32 m, u32 data) { return soft_add(f16{m}, f16{data}).bits; }
inline u32 add_bf16(u32 m, u32 data) {
  return to_bf16(add_floats(from_bf16(m), from_bf16(data), denormal_mode::keep_both));
}
inline u32 swap_if_msb_set(u32 m, u32 data) { return data >> 31 != 0 ? data & 0x7fffffff : m; }

template <unsigned ElementBits, class Word>
Word apply_to_elements(Word m, Word data, u32 (*operation)(u32, u32)) {
  constexpr u32 element_mask = ~u32{0} >> (32 - ElementBits);
  Word result = 0;
  for (unsigned bit_offset = 0; bit_offset < 8 * sizeof(Word); bit_offset += ElementBits) {
    result |= Word{operation(static_cast<u32>(m >> bit_offset) & element_mask,
                             static_cast<u32>(data >> bit_offset) & element_mask)}
              << bit_offset;
  }
  return result;
}

}  // namespace atomic_detail

/// The value that an atomic stores, given the old memory value `m`. `Word` is u32 or u64. Sums round to nearest even,
/// and packed sums keep denormals. The host's floating-point mode has no effect.
template <std::unsigned_integral Word>
[[gnu::always_inline]] inline Word compute_atomic(atomic_op op, Word m, Word data, Word second, denormal_mode mode) {
  using namespace atomic_detail;
  using signed_word = std::make_signed_t<Word>;
  using float_type = std::conditional_t<sizeof(Word) == 4, f32, f64>;
  const auto float_m = from_bits<float_type>(m);
  const auto float_data = from_bits<float_type>(data);
  switch (op) {
  case atomic_op::swap: return data;
  case atomic_op::compare_swap: return m == second ? data : m;
  case atomic_op::add: return m + data;
  case atomic_op::sub: return m - data;
  case atomic_op::reverse_sub: return data - m;
  case atomic_op::smin: return static_cast<signed_word>(data) < static_cast<signed_word>(m) ? data : m;
  case atomic_op::umin: return std::min(m, data);
  case atomic_op::smax: return static_cast<signed_word>(data) > static_cast<signed_word>(m) ? data : m;
  case atomic_op::umax: return std::max(m, data);
  case atomic_op::bit_and: return m & data;
  case atomic_op::bit_or: return m | data;
  case atomic_op::bit_xor: return m ^ data;
  case atomic_op::nand: return ~(m & data);
  case atomic_op::inc: return m >= data ? 0 : m + 1;
  case atomic_op::dec: return m == 0 || m > data ? data : m - 1;
  case atomic_op::mask_or: return (m & ~data) | second;
  case atomic_op::wrap: return m >= data ? m - data : m + second;
  case atomic_op::conditional_swap: return apply_to_elements<32>(m, data, swap_if_msb_set);
  case atomic_op::fadd: return to_bits(add_floats(float_m, float_data, mode));
  case atomic_op::fsub:
    return to_bits(add_floats(float_m, has_nan_bits(float_data) ? float_data : negate(float_data), mode));
  case atomic_op::fmin: return to_bits(select_min_max(float_m, float_data, false, mode));
  case atomic_op::fmax: return to_bits(select_min_max(float_m, float_data, true, mode));
  case atomic_op::fcompare_swap:
    return to_bits(flush_input(
        soft_equal(flush_input(float_m, mode), flush_input(from_bits<float_type>(second), mode)) ? float_data : float_m,
        mode));
  case atomic_op::packed_add_f16: return apply_to_elements<16>(m, data, add_f16);
  case atomic_op::packed_add_bf16: return apply_to_elements<16>(m, data, add_bf16);
  }
  return m;
}

/// The same for a size of 4 or 8 bytes that is known only at run time.
inline u64 compute_atomic(atomic_op op, unsigned size, u64 m, u64 data, u64 second, denormal_mode mode) {
  if (size == 8) return compute_atomic<u64>(op, m, data, second, mode);
  return compute_atomic<u32>(op, static_cast<u32>(m), static_cast<u32>(data), static_cast<u32>(second), mode);
}

constexpr std::string_view to_string(atomic_op op) {
  constexpr std::array<std::string_view, atomic_op_count> names{
      "swap", "cmpswap", "add",  "sub",  "rsub",     "smin",       "umin",       "smax", "umax",
      "and",  "or",      "xor",  "nand", "inc",      "dec",        "mskor",      "wrap", "condxchg",
      "fadd", "fsub",    "fmin", "fmax", "fcmpswap", "pk_add_f16", "pk_add_bf16"};
  return names.at(static_cast<std::size_t>(op));
}

}  // namespace wave64::isa
