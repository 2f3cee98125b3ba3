// Adds the products of unpacked factors to an MFMA's C, in the registers' layout. Included once for each vector path.
#if defined(WAVE64_MATRIX_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_MATRIX_PRODUCT_INL_H
#undef WAVE64_MATRIX_PRODUCT_INL_H
#else
#define WAVE64_MATRIX_PRODUCT_INL_H
#endif

#include <wave64/models/execution/interpreter/matrix_factors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// The maximum register count of C and D.
inline constexpr unsigned max_sum_dwords = 32;

/// For f64, gfx942's BLGP negates A (0), B (1) and C (2).
HWY_INLINE u32 get_negation_mask(const isa::instruction& decoded, unsigned n) {
  return has_feature(decoded.machine, feature::gfx940_instructions) ? u32{decoded.vector.blgp} >> n << 31 : 0;
}

/// Copies C to `staged`, for when it cannot be read in place.
HWY_NOINLINE inline void stage_addend(u32* staged, isa::wave& w, const isa::micro_op& op, u32 negation) {
  const isa::source& addend = op.sources[2];
  const isa::operand_type type = op.origin->decoded.result.type;
  for (unsigned dword_index = 0; dword_index < type.dwords(); ++dword_index) {
    const unsigned half_index = type.bits == 64 ? dword_index % 2 : 0;
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const host_vector input = addend.uniform
                                    ? splat(addend.constant[half_index])
                                    : load_host_vector(w.get_vector_registers(addend.offset)[dword_index], lane_base);
      hn::Store(input ^ splat(half_index == 1 ? negation : 0), dword_tag, staged + dword_index * wave_size + lane_base);
    }
  }
}

/// One instruction's D = A * B + C, for sums of type `Sum`. It ignores EXEC.
template <class Sum>
struct product_operands {
  isa::matrix_shape shape;
  u32* d;
  const u32* c;
  alignas(64) u32 staged[max_sum_dwords * wave_size];

  HWY_INLINE product_operands(isa::wave& w, const isa::micro_op& op, isa::matrix_shape dimensions)
      : shape(dimensions), d(&w.file[op.result]), c(&w.file[op.sources[2].offset]) {
    const u32 negation = sizeof(Sum) == 8 ? get_negation_mask(op.origin->decoded, 2) : 0;
    const bool partially_overlaps =
        c != d && static_cast<std::size_t>(std::abs(c - d)) < count_sums(shape) * sizeof(Sum) / 4;
    if (op.sources[2].uniform || negation != 0 || partially_overlaps) {
      stage_addend(staged, w, op, negation);
      c = staged;
    }
  }
};

/// The dword offset in C and D of a row's sums for a strip of columns. An f64's high dword is in the next register.
template <class Sum>
HWY_INLINE std::size_t get_sum_offset(unsigned size, unsigned strip, unsigned row) {
  if (sizeof(Sum) == 8) return row / 4 * 2 * wave_size + row % 4 * strip_width;
  // Four rows occupy four registers, and the next four rows the adjacent lanes.
  const unsigned lane = row / 4 * size;
  const unsigned origin = size == 4    ? strip * strip_width
                          : size == 16 ? strip * 16 * 16
                                       : strip / 2 * 32 * 32 + strip % 2 * strip_width;
  return origin + (lane / wave_size * 4 + row % 4) * wave_size + lane % wave_size;
}

/// Builds f64 values from two consecutive registers. GCC emits fewer instructions for interleaving than for shifting.
template <unsigned Count>
HWY_INLINE void interleave_dwords(isa::f64* to, const u32* low, u32 negation) {
  u32 pairs[2 * Count];
  for (unsigned n = 0; n < Count; ++n) {
    pairs[2 * n] = low[n];
    pairs[2 * n + 1] = low[wave_size + n] ^ negation;
  }
  std::memcpy(to, pairs, sizeof pairs);
}

/// Adds a group of products to 16 sums. `RowStride` is the distance between A's factors for consecutive sums.
template <class Accumulator, unsigned RowStride>
HWY_FLATTEN inline void accumulate(u32* to, const u32* from, const auto& a, std::size_t row, const auto& b,
                                   std::size_t columns) {
  using sum = typename Accumulator::sum;
  const auto add = [&](sum c, std::size_t n) HWY_ATTR {
    return Accumulator::add(c, a.get_k_accessor(row + n * RowStride), b.get_k_accessor(columns + n));
  };
  if constexpr (sizeof(sum) == 8) {
    sum sums[strip_width];
    interleave_dwords<strip_width>(sums, from, 0);
    for (std::size_t n = 0; n < strip_width; ++n) sums[n] = add(sums[n], n);
    u32 pairs[2 * strip_width];
    std::memcpy(pairs, sums, sizeof pairs);
    for (std::size_t n = 0; n < strip_width; ++n) {
      to[n] = pairs[2 * n];
      to[wave_size + n] = pairs[2 * n + 1];
    }
  } else {
#pragma GCC ivdep
    for (std::size_t n = 0; n < strip_width; ++n) to[n] = std::bit_cast<u32>(add(std::bit_cast<sum>(from[n]), n));
  }
}

template <class Accumulator>
using factors_for = isa::factors<typename Accumulator::value>;

/// In blocks of 16 or 32, a row of A has one factor for all the columns of a strip.
template <class Accumulator>
HWY_NOINLINE HWY_FLATTEN void multiply_large(const product_operands<typename Accumulator::sum>& operands,
                                             const factors_for<Accumulator>& HWY_RESTRICT a,
                                             const factors_for<Accumulator>& HWY_RESTRICT b) {
  const unsigned size = operands.shape.size, depth = operands.shape.depth, strip_count = count_strips(operands.shape);
  u32* const to = operands.d;
  for (unsigned strip = 0; strip < strip_count; ++strip) {
    const u32* from = operands.c;
    for (unsigned first_k = 0; first_k < depth; first_k += Accumulator::group_size, from = to) {
      const std::size_t columns = (strip * depth + first_k) * strip_width;
      for (unsigned first_row = 0; first_row < size; first_row += 4) {
        const unsigned row_strip = (size == 32 ? strip & ~1U : strip) + first_row / strip_width;
        const std::size_t rows = (row_strip * depth + first_k) * strip_width + first_row % strip_width;
        const std::size_t base_offset = get_sum_offset<typename Accumulator::sum>(size, strip, first_row);
        for (unsigned row = 0; row < 4; ++row) {
          const std::size_t offset = base_offset + get_sum_offset<typename Accumulator::sum>(size, 0, row);
          accumulate<Accumulator, 0>(to + offset, from + offset, a, rows + row, b, columns);
        }
      }
    }
  }
}

/// Broadcasts element `row` within each group of four.
template <class T, unsigned Count>
HWY_FLATTEN inline void broadcast_row(T (&to)[Count], const T* from, unsigned row) {
  constexpr unsigned width = sizeof(T) / 4;
  const hn::Repartition<T, host_vector_tag> elements;
  if constexpr (host_vector_lanes < 4 * width) {
    for (unsigned n = 0; n < Count; ++n) to[n] = from[n / 4 * 4 + row];
  } else {
    const host_vector lane_ids = hn::Iota(dword_tag, 0);
    const auto permute_indices =
        hn::IndicesFromVec(dword_tag, hn::AndNot(splat(3 * width), lane_ids) + splat(row * width));
    // Four dwords fit in 16 bytes, within which a shuffle is faster.
    const host_vector bytes = splat(0x03020100 + row * 0x04040404);
    HWY_UNROLL(16)
    for (unsigned n = 0; n < Count; n += host_vector_lanes / width) {
      const host_vector input = hn::BitCast(dword_tag, hn::Load(elements, from + n));
      const host_vector broadcast =
          width == 1 ? hn::TableLookupBytes(input, bytes) : hn::TableLookupLanes(input, permute_indices);
      hn::Store(hn::BitCast(elements, broadcast), elements, to + n);
    }
  }
}

/// Blocks of 4 are adjacent in a strip, and accumulate all their products in one group.
template <class Accumulator>
HWY_FLATTEN inline void multiply_small(const product_operands<typename Accumulator::sum>& operands,
                                       const factors_for<Accumulator>& HWY_RESTRICT a,
                                       const factors_for<Accumulator>& HWY_RESTRICT b) {
  constexpr unsigned factors_per_strip = Accumulator::group_size * strip_width;
  u32* const to = operands.d;
  const u32* const from = operands.c;
  for (unsigned strip = 0; strip < (sizeof(typename Accumulator::sum) == 8 ? 1 : 4); ++strip) {
    HWY_UNROLL(4)
    for (unsigned row = 0; row < 4; ++row) {
      isa::factors<typename Accumulator::value, factors_per_strip> broadcast;
      broadcast_row(broadcast.values, a.values + strip * factors_per_strip, row);
      if constexpr (requires { a.exponents; })
        broadcast_row(broadcast.exponents, a.exponents + strip * factors_per_strip, row);
      const std::size_t offset = get_sum_offset<typename Accumulator::sum>(4, strip, row);
      accumulate<Accumulator, 1>(to + offset, from + offset, broadcast, 0, b, strip * factors_per_strip);
    }
  }
}

template <class Accumulator, bool Small>
inline void multiply(const product_operands<typename Accumulator::sum>& operands, const factors_for<Accumulator>& a,
                     const factors_for<Accumulator>& b) {
  if constexpr (Small) {
    multiply_small<Accumulator>(operands, a, b);
  } else {
    multiply_large<Accumulator>(operands, a, b);
  }
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
