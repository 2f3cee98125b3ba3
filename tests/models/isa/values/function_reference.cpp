#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {
namespace {

using mpfr_function = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

i128 approximate(const lane_inputs& x, mpfr_function function) {
  const mpfr_number y(0, 96);
  const int inexact = function(y, mpfr_number(x.f.to_double(x.a)), MPFR_RNDN);
  if (mpfr_regular_p(y) && inexact != 0) {
    const mpfr_number error(x.error);
    mpfr_mul_2si(error, error, std::max<long>(mpfr_get_exp(y) - 1, 1 - x.f.get_bias()) - x.f.fraction_bits, MPFR_RNDN);
    mpfr_add(y, y, error, MPFR_RNDN);
  }
  // In f16 the pole at 0 counts as an overflow, which FP16_OVFL saturates.
  if (x.width == 16 && mpfr_inf_p(y) && x.f.is_zero(x.a)) mpfr_set_si_2exp(y, mpfr_sgn(y), 16, MPFR_RNDN);
  return x.f.propagate_nan(x.f.round(y, x.approximation_rounding), {x.a});
}

int reciprocal(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t direction) { return mpfr_ui_div(y, 1, x, direction); }

/// IEEE 754 gives -infinity for -0, and MPFR does not.
int rsqrt(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t direction) {
  return mpfr_zero_p(x) ? reciprocal(y, x, direction) : mpfr_rec_sqrt(y, x, direction);
}

int compute_sine(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t direction) {
  const int inexact = mpfr_sinu(y, x, 1, direction);
  if (mpfr_zero_p(y) && !mpfr_zero_p(x)) mpfr_set_zero(y, 1);  // As in the manual's example for the lowest number
  return inexact;
}

int compute_cosine(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t direction) { return mpfr_cosu(y, x, 1, direction); }

/// Before gfx9, the domain ends at 256 revolutions.
i128 compute_sin_cos(const lane_inputs& x) {
  const bool is_sine = x.mnemonic_contains("sin");
  const double magnitude = std::fabs(x.f.to_double(x.a));
  if (x.machine < target::gfx900 && x.width == 32 && magnitude > 256 && std::isfinite(magnitude))
    return x.f.round(is_sine ? 0.0 : 1.0);
  return approximate(x, is_sine ? compute_sine : compute_cosine);
}

/// The clamp forms replace an infinity by the largest number, and the legacy ones by zero.
i128 approximate_finite(const lane_inputs& x, mpfr_function function) {
  const i128 y = approximate(x, function);
  if (!x.f.is_infinite(y) || (x.mnemonic_contains("log") && y == x.f.get_infinity())) return y;
  return (y & x.f.get_sign_bit()) | (x.mnemonic_contains("clamp") ? x.f.get_max_finite() : 0);
}

i128 round_to_integral(const lane_inputs& x, mpfr_rnd_t direction) {
  const mpfr_number y;
  mpfr_rint(y, mpfr_number(x.f.to_double(x.a)), direction);
  return x.f.propagate_nan(x.f.round(y, MPFR_RNDN), {x.a});
}

i128 compute_fract(const lane_inputs& x) {
  const i128 fraction = x.f.add(x.a, round_to_integral(x, MPFR_RNDD) ^ x.f.get_sign_bit(), x.rounding);
  return fraction == x.f.round(1.0) ? fraction - 1 : x.f.is_zero(fraction) ? 0 : fraction;
}

i128 compute_frexp(const lane_inputs& x) {
  const double number = x.f.to_double(x.a);
  int exponent = 0;
  if (!std::isfinite(number)) return x.mnemonic_contains("mant") ? x.f.propagate_nan(x.a, {x.a}) : 0;
  const double significand = std::frexp(number, &exponent);
  return x.mnemonic_contains("mant") ? x.f.round(significand) : exponent;
}

i128 compute_ldexp(const lane_inputs& x) {
  const mpfr_number y(x.f.to_double(x.a));
  mpfr_mul_2si(y, y, static_cast<long>(std::max<i128>(std::min<i128>(x.b, 9999), -9999)), MPFR_RNDN);
  return x.f.propagate_nan(x.f.round(y, x.rounding), {x.a});
}

/// 53 bits from the first 1,201 of 2/pi.
i128 compute_trig_preop(const lane_inputs& x) {
  const mpfr_number bits(0, 1400);
  mpfr_const_pi(bits, MPFR_RNDN);
  mpfr_ui_div(bits, 2, bits, MPFR_RNDN);
  mpfr_prec_round(bits, 1201, MPFR_RNDZ);
  const int exponent = binary64.get_exponent(x.a);
  const long shift = static_cast<long>(x.b & 31) * 53 + std::max(exponent - 1077, 0);
  mpfr_mul_2si(bits, bits, shift, MPFR_RNDN);
  mpfr_frac(bits, bits, MPFR_RNDN);
  mpfr_mul_2si(bits, bits, 53, MPFR_RNDN);
  mpfr_trunc(bits, bits);
  mpfr_mul_2si(bits, bits, -53 - shift + (exponent >= 1968 ? 128 : 0), MPFR_RNDN);
  return binary64.round(bits, MPFR_RNDZ);
}

i128 compute_elementary(const lane_inputs& x) {
  const mpfr_function function = x.mnemonic_contains("exp")   ? mpfr_exp2
                                 : x.mnemonic_contains("log") ? mpfr_log2
                                 : x.mnemonic_contains("rcp") ? reciprocal
                                 : x.mnemonic_contains("rsq") ? rsqrt
                                                              : mpfr_sqrt;
  const bool stays_finite =
      x.mnemonic_contains("clamp") || (x.mnemonic_contains("legacy") && x.mnemonic_contains("v_r"));
  return stays_finite ? approximate_finite(x, function) : approximate(x, function);
}

}  // namespace

std::vector<lane_reference> get_function_references() {
  return {
      {"v_trunc_f..", "T=T", COMPUTES(round_to_integral(x, MPFR_RNDZ))},
      {"v_ceil_f..", "T=T", COMPUTES(round_to_integral(x, MPFR_RNDU))},
      {"v_floor_f..", "T=T", COMPUTES(round_to_integral(x, MPFR_RNDD))},
      {"v_rndne_f..", "T=T", COMPUTES(round_to_integral(x, MPFR_RNDN))},
      {"v_fract_f..", "T=T", compute_fract},
      {"v_frexp_mant_f..", "T=T", compute_frexp},
      {"v_frexp_exp_i32_f..", "i=T", compute_frexp},
      {"v_frexp_exp_i16_f16", "s=T", compute_frexp},
      {"v_ldexp_f16", "T=Ts", compute_ldexp},
      {"v_ldexp_f..", "T=Ti", compute_ldexp, ignores_ieee_mode},
      {"v_trig_preop_f64", "d=du", compute_trig_preop},
      {"v_(exp|log|rcp|rsq|sqrt)_f16", "T=T", compute_elementary, 0, 0.5},
      {"v_((exp|log)(_legacy)?|rcp(_iflag)?|rsq|sqrt)_f32", "T=T", compute_elementary,
       flushes_denormals | scales_in_every_denormal_mode, 1},
      {"v_(log|rcp|rsq)_(clamp|legacy)_f32", "T=T", compute_elementary, flushes_denormals, 1},
      // The manuals allow 2^29 ULPs here, and give no bound for sine and cosine.
      {"v_(rcp|rsq|sqrt)_(clamp_)?f64", "T=T", compute_elementary, 0, 2},
      {"v_(sin|cos)_f..", "T=T", compute_sin_cos, 0, 1},
  };
}

}  // namespace wave64::test
