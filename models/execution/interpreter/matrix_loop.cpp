#include <wave64/models/execution/interpreter/matrix_loop.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/matrix_loop.cpp"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/matrix_product-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

/// A small shape is determined by its accumulator, so it can be a compile-time constant.
template <class Accumulator, bool Small>
HWY_INLINE isa::matrix_shape get_matrix_shape(const isa::micro_op& op) {
  if (Small) return {4, Accumulator::group_size, sizeof(typename Accumulator::sum) == 8 ? 4 : 16};
  return op.origin->decoded.definition->matrix;
}

HWY_INLINE isa::matrix_input get_input_type(const isa::micro_op& op, unsigned n) {
  return static_cast<isa::matrix_input>(op.immediate >> 8 * n & 0xff);
}

/// f64, f32 and i8.
template <class Accumulator, bool Small>
HWY_FLATTEN const isa::micro_op* multiply_plain(isa::wave& w, const isa::micro_op* op) {
  using value = typename Accumulator::value;
  const product_operands<typename Accumulator::sum> operands(w, *op, get_matrix_shape<Accumulator, Small>(*op));
  const isa::matrix_shape shape = get_matrix_shape<Accumulator, Small>(*op);
  const auto unpack = [&](value* to, unsigned n) HWY_ATTR {
    if constexpr (std::same_as<value, isa::f64>) {
      interleave_dwords<wave_size>(to, &w.file[op->sources[n].offset], get_negation_mask(op->origin->decoded, n));
    } else if constexpr (std::same_as<value, isa::f32>) {
      unpack_factors<32>(to, get_factor_registers(w, *op, n), shape,
                         [](u32 x, unsigned /*item*/) { return isa::from_bits<value>(x); });
      if (flushes_input(w.mode.get_denormal_mode(32))) {
        for (unsigned lane = 0; lane < wave_size; ++lane) to[lane] = isa::flush_denormal(to[lane]);
      }
    } else {
      unpack_factors<8>(to, get_factor_registers(w, *op, n), shape,
                        [](u32 x, unsigned item) { return isa::extract_element<8>(static_cast<i32>(x), item); });
    }
  };
  factors_for<Accumulator> a, b;
  unpack(a.values, 0);
  unpack(b.values, 1);
  multiply<Accumulator, Small>(operands, a, b);
  return op + 1;
}

/// A and B of a type that is narrower than f32, widened.
template <class Value, bool Small>
struct narrow_factors {
  isa::matrix_shape shape;
  isa::factors<Value> a, b;
  /// The smallest normal numbers of their types
  isa::f32 min_normal_a, min_normal_b;

  HWY_INLINE narrow_factors(isa::wave& w, const isa::micro_op& op, isa::matrix_shape dimensions)
      : shape(dimensions), min_normal_a(unpack(a.values, w, op, 0)), min_normal_b(unpack(b.values, w, op, 1)) {}

  /// Small blocks have only 16-bit inputs, and too little work to amortise a call.
  HWY_INLINE isa::f32 unpack(isa::f32* to, isa::wave& w, const isa::micro_op& op, unsigned n) const {
    const lane_dwords* const registers = get_factor_registers(w, op, n);
    return Small ? unpack_16_bit_floats(to, registers, shape, get_input_type(op, n))
                 : unpack_narrow_floats(to, registers, shape, get_input_type(op, n));
  }

  /// Whether the type has the exponent range of f32.
  HWY_INLINE bool has_f32_range() const { return min_normal_a < isa::fast_factor_range.min; }

  HWY_INLINE bool has_tiny_factor() const {
    const unsigned count = count_factors(shape);
    return has_f32_range() && magnitude_tracker()
                                  .include(a.values, count)
                                  .include(b.values, count)
                                  .has_any_below(isa::fast_factor_range.min);
  }
  /// Tests the exponents, which need no sign masking.
  HWY_INLINE bool are_in_fast_range() const {
    const unsigned count = count_factors(shape);
    return magnitude_tracker()
        .include(a.exponents, count, ~0U)
        .include(b.exponents, count, ~0U)
        .are_all_within(isa::fast_factor_range);
  }

  /// Replaces each value with the result of `Accumulator::make_factor`.
  template <class Accumulator>
  HWY_INLINE void prepare_for() {
    for (std::size_t first = 0; first < count_factors(shape); first += wave_size) {
      for (unsigned n = 0; n < wave_size; ++n) {
        a.set(first + n, Accumulator::make_factor(a.values[first + n], min_normal_a));
        b.set(first + n, Accumulator::make_factor(b.values[first + n], min_normal_b));
      }
    }
  }
};

/// f16 and bf16 on CDNA 1 and 2. Without tiny factors, CDNA 2 flushes only f16 denormals.
template <unsigned Group, bool Small>
HWY_FLATTEN const isa::micro_op* multiply_pairwise(isa::wave& w, const isa::micro_op* op) {
  using non_flushing = isa::pairwise_accumulator<Group, false>;
  using flushing = isa::pairwise_accumulator<Group, true>;
  const isa::matrix_shape shape = get_matrix_shape<non_flushing, Small>(*op);
  const product_operands<isa::f32> operands(w, *op, shape);
  narrow_factors<isa::f32, Small> inputs(w, *op, shape);
  if (has_feature(op->origin->decoded.machine, feature::dot_denormal_flush)) {
    const bool has_tiny =
        inputs.has_tiny_factor() ||
        magnitude_tracker().include(operands.c, count_sums(shape)).has_any_below(isa::fast_addend_range.min);
    if (has_tiny || !inputs.has_f32_range()) inputs.template prepare_for<flushing>();
    if (has_tiny) {
      multiply<flushing, Small>(operands, inputs.a, inputs.b);
      return op + 1;
    }
  }
  multiply<non_flushing, Small>(operands, inputs.a, inputs.b);
  return op + 1;
}

/// The types narrower than f32 on CDNA 3.
template <class Slow, bool Small>
HWY_FLATTEN const isa::micro_op* multiply_aligned(isa::wave& w, const isa::micro_op* op) {
  using fast_path = isa::fast_aligned_accumulator<Slow::group_size>;
  const isa::matrix_shape shape = get_matrix_shape<Slow, Small>(*op);
  const product_operands<isa::f32> operands(w, *op, shape);
  narrow_factors<isa::aligned_factor, Small> inputs(w, *op, shape);
  inputs.template prepare_for<fast_path>();  // Does not change the values
  if (inputs.are_in_fast_range() &&
      magnitude_tracker().include(operands.c, count_sums(shape)).are_all_within(isa::fast_addend_range)) {
    multiply<fast_path, Small>(operands, inputs.a, inputs.b);
  } else {
    inputs.template prepare_for<Slow>();
    multiply<Slow, Small>(operands, inputs.a, inputs.b);
  }
  return op + 1;
}

template <class Accumulator, bool Saturates>
using saturating_if = std::conditional_t<Saturates, isa::saturating_accumulator<Accumulator>, Accumulator>;

template <bool Small, bool Saturates>
isa::handler select_sized_handler(isa::matrix_input input, isa::target t, unsigned depth, unsigned item_count) {
  using enum isa::matrix_input;
  if (input == f64) return multiply_plain<isa::fma_accumulator<isa::f64, 4>, Small>;
  if (input == i8) {
    // The group size affects the result only if the sum saturates.
    if (Saturates && depth >= 16)
      return multiply_plain<isa::saturating_accumulator<isa::integer_accumulator<16>>, false>;
    return multiply_plain<saturating_if<isa::integer_accumulator<4>, Saturates>, Small>;
  }
  if (input == f32) {
    if (depth == 1 || Saturates)
      return multiply_plain<saturating_if<isa::fma_accumulator<isa::f32, 1>, Saturates>, Small>;
    return multiply_plain<isa::fma_accumulator<isa::f32, 2>, false>;
  }
  if (!has_feature(t, feature::aligned_matrix_sums))
    return item_count == 2 ? multiply_pairwise<2, Small> : multiply_pairwise<4, Small>;
  if (input == xf32 || depth == 4)
    return multiply_aligned<saturating_if<isa::aligned_accumulator<4>, Saturates>, Small>;
  if (input >= fp8) return multiply_aligned<saturating_if<isa::aligned_accumulator<16>, Saturates>, false>;
  return multiply_aligned<saturating_if<isa::aligned_accumulator<8>, Saturates>, false>;
}

isa::handler select_handler(isa::matrix_shape shape, isa::matrix_input input, isa::target t, isa::wave_mode mode) {
  const bool saturates = has_feature(t, feature::matrix_overflow_mode) && mode.has(isa::wave_mode::fp16_overflow);
  const auto select_handler =
      shape.size == 4 ? (saturates ? select_sized_handler<true, true> : select_sized_handler<true, false>)
                      : (saturates ? select_sized_handler<false, true> : select_sized_handler<false, false>);
  return select_handler(input, t, shape.depth, count_factors(shape) / wave_size);
}

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {

handler get_matrix_handler(matrix_shape shape, matrix_input input, target t, wave_mode mode, vector_path path) {
  constexpr std::array<handler (*)(matrix_shape, matrix_input, target, wave_mode), 3> selectors{
      WAVE64_FOR_EACH_PATH(select_handler)};
  return selectors.at(static_cast<std::size_t>(path))(shape, input, t, mode);
}

}  // namespace wave64::isa
#endif
