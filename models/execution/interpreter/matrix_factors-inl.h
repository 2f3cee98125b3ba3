// Unpacks an MFMA's A and B from their registers into the order and type in which they are multiplied. Included once
// for each vector path.
#if defined(WAVE64_MATRIX_FACTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_MATRIX_FACTORS_INL_H
#undef WAVE64_MATRIX_FACTORS_INL_H
#else
#define WAVE64_MATRIX_FACTORS_INL_H
#endif

#include <wave64/models/execution/interpreter/half_vectors-inl.h>
#include <wave64/models/execution/interpreter/matrix_factors.h>
#include <wave64/models/execution/interpreter/matrix_loop.h>
#include <wave64/models/execution/ir/micro_op.h>
#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/matrix_arithmetic.h>
#include <wave64/models/isa/arithmetic/small_floats.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

using isa::strip_width;

/// The registers of A (0) or B (1), after the lane broadcasts that CBSZ, ABID and BLGP select.
HWY_NOINLINE inline const lane_dwords* broadcast_factors(isa::wave& w, const isa::micro_op& op, unsigned n) {
  const isa::instruction& decoded = op.origin->decoded;
  const isa::vector_modifiers& modifiers = decoded.vector;
  const lane_dwords* const input = w.get_vector_registers(op.sources[n].offset);
  const unsigned pattern = n == 0 ? std::min<unsigned>(modifiers.cbsz, 4) : modifiers.blgp;

  // In A, block ABID is broadcast to its group of 2^CBSZ blocks. In B, a lane range is broadcast to all lanes.
  const unsigned period = n == 0 ? decoded.definition->matrix.size : pattern < 3 ? 32 : pattern == 3 ? 64 : 16;
  const unsigned group = n == 0 ? period << pattern : wave_size;
  const unsigned start = n == 0         ? period * modifiers.abid
                         : pattern == 3 ? 16
                                        : period * (pattern < 3 ? pattern - 1 : pattern - 4);
  lane_dwords* const output = w.get_vector_registers(isa::slots::staged(n));
  for (unsigned dword_index = 0; dword_index < decoded.sources[n].dwords(); ++dword_index) {
    for (unsigned lane = 0; lane < wave_size; ++lane)
      output[dword_index][lane] =
          input[dword_index][((lane & ~(group - 1)) + (lane & (period - 1)) + start) % wave_size];
  }
  return output;
}

HWY_INLINE const lane_dwords* get_factor_registers(isa::wave& w, const isa::micro_op& op, unsigned n) {
  const isa::vector_modifiers& modifiers = op.origin->decoded.vector;
  return (n == 0 ? modifiers.cbsz : modifiers.blgp) == 0 ? w.get_vector_registers(op.sources[n].offset)
                                                         : broadcast_factors(w, op, n);
}

/// Calls `visit(index, dwords, item)` for each 16 factors: they are item `item` of `dwords`, and belong at `index`.
template <unsigned Bits, class Visit>
HWY_INLINE void for_each_strip(const lane_dwords* registers, isa::matrix_shape shape, Visit visit) {
  constexpr unsigned items_per_dword = Bits < 32 ? 32 / Bits : 1;
  const unsigned strip_count = count_strips(shape), item_count = count_factors(shape) / wave_size;
  for (unsigned first = 0; first < item_count; first += items_per_dword, ++registers) {
    HWY_UNROLL(4)
    for (unsigned quarter = 0; quarter < 4; ++quarter) {
      // A lane holds successive values of k, and the lanes beyond the last strip hold the next ones.
      const unsigned k = first + item_count * (quarter >> strip_count / 2);
      const std::size_t index = ((quarter & (strip_count - 1)) * shape.depth + k) * strip_width;
      HWY_UNROLL(4)
      for (unsigned item = 0; item < items_per_dword; ++item)
        visit(index + item * strip_width, registers->data() + quarter * strip_width, item);
    }
  }
}

/// `convert(dword, item)` returns a factor.
template <unsigned Bits, class T, class Convert>
HWY_INLINE void unpack_factors(T* to, const lane_dwords* registers, isa::matrix_shape shape, Convert convert) {
  for_each_strip<Bits>(registers, shape, [&](std::size_t index, const u32* from, unsigned item) HWY_ATTR {
#pragma GCC ivdep
    for (unsigned n = 0; n < strip_width; ++n) to[index + n] = convert(from[n], item);
  });
}

/// Widens f16 or bf16, and returns the type's smallest normal number.
HWY_INLINE isa::f32 unpack_16_bit_floats(isa::f32* to, const lane_dwords* registers, isa::matrix_shape shape,
                                         isa::matrix_input input) {
  if (input == isa::matrix_input::f16) {
    for_each_strip<16>(registers, shape, [&](std::size_t index, const u32* from, unsigned item) HWY_ATTR {
      widen_lanes<strip_width>(to + index, from, 16 * item);
    });
    return 0x1p-14F;
  }
  unpack_factors<16>(to, registers, shape, [](u32 x, unsigned n) { return isa::from_bf16(x >> 16 * n); });
  return 0x1p-126F;
}

/// The same for any type that is narrower than f32.
HWY_NOINLINE HWY_FLATTEN inline isa::f32 unpack_narrow_floats(isa::f32* to, const lane_dwords* registers,
                                                              isa::matrix_shape shape, isa::matrix_input input) {
  switch (input) {
  case isa::matrix_input::fp8:
    unpack_factors<8>(to, registers, shape, [](u32 x, unsigned n) { return isa::fp8::to_f32(x >> 8 * n); });
    return isa::fp8::min_normal;
  case isa::matrix_input::bf8:
    unpack_factors<8>(to, registers, shape, [](u32 x, unsigned n) { return isa::bf8::to_f32(x >> 8 * n); });
    return isa::bf8::min_normal;
  case isa::matrix_input::xf32:
    unpack_factors<32>(to, registers, shape,
                       [](u32 x, unsigned /*n*/) { return isa::from_bits<isa::f32>(x & ~u32{0x1fff}); });
    return 0x1p-126F;
  default: return unpack_16_bit_floats(to, registers, shape, input);
  }
}

/// The minimum and maximum magnitude of a set of f32. Zeros are excluded: subtracting 1 wraps them to the largest
/// value.
class magnitude_tracker {
public:
  HWY_INLINE magnitude_tracker() : min_minus_1_(splat(~u32{0})), max_(splat(0)) {}

  /// `count` is a multiple of 64.
  HWY_INLINE magnitude_tracker& include(const void* numbers, unsigned count,
                                        u32 bit_mask = isa::layout<isa::f32>::magnitude) {
    for (unsigned first = 0; first < count; first += wave_size) {
      HWY_UNROLL(8)
      for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
        host_vector bits;
        std::memcpy(&bits.raw, static_cast<const u32*>(numbers) + first + lane_base, sizeof bits);
        bits &= splat(bit_mask);
        min_minus_1_ = hn::Min(min_minus_1_, bits - splat(1));
        max_ = hn::Max(max_, bits);
      }
    }
    return *this;
  }

  HWY_INLINE bool has_any_below(isa::f32 bound) const {
    return !hn::AllFalse(dword_tag, min_minus_1_ < splat(isa::to_bits(bound) - 1));
  }
  /// NaNs are out of range.
  HWY_INLINE bool are_all_within(isa::magnitude_range range) const {
    return !has_any_below(range.min) && hn::AllFalse(dword_tag, max_ > splat(isa::to_bits(range.max)));
  }

private:
  host_vector min_minus_1_;
  host_vector max_;
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
