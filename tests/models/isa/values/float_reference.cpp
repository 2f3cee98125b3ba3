#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {
namespace {

i128 subtract(const lane_inputs& x, i128 a, i128 b) {
  return x.f.propagate_nan(x.f.add(a, b ^ x.f.get_sign_bit(), x.rounding), {x.a, x.b});
}

i128 multiply_legacy(const lane_inputs& x) {
  return x.f.is_zero(x.a) || x.f.is_zero(x.b) ? 0 : x.f.multiply(x.a, x.b, x.rounding);
}

i128 multiply_then_add(const lane_inputs& x, const float_format& f, mpfr_rnd_t rounding) {
  if (f.is_invalid_product(x.a, x.b)) return f.get_default_nan();
  const i128 product = f.flush_denormal(f.multiply(f.flush_denormal(x.a), f.flush_denormal(x.b), rounding));
  return f.propagate_nan(f.flush_denormal(f.add(product, f.flush_denormal(x.c), rounding)), {x.a, x.b, x.c});
}

i128 legacy_mad(const lane_inputs& x) {
  if (x.f.is_zero(x.a) || x.f.is_zero(x.b)) return x.f.add(0, x.c, x.rounding);
  return multiply_then_add(x, x.f, x.rounding);
}

/// Mixed precision computes in f32, and may then convert.
i128 mad_mixed(const lane_inputs& x) {
  const mpfr_rnd_t rounding = get_rounding_mode(x.mode, 32);
  const i128 sum =
      x.mnemonic_contains("mad") ? multiply_then_add(x, binary32, rounding) : binary32.fma(x.a, x.b, x.c, rounding);
  return x.width == 16 ? binary16.convert(binary32, sum, x.rounding) : sum;
}

/// The manual's pseudo-code, with the products and sums in f32. A gfx90a card flushes denormal factors.
i128 dot_f16(const lane_inputs& x) {
  const auto get_factor = [&](i128 pair, unsigned first_bit) {
    const i128 element = extract_field(pair, first_bit, 16);
    return binary32.convert(binary16, x.machine == target::gfx90a ? binary16.flush_denormal(element) : element);
  };
  i128 sum = binary32.flush_denormal(x.c);
  for (const unsigned bit_offset : {0U, 16U}) {
    sum =
        binary32.flush_denormal(binary32.fma(get_factor(x.a, bit_offset), get_factor(x.b, bit_offset), sum, MPFR_RNDN));
  }
  return binary32.is_nan(sum) ? binary32.propagate_nan(binary32.get_default_nan(), {x.c}) : sum;
}

i128 select_min_max(const lane_inputs& x, i128 a, i128 b, bool is_max) {
  const bool ieee = (x.mode & ieee_mode) != 0;
  if (ieee && x.f.is_signalling(a)) return a | x.f.get_quiet_bit();
  if (ieee && x.f.is_signalling(b)) return b | x.f.get_quiet_bit();
  if (x.f.is_nan(a)) return b;
  if (x.f.is_nan(b)) return a;
  if (x.f.is_zero(a) && x.f.is_zero(b)) return is_max ? a & b : a | b;
  return (x.f.to_double(a) > x.f.to_double(b)) == is_max ? a : b;
}

i128 select_min_max3(const lane_inputs& x, bool is_max) {
  return select_min_max(x, select_min_max(x, x.a, x.b, is_max), x.c, is_max);
}

i128 select_float_median(const lane_inputs& x) {
  if (x.f.is_nan(x.a) || x.f.is_nan(x.b) || x.f.is_nan(x.c)) return select_min_max3(x, false);
  const i128 max_value = select_min_max3(x, true);
  return max_value == x.a   ? select_min_max(x, x.b, x.c, true)
         : max_value == x.b ? select_min_max(x, x.a, x.c, true)
                            : select_min_max(x, x.a, x.b, true);
}

i128 compare_floats(const lane_inputs& x) {
  const std::size_t start = x.mnemonic->find('_', 2) + 1;
  std::string predicate = x.mnemonic->substr(start, x.mnemonic->size() - 4 - start);
  const bool negated = predicate[0] == 'n';
  if (negated) predicate.erase(0, 1);
  const double a = x.f.to_double(x.a), b = x.f.to_double(x.b);
  const bool is_true =
      predicate == "tru" || (a < b    ? predicate[0] == 'l' || predicate == "o"
                             : a == b ? predicate == "eq" || predicate == "le" || predicate == "ge" || predicate == "o"
                             : a > b  ? predicate[0] == 'g' || predicate == "lg" || predicate == "o"
                                      : predicate == "u");
  return is_true != negated;
}

i128 classify_float(const float_format& f, i128 x) {
  if (f.is_nan(x)) return f.is_signalling(x) ? 0 : 1;
  const int magnitude_class = f.is_zero(x) ? 0 : f.is_denormal(x) ? 1 : f.is_infinite(x) ? 3 : 2;
  return (x & f.get_sign_bit()) != 0 ? 5 - magnitude_class : 6 + magnitude_class;
}

/// The face order is +x, -x, +y, -y, +z, -z.
i128 compute_cube(const lane_inputs& x) {
  const double a = x.f.to_double(x.a), b = x.f.to_double(x.b), c = x.f.to_double(x.c);
  const std::size_t face = std::fabs(c) >= std::fabs(a) && std::fabs(c) >= std::fabs(b) ? (c < 0 ? 5 : 4)
                           : std::fabs(b) >= std::fabs(a)                               ? (b < 0 ? 3 : 2)
                                                                                        : (a < 0 ? 1 : 0);
  const i128 sign_bit = x.f.get_sign_bit();
  if (x.mnemonic_contains("id")) return x.f.round(static_cast<double>(face));
  if (x.mnemonic_contains("ma"))
    return x.f.multiply(std::array{x.a, x.b, x.c}.at(face / 2), x.f.round(2.0), x.rounding);
  if (x.mnemonic_contains("sc")) return std::array{x.c ^ sign_bit, x.c, x.a, x.a, x.a, x.a ^ sign_bit}.at(face);
  return face == 2 ? x.c : face == 3 ? x.c ^ sign_bit : x.b ^ sign_bit;
}

/// The manual's cases, with the conditions on exponent fields that were measured on hardware.
i128 compute_div_scale(const lane_inputs& x) {
  const float_format& f = x.f;
  const int scale_exponent = f.width == 32 ? 64 : 128, gap_limit = f.width == 32 ? 96 : 768;
  const int gap = f.get_exponent(x.c) - f.get_exponent(x.b);
  const i128 flag = i128{std::abs(gap) >= gap_limit} << f.width;
  const auto scale_if = [&](bool applies, int exponent) {
    const mpfr_number product(f.to_double(x.a));
    mpfr_mul_2si(product, product, exponent, MPFR_RNDN);
    return f.propagate_nan(applies ? f.round(product, x.rounding) : x.a, {x.a}) | flag;
  };
  const bool is_divisor = x.a == x.b;
  if (f.is_zero(x.b) || f.is_zero(x.c)) return f.get_default_nan() | flag;
  if (gap >= gap_limit) return scale_if(is_divisor, scale_exponent);
  if (f.is_denormal(x.b)) return scale_if(true, scale_exponent);
  if (f.get_exponent(x.b) >= (f.width == 32 ? 253 : 2045))
    return scale_if(is_divisor || gap > -gap_limit, -scale_exponent);
  if (gap <= -gap_limit) return scale_if(!is_divisor, scale_exponent);
  return scale_if(f.get_exponent(x.c) <= (f.width == 32 ? 24 : 53), scale_exponent);
}

/// Inverts the scaling of `v_div_scale`. The manual gives only the upward scale, with half the exponent.
i128 compute_div_fmas(const lane_inputs& x) {
  const int scale_exponent = x.width == 32 ? 64 : 128;
  return x.f.fma(x.a, x.b, x.c, x.rounding,
                 !x.vcc                                   ? 0
                 : x.f.get_exponent(x.c) > x.f.get_bias() ? scale_exponent
                                                          : -scale_exponent);
}

/// MODE's denormal field applies to the divisor, the dividend and an underflow, but not to the quotient.
i128 compute_div_fixup(const lane_inputs& x) {
  const float_format& f = x.f;
  const bool keeps_inputs = preserves_input_denormals(x.mode, f.width);
  const i128 divisor = keeps_inputs ? x.b : f.flush_denormal(x.b),
             dividend = keeps_inputs ? x.c : f.flush_denormal(x.c);
  const i128 sign = (divisor ^ dividend) & f.get_sign_bit();
  if (f.is_nan(divisor) || f.is_nan(dividend)) return f.propagate_nan(0, {dividend, divisor});
  if (f.is_zero(divisor) || f.is_zero(dividend) || f.is_infinite(divisor) || f.is_infinite(dividend))
    return f.divide(dividend, divisor, x.rounding);
  if (f.width > 16 && f.get_exponent(dividend) - f.get_exponent(divisor) < (f.width == 32 ? -150 : -1075))
    return preserves_output_denormals(x.mode, f.width) ? f.multiply(sign | 1, 1, x.rounding) : sign;
  // The manual tests the divisor's exponent, which cannot be all ones here. The quotient's is intended.
  if (f.get_magnitude(x.a) >= f.get_infinity())
    return f.multiply(sign | f.get_max_finite(), f.get_max_finite(), x.rounding);
  return sign | f.get_magnitude(x.a);
}

}  // namespace

std::vector<lane_reference> get_float_references() {
  constexpr auto fused = COMPUTES(x.f.fma(a, b, c, x.rounding));
  constexpr auto mad = COMPUTES(multiply_then_add(x, x.f, x.rounding));
  constexpr unsigned select_traits = preserves_denormals_before_gfx9 | ignores_ieee_mode;
  constexpr unsigned fixup_traits = preserves_denormals | ignores_ieee_mode;
  return {
      {"v_(pk_)?add_f..", "T=TT", COMPUTES(x.f.add(a, b, x.rounding))},
      {"v_sub_f..", "T=TT", COMPUTES(subtract(x, a, b))},
      {"v_subrev_f..", "T=TT", COMPUTES(subtract(x, b, a))},
      {"v_(pk_)?mul_f..", "T=TT", COMPUTES(x.f.multiply(a, b, x.rounding))},
      {"v_mul_legacy_f32", "T=TT", multiply_legacy},
      {"v_mullit_f32", "T=TTT",
       COMPUTES(x.f.to_double(c) > 0 ? multiply_legacy(x) : x.f.get_sign_bit() | x.f.get_max_finite())},

      {"v_fma_f..", "T=TTT", fused, preserves_half},
      {"v_(pk_fma|fma_legacy)_f..", "T=TTT", fused},
      {"v_(pk_)?fmac_f..", "T=TTD", fused},
      {"v_fmamk_f32", "T=TKT", fused},
      {"v_fmaak_f32", "T=TTK", fused},
      {"v_mad_f..", "T=TTT", mad, flushes_denormals | preserves_half},
      {"v_mad_legacy_f16", "T=TTT", mad, flushes_denormals},
      {"v_mac_f..", "T=TTD", mad, flushes_denormals | preserves_half},
      {"v_madmk_f..", "T=TKT", mad, flushes_denormals | preserves_half},
      {"v_madak_f..", "T=TTK", mad, flushes_denormals | preserves_half},
      {"v_mad_legacy_f32", "T=TTT", legacy_mad, flushes_denormals},
      {"v_mac_legacy_f32", "T=TTD", legacy_mad, flushes_denormals},
      {"v_mad_mix.*", "T=fff", mad_mixed, preserves_half | ignores_ieee_mode | flushes_denormals},
      {"v_fma_mix.*", "T=fff", mad_mixed, preserves_half | ignores_ieee_mode},
      {"v_dot2_f32_f16", "f=HHf", dot_f16, flushes_denormals},
      {"v_dot2c_f32_f16", "f=HHD", dot_f16, flushes_denormals},

      {"v_(pk_)?(min|max)_f..", "T=TT", COMPUTES(select_min_max(x, a, b, x.mnemonic_contains("max"))), select_traits},
      {"v_(min|max)3_f..", "T=TTT", COMPUTES(select_min_max3(x, x.mnemonic_contains("max"))),
       select_traits | preserves_half},
      {"v_med3_f..", "T=TTT", select_float_median, select_traits | preserves_half},
      // LLVM's FMIN_LEGACY and FMAX_LEGACY.
      {"v_min_legacy_f32", "T=TT", COMPUTES(x.f.to_double(a) < x.f.to_double(b) ? a : b), select_traits},
      {"v_max_legacy_f32", "T=TT", COMPUTES(x.f.to_double(a) >= x.f.to_double(b) ? a : b), select_traits},
      {"v_cmpx?_class_f..", "c=Tu", COMPUTES(extract_field(b, classify_float(x.f, a), 1)), preserves_denormals},
      {"v_cmps?x?_[a-z]+_f..", "c=TT", compare_floats},
      {"v_cubema_f32", "T=TTT", compute_cube},
      {"v_cube.._f32", "T=TTT", compute_cube, ignores_ieee_mode},

      {"v_div_scale_f..", "Tc=TTT", compute_div_scale},
      {"v_div_fmas_f..", "T=TTT", compute_div_fmas, accepts_input_denormals},
      {"v_div_fixup_f..", "T=TTT", compute_div_fixup, fixup_traits | preserves_half},
      {"v_div_fixup_legacy_f16", "T=TTT", compute_div_fixup, fixup_traits},
  };
}

}  // namespace wave64::test
