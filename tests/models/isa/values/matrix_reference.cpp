#include <algorithm>

#include <wave64/tests/models/isa/values/matrix_reference.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

using numbers = std::span<const double>;

int get_min_exponent(matrix_type type) {
  return type == matrix_type::f16 ? -14 : type == matrix_type::fp8 ? -7 : type == matrix_type::bf8 ? -15 : -126;
}
int get_exponent(matrix_type type, double x) { return x == 0 ? -126 : std::max(std::ilogb(x), get_min_exponent(type)); }

float flush_denormal(float x, bool flushes) { return flushes && std::fpclassify(x) == FP_SUBNORMAL ? x * 0 : x; }

/// gfx908 and gfx90a round each product and each sum of a pair to f32.
float sum_pairwise(numbers row, numbers column, bool flushes) {
  const std::size_t half = row.size() / 2;
  return flush_denormal(half == 0 ? std::fma(static_cast<float>(row[0]), static_cast<float>(column[0]), 0.0F)
                                  : sum_pairwise(row.first(half), column.first(half), flushes) +
                                        sum_pairwise(row.subspan(half), column.subspan(half), flushes),
                        flushes);
}

double round_down(double x, int ulp_exponent) {
  return std::ldexp(std::floor(std::ldexp(x, -ulp_exponent)), ulp_exponent);
}

/// gfx942 truncates the products to 24 bits below the greatest exponent of a nonzero one and adds them exactly. It
/// rounds that sum and c down to 32 and 24 bits below the greater exponent, and their total to 31 bits below its
/// exponent. With 8-bit floats, the even and odd products are summed separately.
float sum_fused(const matrix_operation& operation, numbers row, numbers column, float c) {
  const std::size_t partition_count = get_bit_width(operation.a) == 8 ? 2 : 1;
  double infinite = std::isfinite(c) ? 0 : c, overflowed = 0;
  std::array<int, 2> max_exponents{-999, -999};
  for (std::size_t k = 0; k < row.size(); ++k) {
    const double product = row[k] * column[k];
    if (!std::isfinite(product)) infinite += product;
    if (std::fabs(product) >= 0x1p128) overflowed += product * INFINITY;
    if (product == 0) continue;
    max_exponents[k % partition_count] =
        std::max(max_exponents[k % partition_count],
                 std::isfinite(product) ? get_exponent(operation.a, row[k]) + get_exponent(operation.b, column[k]) : 0);
  }
  if (infinite != 0 || overflowed != 0) return static_cast<float>(infinite + overflowed);

  std::array<double, 2> sums{};
  for (std::size_t k = 0; k < row.size(); ++k) {
    const int ulp_exponent = max_exponents[k % partition_count] - 24;
    sums[k % partition_count] += std::ldexp(std::trunc(std::ldexp(row[k] * column[k], -ulp_exponent)), ulp_exponent);
  }
  const int max_product_exponent = std::max(max_exponents[0], max_exponents[1]),
            c_exponent = get_exponent(matrix_type::f32, c);
  const int max_exponent = std::max(max_product_exponent, c_exponent);
  const double products =
      round_down(sums[0], max_product_exponent - 24) + round_down(sums[1], max_product_exponent - 24);
  const bool drops_c = partition_count == 2 && c_exponent < max_exponent - 25;
  const double total = round_down(products, max_exponent - 32) + (drops_c ? 0 : round_down(c, max_exponent - 24));
  const auto result = static_cast<float>(round_down(total, get_exponent(matrix_type::f32, total) - 31));
  return result == 0 ? 0 : result;  // Never -0
}

float saturate(float x) { return std::isnan(x) ? 0 : std::isinf(x) ? std::nextafter(x, 0.0F) : x; }

}  // namespace

unsigned get_bit_width(matrix_type type) {
  return std::array{64U, 32U, 32U, 16U, 16U, 8U, 8U, 8U, 32U}.at(static_cast<u8>(type));
}

matrix_operation::matrix_operation(const std::string& mnemonic, target t) : machine(t) {
  using enum matrix_type;
  size = static_cast<unsigned>(std::stoul(mnemonic.substr(11)));
  depth = static_cast<unsigned>(std::stoul(mnemonic.substr(mnemonic.find('x', mnemonic.find('x') + 1) + 1)));
  const auto has_suffix = [&](const char* suffix) { return matches(mnemonic, std::string(".*") + suffix); };
  b = has_suffix("f64")          ? f64
      : has_suffix("xf32")       ? xf32
      : has_suffix("f32")        ? f32
      : has_suffix("bf16(_1k)?") ? bf16
      : has_suffix("f16")        ? f16
      : has_suffix("i8")         ? matrix_type::i8
      : has_suffix("fp8")        ? fp8
                                 : bf8;
  a = has_suffix("fp8_.*") ? fp8 : has_suffix("bf8_.*") ? bf8 : b;
  sum = b == f64 ? f64 : b == matrix_type::i8 ? matrix_type::i32 : f32;

  // A lane holds the same number of inputs in every matrix shape of a type.
  const bool is_first_bf16 = b == bf16 && t < target::gfx942 && !has_suffix("_1k");
  const unsigned inputs_per_lane = b == f64 || b == f32 ? 1 : b == xf32 || is_first_bf16 ? 2 : 4;
  block_count = std::max(1U, wave_size * inputs_per_lane / (size * depth));
  group_size = t < target::gfx942 ? inputs_per_lane : std::min(depth, 128 / get_bit_width(b));
}

matrix_location matrix_operation::get_input_location(unsigned block, unsigned i, unsigned k) const {
  const unsigned inputs_per_lane = depth * size * block_count / wave_size;
  return {i + size * (block + block_count * (k / inputs_per_lane)), k % inputs_per_lane};
}

matrix_location matrix_operation::get_sum_location(unsigned block, unsigned i, unsigned j) const {
  if (sum == matrix_type::f64)
    return size == 4 ? matrix_location{16 * i + 4 * block + j, 0} : matrix_location{16 * (i % 4) + j, i / 4};
  if (size == 4) return {4 * block + j, i};
  if (size == 16) return {16 * (i / 4) + j, 4 * block + i % 4};
  return {32 * (i / 4 % 2) + j, 16 * block + 4 * (i / 8) + i % 4};
}

double matrix_operation::decode_input(matrix_type type, u64 bits, u32 mode) const {
  const auto decode_narrow = [&](const float_format& f) {
    return machine == target::gfx90a && f.get_exponent(bits) == 0 ? 0.0 : f.to_double(bits);
  };
  switch (type) {
  case matrix_type::f64: return std::bit_cast<double>(bits);
  case matrix_type::f32:
    return binary32.to_double(preserves_input_denormals(mode, 32) ? bits : binary32.flush_denormal(bits));
  case matrix_type::xf32: return binary32.to_double(bits >> 13 << 13);
  case matrix_type::f16: return decode_narrow(binary16);
  case matrix_type::bf16: return decode_narrow(bfloat16);
  case matrix_type::i8: return static_cast<i8>(bits);
  default: return decode_fp8(bits, type == matrix_type::fp8 ? 3 : 2);
  }
}

u64 matrix_operation::accumulate(numbers row, numbers column, u64 c, u32 mode) const {
  const bool saturates = machine == target::gfx942 && sum != matrix_type::f64 && (mode & fp16_overflow_mode) != 0;
  if (sum != matrix_type::f32) {
    double total = sum == matrix_type::f64 ? std::bit_cast<double>(c) : static_cast<i32>(c);
    for (unsigned k = 0; k < depth; ++k) {
      total = std::fma(row[k], column[k], total);
      if (saturates && (k + 1) % group_size == 0) total = std::clamp(total, -0x1p31, 0x1p31 - 1);
    }
    return sum == matrix_type::f64 ? std::bit_cast<u64>(total) : static_cast<u32>(static_cast<i64>(total));
  }
  const bool flushes = machine == target::gfx90a && a != matrix_type::f32;
  float total = flushes && binary32.get_exponent(c) == 0 ? 0 : std::bit_cast<float>(static_cast<u32>(c));
  for (unsigned k = 0; k < depth; k += a == matrix_type::f32 ? 1 : group_size) {
    if (a == matrix_type::f32) {
      total = std::fma(static_cast<float>(row[k]), static_cast<float>(column[k]), total);
    } else if (machine < target::gfx942) {
      total = flush_denormal(total + sum_pairwise(row.subspan(k, group_size), column.subspan(k, group_size), flushes),
                             flushes);
    } else {
      total = sum_fused(*this, row.subspan(k, group_size), column.subspan(k, group_size), total);
    }
    if (saturates) total = saturate(total);
  }
  return std::bit_cast<u32>(total);
}

}  // namespace wave64::test
