// Operands whose quotient or square root is extremely close to the midpoint of two floating-point numbers. Random
// operands almost never are, and only these expose an intermediate result that lost its last bit.
#pragma once

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

using operand_pair = std::array<i128, 2>;

// An exponent is that of the leading bit, so it is below `1 - format.get_bias()` for a denormal.

/// A dividend and a divisor with random signs. A denormal quotient is near the midpoint of two denormals.
operand_pair create_division(const float_format& format, int dividend_exponent, int divisor_exponent);

/// A positive number. A denormal has too few bits to come as close to a midpoint as a normal number.
i128 create_radicand(const float_format& format, int exponent);

}  // namespace wave64::test
