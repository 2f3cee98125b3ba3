#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

double float_format::to_double(i128 x) const {
  const double fraction = static_cast<double>(static_cast<u64>(x & make_mask(fraction_bits)));
  const int shift = static_cast<int>(fraction_bits);
  const double absolute_value =
      is_nan(x)              ? NAN
      : is_infinite(x)       ? INFINITY
      : get_exponent(x) == 0 ? std::ldexp(fraction, 1 - get_bias() - shift)
                             : std::ldexp(fraction + std::ldexp(1.0, shift), get_exponent(x) - get_bias() - shift);
  return (x & get_sign_bit()) != 0 ? -absolute_value : absolute_value;
}

i128 float_format::round(mpfr_srcptr x, mpfr_rnd_t direction, int inexact) const {
  if (mpfr_nan_p(x)) return get_default_nan();
  const int shift = static_cast<int>(fraction_bits);
  // Rounding to odd at a greater precision avoids a double rounding error.
  const mpfr_number odd(0, mpfr_get_prec(x) + 2);
  mpfr_set(odd, x, MPFR_RNDN);
  if (inexact != 0) (inexact > 0 ? mpfr_nextbelow : mpfr_nextabove)(odd);

  const mpfr_number rounded(0, shift + 1);
  int ternary = mpfr_set(rounded, odd, direction);
  const mpfr_exp_t saved_emin = mpfr_get_emin(), saved_emax = mpfr_get_emax();
  mpfr_set_emin(2 - get_bias() - shift);
  mpfr_set_emax(get_bias() + 1);
  ternary = mpfr_check_range(rounded, ternary, direction);
  mpfr_subnormalize(rounded, ternary, direction);
  mpfr_set_emin(saved_emin);
  mpfr_set_emax(saved_emax);

  const double number = mpfr_get_d(rounded, MPFR_RNDN);
  const i128 sign_bit = std::signbit(number) ? get_sign_bit() : 0;
  if (std::isinf(number) || number == 0) return sign_bit | (number == 0 ? 0 : get_infinity());
  const int power = std::max(std::ilogb(number), 1 - get_bias());
  return sign_bit |
         ((i128{power + get_bias() - 1} << shift) + static_cast<u64>(std::ldexp(std::fabs(number), shift - power)));
}

i128 float_format::convert(const float_format& from, i128 x, mpfr_rnd_t direction) const {
  if (!from.is_nan(x)) return round(from.to_double(x), direction);
  const i128 payload = (x & make_mask(from.fraction_bits)) << fraction_bits >> from.fraction_bits;
  return ((x & from.get_sign_bit()) != 0 ? get_sign_bit() : 0) | get_infinity() | get_quiet_bit() | payload;
}

i128 float_format::propagate_nan(i128 result, std::initializer_list<i128> operands) const {
  for (const i128 operand : operands) {
    if (is_nan(operand)) return operand | get_quiet_bit();
  }
  return result;
}

i128 float_format::add(i128 a, i128 b, mpfr_rnd_t direction) const {
  const mpfr_number sum;
  const int inexact = mpfr_add(sum, mpfr_number(to_double(a)), mpfr_number(to_double(b)), direction);
  return propagate_nan(round(sum, direction, inexact), {a, b});
}

i128 float_format::multiply(i128 a, i128 b, mpfr_rnd_t direction) const {
  const mpfr_number product;
  const int inexact = mpfr_mul(product, mpfr_number(to_double(a)), mpfr_number(to_double(b)), direction);
  return propagate_nan(round(product, direction, inexact), {a, b});
}

i128 float_format::divide(i128 a, i128 b, mpfr_rnd_t direction) const {
  const mpfr_number quotient;
  const int inexact = mpfr_div(quotient, mpfr_number(to_double(a)), mpfr_number(to_double(b)), direction);
  return propagate_nan(round(quotient, direction, inexact), {a, b});
}

i128 float_format::fma(i128 a, i128 b, i128 c, mpfr_rnd_t direction, int scale) const {
  const mpfr_number sum;
  const int inexact =
      mpfr_fma(sum, mpfr_number(to_double(a)), mpfr_number(to_double(b)), mpfr_number(to_double(c)), direction);
  mpfr_mul_2si(sum, sum, scale, direction);
  return is_invalid_product(a, b) ? get_default_nan() : propagate_nan(round(sum, direction, inexact), {a, b, c});
}

double decode_fp8(i128 x, unsigned fraction_bits) {
  if (x == 0x80) return NAN;
  const int bias = 1 << (6 - fraction_bits);
  const auto exponent = static_cast<int>(extract_field(x, fraction_bits, 7 - fraction_bits));
  const auto significand =
      static_cast<int>(extract_field(x, 0, fraction_bits)) + (exponent != 0 ? 1 << fraction_bits : 0);
  return std::ldexp(x > 0x80 ? -significand : significand,
                    std::max(exponent, 1) - bias - static_cast<int>(fraction_bits));
}

mpfr_rnd_t get_rounding_mode(u32 mode, unsigned width) {
  return std::array{MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ}.at(mode >> (width == 32 ? 0 : 2) & 3);
}

}  // namespace wave64::test
