// Floating-point formats as bit patterns, and correctly rounded arithmetic on them by MPFR.
#pragma once

#include <cmath>
#include <mpfr.h>
#include <optional>

#include <wave64/tests/models/isa/values/test_state.h>

namespace wave64::test {

/// An MPFR number that holds any result here exactly, or to far more bits than a format has.
class mpfr_number {
public:
  explicit mpfr_number(double value = 0, mpfr_prec_t precision = 64) {
    mpfr_init2(number_, precision);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  mpfr_number(const mpfr_number&) = delete;
  mpfr_number& operator=(const mpfr_number&) = delete;
  ~mpfr_number() { mpfr_clear(number_); }
  operator mpfr_ptr() const { return number_; }  // NOLINT(google-explicit-constructor)
  mpfr_ptr operator->() const { return number_; }

private:
  mutable mpfr_t number_;
};

struct float_format {
  unsigned width;
  unsigned fraction_bits;

  int get_bias() const { return (1 << (width - fraction_bits - 2)) - 1; }
  i128 get_sign_bit() const { return i128{1} << (width - 1); }
  i128 get_infinity() const { return (get_sign_bit() - 1) & ~make_mask(fraction_bits); }
  i128 get_max_finite() const { return get_infinity() - 1; }
  i128 get_quiet_bit() const { return i128{1} << (fraction_bits - 1); }
  /// The result of an invalid operation.
  i128 get_default_nan() const { return get_sign_bit() | get_infinity() | get_quiet_bit(); }

  i128 get_magnitude(i128 x) const { return x & (get_sign_bit() - 1); }
  int get_exponent(i128 x) const { return static_cast<int>(get_magnitude(x) >> fraction_bits); }
  bool is_nan(i128 x) const { return get_magnitude(x) > get_infinity(); }
  bool is_signalling(i128 x) const { return is_nan(x) && (x & get_quiet_bit()) == 0; }
  bool is_infinite(i128 x) const { return get_magnitude(x) == get_infinity(); }
  bool is_zero(i128 x) const { return get_magnitude(x) == 0; }
  bool is_denormal(i128 x) const { return get_exponent(x) == 0 && !is_zero(x); }
  bool is_invalid_product(i128 a, i128 b) const {
    return (is_zero(a) && is_infinite(b)) || (is_infinite(a) && is_zero(b));
  }
  i128 flush_denormal(i128 x) const { return get_exponent(x) == 0 ? x & get_sign_bit() : x; }

  double to_double(i128 x) const;
  /// The bits of `x`, rounded. If `x` is itself a rounded result, `inexact` is MPFR's ternary value for it.
  i128 round(mpfr_srcptr x, mpfr_rnd_t direction, int inexact = 0) const;
  i128 round(double x, mpfr_rnd_t direction = MPFR_RNDN) const { return round(mpfr_number(x), direction); }
  /// Converts from another format. A NaN keeps its sign and the top of its payload, and becomes quiet.
  i128 convert(const float_format& from, i128 x, mpfr_rnd_t direction = MPFR_RNDN) const;

  // A NaN result is the first NaN operand, quieted, or else the default NaN.
  i128 propagate_nan(i128 result, std::initializer_list<i128> operands) const;
  i128 add(i128 a, i128 b, mpfr_rnd_t direction) const;
  i128 multiply(i128 a, i128 b, mpfr_rnd_t direction) const;
  i128 divide(i128 a, i128 b, mpfr_rnd_t direction) const;
  /// (a * b + c) * 2^scale, rounded once. An invalid product gives the default NaN even if `c` is a NaN.
  i128 fma(i128 a, i128 b, i128 c, mpfr_rnd_t direction, int scale = 0) const;
};

inline constexpr float_format binary16{16, 10}, binary32{32, 23}, binary64{64, 52}, bfloat16{16, 7};
constexpr const float_format& get_binary_format(unsigned width) {
  return width == 16 ? binary16 : width == 32 ? binary32 : binary64;
}

/// gfx942's 8-bit formats have no infinity and no -0, and 0x80 is their NaN. fp8 has 3 fraction bits and bf8 has 2.
double decode_fp8(i128 x, unsigned fraction_bits);

/// The fields of MODE that apply to values of `width` bits.
mpfr_rnd_t get_rounding_mode(u32 mode, unsigned width);
inline bool preserves_input_denormals(u32 mode, unsigned width) {
  return extract_field(mode, width == 32 ? 4 : 6, 1) != 0;
}
inline bool preserves_output_denormals(u32 mode, unsigned width) {
  return extract_field(mode, width == 32 ? 5 : 7, 1) != 0;
}
inline constexpr u32 dx10_clamp_mode = 1U << 8, ieee_mode = 1U << 9, fp16_overflow_mode = 1U << 23;

}  // namespace wave64::test
