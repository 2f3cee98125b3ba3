// The order in which an MFMA's A and B are held while they are multiplied.
#pragma once

#include <wave64/models/isa/arithmetic/matrix_arithmetic.h>

namespace wave64::isa {

/// A strip is this many rows of A or columns of B, counting through the blocks.
inline constexpr unsigned strip_width = 16;

constexpr unsigned count_strips(matrix_shape shape) { return unsigned{shape.size} * shape.block_count / strip_width; }
constexpr unsigned count_factors(matrix_shape shape) { return unsigned{shape.size} * shape.block_count * shape.depth; }
constexpr unsigned count_sums(matrix_shape shape) { return unsigned{shape.size} * shape.block_count * shape.size; }

/// Factors ordered by strip, then by k, then by index in the strip. `get_k_accessor` reads those of one row or column.
template <class T, unsigned Count = 8 * wave_size>
struct factors {
  alignas(64) T values[Count];

  void set(std::size_t index, T factor) { values[index] = factor; }
  auto get_k_accessor(std::size_t first) const {
    return [this, first](unsigned k) { return values[first + k * strip_width]; };
  }
};

template <unsigned Count>
struct factors<aligned_factor, Count> {
  alignas(64) f32 values[Count];
  alignas(64) i32 exponents[Count];

  void set(std::size_t index, aligned_factor factor) {
    values[index] = factor.value;
    exponents[index] = factor.exponent;
  }
  auto get_k_accessor(std::size_t first) const {
    return [this, first](unsigned k) {
      return aligned_factor{values[first + k * strip_width], exponents[first + k * strip_width]};
    };
  }
};

}  // namespace wave64::isa
