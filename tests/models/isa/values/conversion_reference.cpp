#include <algorithm>

#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {
namespace {

/// a * factor + offset, rounded to an integer and saturated. A NaN gives 0.
i128 to_integer(double a, mpfr_rnd_t direction, i128 min_value, i128 max_value, double factor = 1, double offset = 0) {
  if (std::isnan(a)) return 0;
  const mpfr_number y(a, 2200);
  mpfr_mul_d(y, y, factor, MPFR_RNDN);
  mpfr_add_d(y, y, offset, MPFR_RNDN);
  return std::clamp<i128>(mpfr_get_si(y, direction), min_value, max_value);
}

i128 truncate_to_integer(const lane_inputs& x) {
  const unsigned bits = x.width == 16 ? 16 : 32;
  const bool is_signed = x.mnemonic_contains("cvt_i");
  return to_integer(x.f.to_double(x.a), MPFR_RNDZ, is_signed ? ~make_mask(bits - 1) : 0,
                    make_mask(is_signed ? bits - 1 : bits));
}

/// CLRX: a NaN saturates by its sign.
i128 floor_to_integer(const lane_inputs& x) {
  const double a = x.f.to_double(x.a);
  return to_integer(std::isnan(a) ? std::copysign(INFINITY, a) : a, MPFR_RNDD, ~make_mask(31), make_mask(31), 1,
                    x.mnemonic_contains("rpi") ? 0.5 : 0);
}

i128 to_normalised(const lane_inputs& x, i128 a) {
  const int max_value = x.mnemonic_contains("_i16") ? 32767 : 65535;
  return to_integer(x.f.to_double(a), MPFR_RNDN, max_value == 32767 ? -max_value : 0, max_value, max_value);
}

i128 pack_pair(i128 low, i128 high, unsigned bits = 16) {
  return insert_field(extract_field(low, 0, bits), bits, bits, high);
}
i128 insert_byte(const lane_inputs& x) {
  return insert_field(x.c, (x.b & 3) * 8, 8, to_integer(x.f.to_double(x.a), x.rounding, 0, 255));
}
i128 from_integer(const lane_inputs& x, const float_format& to, i128 a) {
  return to.round(static_cast<double>(static_cast<i64>(a)), x.rounding);
}

i128 to_half_toward_zero(const lane_inputs& x, i128 a) {
  const i128 half = binary16.convert(binary32, a, MPFR_RNDZ);
  return preserves_output_denormals(x.mode, 16) ? half : binary16.flush_denormal(half);
}

i128 quiet_in_ieee_mode(const lane_inputs& x, i128 a) {
  return (x.mode & ieee_mode) != 0 ? binary16.propagate_nan(a, {a}) : a;
}

i128 widen_f16(const lane_inputs& x) {
  const bool stays_signalling = binary16.is_signalling(x.a) && (x.mode & ieee_mode) == 0;
  return binary32.convert(binary16, x.a) ^ (stays_signalling ? binary32.get_quiet_bit() : 0);
}

unsigned get_fp8_fraction_bits(const lane_inputs& x) { return x.mnemonic_contains("fp8") ? 3 : 2; }
i128 from_fp8(const lane_inputs& x, i128 a) { return binary32.round(decode_fp8(a & 0xff, get_fp8_fraction_bits(x))); }

/// Searches all fp8 codes. `noise`, in ULPs, is added before truncating; without it, ties round to even.
i128 to_fp8(const lane_inputs& x, i128 a, std::optional<double> noise = {}) {
  if (binary32.is_nan(a)) return 0x80;
  const double magnitude = std::fabs(binary32.to_double(a));
  const auto decode_code = [&](int code) { return decode_fp8(code, get_fp8_fraction_bits(x)); };
  int code = 0x7f;
  while (decode_code(code) > magnitude) --code;
  const double spacing =
      code == 0x7f ? decode_code(code) - decode_code(code - 1) : decode_code(code + 1) - decode_code(code);
  const double remainder = (magnitude - decode_code(code)) / spacing;
  if (noise ? remainder + *noise >= 1 : remainder > 0.5 || (remainder == 0.5 && code % 2 != 0)) ++code;
  if (code > 0x7f && (x.mode & fp16_overflow_mode) == 0) return 0x80;
  return code == 0 ? 0 : std::min(code, 0x7f) | (a >> 24 & 0x80);
}

i128 round_stochastically(const lane_inputs& x) {
  const unsigned dropped_bit_count = 23 - get_fp8_fraction_bits(x);
  const double noise =
      std::ldexp(static_cast<u32>(x.b >> (32 - dropped_bit_count)), -static_cast<int>(dropped_bit_count));
  return insert_field(x.old, (x.op_sel >> 2) * 8, 8, to_fp8(x, x.a, noise));
}

}  // namespace

std::vector<lane_reference> get_conversion_references() {
  return {
      {"v_cvt_[iu]32_f..", "u=T", truncate_to_integer},
      {"v_cvt_[iu]16_f16", "w=T", truncate_to_integer},
      {"v_cvt_(flr|rpi)_i32_f32", "i=f", floor_to_integer},
      {"v_cvt_f64_[iu]32", "d=T", COMPUTES(from_integer(x, binary64, a))},
      {"v_cvt_f32_[iu]32", "f=T", COMPUTES(from_integer(x, binary32, a))},
      {"v_cvt_f16_[iu]16", "h=T", COMPUTES(from_integer(x, binary16, a))},
      {"v_cvt_f32_ubyte.", "f=u",
       COMPUTES(from_integer(x, binary32, extract_field(a, 8 * (x.mnemonic->back() - '0'), 8)))},
      {"v_cvt_off_f32_i4", "f=u", COMPUTES(binary32.round(static_cast<int>(sign_extend(a, 4)) / 16.0))},
      {"v_cvt_f16_f32", "h=f", COMPUTES(binary16.convert(x.f, a, x.rounding))},
      {"v_cvt_f32_f16", "f=h", widen_f16},
      {"v_cvt_f32_f64", "f=d", COMPUTES(binary32.convert(x.f, a, x.rounding))},
      {"v_cvt_f64_f32", "d=f", COMPUTES(binary64.convert(x.f, a))},

      {"v_cvt_pkrtz_f16_f32", "H=ff", COMPUTES(pack_pair(to_half_toward_zero(x, a), to_half_toward_zero(x, b)))},
      {"v_pack_b32_f16", "u=hh", COMPUTES(pack_pair(quiet_in_ieee_mode(x, a), quiet_in_ieee_mode(x, b)))},
      {"v_cvt_pk_u8_f32", "u=fuu", insert_byte},
      {"v_cvt_pkaccum_u8_f32", "u=fuD", insert_byte},
      {"v_cvt_pk_u16_u32", "u=uu", COMPUTES(pack_pair(std::min<i128>(a, 65535), std::min<i128>(b, 65535)))},
      {"v_cvt_pk_i16_i32", "u=ii",
       COMPUTES(pack_pair(std::clamp<i128>(a, -32768, 32767), std::clamp<i128>(b, -32768, 32767)))},
      {"v_sat_pk_u8_i16", "w=u",
       COMPUTES(pack_pair(std::clamp<i128>(sign_extend(a, 16), 0, 255),
                          std::clamp<i128>(sign_extend(a >> 16, 16), 0, 255), 8))},
      {"v_cvt_pknorm_.16_f..", "u=TT", COMPUTES(pack_pair(to_normalised(x, a), to_normalised(x, b)))},
      {"v_cvt_norm_.16_f16", "w=h", COMPUTES(to_normalised(x, a))},

      {"v_cvt_f32_(fp|bf)8", "f=u", COMPUTES(from_fp8(x, a))},
      {"v_cvt_pk_f32_(fp|bf)8", "U=u", COMPUTES(pack_pair(from_fp8(x, a), from_fp8(x, a >> 8), 32))},
      {"v_cvt_pk_(fp|bf)8_f32", "w=ff", COMPUTES(pack_pair(to_fp8(x, a), to_fp8(x, b), 8)), preserves_half},
      {"v_cvt_sr_(fp|bf)8_f32", "u=fu", round_stochastically},
  };
}

}  // namespace wave64::test
