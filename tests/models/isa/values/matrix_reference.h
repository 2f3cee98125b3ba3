// Dense MFMA: the layouts of AMD's matrix instruction calculator, and the arithmetic that MMA-Sim measured
// (arXiv 2511.10909), refined for gfx942 by rocjitsu's MI300X captures.
#pragma once

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

enum class matrix_type : u8 { f64, f32, xf32, f16, bf16, fp8, bf8, i8, i32 };
unsigned get_bit_width(matrix_type type);

struct matrix_location {
  unsigned lane;
  unsigned element_index;  ///< Counted in elements from the first register's lowest bit
};

struct matrix_operation {
  target machine;
  unsigned size = 0, depth = 0, block_count = 0;
  matrix_type a{}, b{}, sum{};
  /// The number of products that are summed before each addition to the accumulator.
  unsigned group_size = 1;

  matrix_operation(const std::string& mnemonic, target t);

  unsigned get_input_dword_count() const { return size * depth * block_count * get_bit_width(a) / 32 / wave_size; }
  unsigned get_sum_dword_count() const { return size * size * block_count * get_bit_width(sum) / 32 / wave_size; }
  /// `i` is a row of A or a column of B.
  matrix_location get_input_location(unsigned block, unsigned i, unsigned k) const;
  matrix_location get_sum_location(unsigned block, unsigned i, unsigned j) const;

  /// The value of an input, after the matrix core's truncation and denormal flushing.
  double decode_input(matrix_type type, u64 bits, u32 mode) const;
  /// The bits of c plus the dot product.
  u64 accumulate(std::span<const double> row, std::span<const double> column, u64 c, u32 mode) const;
};

}  // namespace wave64::test
