#include <algorithm>
#include <bit>

#include <wave64/tests/models/isa/values/midpoint_cases.h>
#include <wave64/tests/models/isa/values/samples.h>

namespace wave64::test {
namespace {

/// The number of significant bits that `format` has at `exponent`. It is 0 or less below the smallest denormal.
int get_precision(const float_format& format, int exponent) {
  return static_cast<int>(format.fraction_bits) + 1 + std::min(exponent + format.get_bias() - 1, 0);
}

/// The positive number whose leading bit has `exponent`. Bits of `significand` that do not fit are truncated.
i128 encode_number(const float_format& format, u64 significand, int exponent) {
  const u64 aligned = significand << std::countl_zero(significand) >> (64 - get_precision(format, exponent));
  return (i128{std::max(exponent + format.get_bias() - 1, 0)} << format.fraction_bits) + aligned;
}

/// The inverse of `odd` modulo 2^64. Each Newton iteration doubles the number of correct bits.
u64 invert_modulo_2_64(u64 odd) {
  u64 inverse = odd;
  for (int bit_count = 3; bit_count < 64; bit_count *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

// A midpoint is an odd integer with one bit more than the quotient. This solves
// midpoint * divisor = dividend * 2^shift + remainder for a remainder of +-1 or +-3.
operand_pair create_division(const float_format& format, int dividend_exponent, int divisor_exponent) {
  const int operand_bits = get_precision(format, std::min(dividend_exponent, divisor_exponent));
  const u64 leading_bit = u64{1} << (operand_bits - 1);
  for (int attempt = 0;; ++attempt) {
    const u64 choices = random_bits();
    const u64 divisor = leading_bit | (choices >> 8 & (leading_bit - 1)) | 1;
    const int remainder = static_cast<int>(choices & 6) - 3;
    const int is_below_one = static_cast<int>(choices & 1);  // The quotient of the two significands
    const int quotient_bits = std::max(get_precision(format, dividend_exponent - divisor_exponent - is_below_one), 0);
    const auto shift = static_cast<unsigned>(quotient_bits + is_below_one);
    const i128 midpoint = extract_field(i128{invert_modulo_2_64(divisor)} * remainder, 0, shift) | i128{1}
                                                                                                       << quotient_bits;
    const i128 product = midpoint * divisor - remainder;
    const auto dividend = static_cast<u64>(product >> shift);
    const bool is_solution = extract_field(product, 0, shift) == 0 && dividend >> (operand_bits - 1) == 1;
    // Operands or quotients with very few bits may have no solution.
    if (is_solution || attempt == 64) {
      return {encode_number(format, is_solution ? dividend : divisor, dividend_exponent) |
                  (choices >> 3 & 1) * format.get_sign_bit(),
              encode_number(format, divisor, divisor_exponent) | (choices >> 4 & 1) * format.get_sign_bit()};
    }
  }
}

// This solves midpoint^2 = radicand * 2^shift + remainder for a small remainder, which must be 1 modulo 8.
i128 create_radicand(const float_format& format, int exponent) {
  const unsigned precision = format.fraction_bits + 1;
  for (;;) {
    const int remainder = 8 * (static_cast<int>(random_below(256)) - 128) + 1;
    // A Hensel lift: each bit of the root corrects the next higher bit of the square.
    i128 root = 1;
    for (unsigned bit = 2; bit <= precision; ++bit) root |= extract_field(root * root - remainder, bit + 1, 1) << bit;
    const i128 midpoint = root >> precision != 0 ? root : (i128{2} << precision) - root;
    const i128 square = midpoint * midpoint - remainder;
    const bool has_odd_exponent = square >> (2 * precision + 1) != 0;
    if (has_odd_exponent == (exponent % 2 != 0))
      return encode_number(format, static_cast<u64>(square >> (precision + 2)), exponent);
  }
}

}  // namespace wave64::test
