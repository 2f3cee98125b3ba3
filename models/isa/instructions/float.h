// Vector floating-point arithmetic.
#pragma once

#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/division.h>
#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/arithmetic/min_max.h>
#include <wave64/models/isa/arithmetic/multiply_add.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

template <class F>
constexpr auto float_add = [](F a, F b) { return round_to<F>(to_compute_type(a) + to_compute_type(b)); };
template <class F>
constexpr auto float_sub = [](F a, F b) { return round_to<F>(to_compute_type(a) - to_compute_type(b)); };
template <class F>
constexpr auto float_subrev = [](F a, F b) { return float_sub<F>(b, a); };
template <class F>
constexpr auto float_mul = [](F a, F b) { return round_to<F>(to_compute_type(a) * to_compute_type(b)); };

/// Selects the value for the axis on which (x, y, z) is longest.
inline f32 select_by_major_axis(f32 x, f32 y, f32 z, f32 for_x, f32 for_y, f32 for_z) {
  return (std::abs(z) >= std::abs(x)) & (std::abs(z) >= std::abs(y)) ? for_z
         : std::abs(y) >= std::abs(x)                                ? for_y
                                                                     : for_x;
}

constexpr u64 mad_traits = ignores_denormal_mode;
constexpr u64 dot_traits = sums_products | ignores_denormal_mode | ignores_rounding_mode;
constexpr u64 literal_form = no_vop3 | no_sdwa | no_dpp;

template <class Builder>
void add_add_and_mul_instructions(Builder t) {
  t.vop2("v_add_f32", {3, 1}, common{float_add<f32>});
  t.vop2("v_sub_f32", {4, 2}, common{float_sub<f32>});
  t.vop2("v_subrev_f32", {5, 3}, common{float_subrev<f32>});
  t.vop2("v_mul_f32", {8, 5}, common{float_mul<f32>});
  t.vop2("v_add_f16", gfx8(31), float_add<half>);
  t.vop2("v_sub_f16", gfx8(32), float_sub<half>);
  t.vop2("v_subrev_f16", gfx8(33), float_subrev<half>);
  t.vop2("v_mul_f16", gfx8(34), float_mul<half>);
  t.vop3("v_add_f64", {356, 640}, float_add<f64>);
  t.vop3("v_mul_f64", {357, 641}, float_mul<f64>);
  t.vop3p("v_pk_add_f16", gfx9(15), float_add<half>).with_traits(packed);
  t.vop3p("v_pk_mul_f16", gfx9(16), float_mul<half>).with_traits(packed);
  t.vop3p("v_pk_mul_f32", gfx90a(49), common{float_mul<f32>}).with_traits(packed);
  t.vop3p("v_pk_add_f32", gfx90a(50), common{float_add<f32>}).with_traits(packed);

  t.vop2("v_mul_legacy_f32", opcodes{7, 4}.without(feature::gfx90a_instructions), legacy_mul);
  t.vop3("v_mul_legacy_f32", gfx90a(673), legacy_mul);
  t.vop3("v_mullit_f32", gfx7_only(336),
         [](f32 a, f32 b, f32 c) { return c > 0 ? legacy_mul(a, b) : -std::numeric_limits<f32>::max(); });
}

template <class Builder>
void add_multiply_add_instructions(Builder t) {
  constexpr feature mad_f32 = feature::mad_f32_instructions;
  t.vop3("v_fma_f32", {331, 459}, common{float_fma<f32>});
  t.vop2("v_fmac_f32", with_feature(feature::gfx906_instructions, 59), common{float_fma<f32>})
      .with_traits(accumulates | no_sdwa);
  t.vop2("v_fmamk_f32", gfx940(23), common{float_fma<f32>}).with_traits(literal_second | literal_form);
  t.vop2("v_fmaak_f32", gfx940(24), common{float_fma<f32>}).with_traits(literal_third | literal_form);
  t.vop3p("v_pk_fma_f32", gfx90a(48), common{float_fma<f32>}).with_traits(packed);
  t.vop3("v_fma_f64", {332, 460}, float_fma<f64>).with_traits(f64_multiply_add);
  t.vop2("v_fmac_f64", gfx90a(4), float_fma<f64>).with_traits(f64_multiply_add | accumulates | no_sdwa);
  t.vop3("v_fma_f16", gfx8_only(494), half_fma);
  t.vop3("v_fma_legacy_f16", gfx9(494), half_fma).with_traits(has_op_sel);
  t.vop3_op_sel("v_fma_f16", 518, half_fma);
  t.vop3p("v_pk_fma_f16", gfx9(14), half_fma).with_traits(packed);
  t.vop2("v_pk_fmac_f16", with_feature(feature::gfx908_instructions, 60), half_fma)
      .with_traits(packed | accumulates | no_vop3 | no_sdwa | no_dpp);

  t.vop3("v_mad_f32", opcodes{321, 449}.with(mad_f32), float_mad).with_traits(mad_traits);
  t.vop2("v_mac_f32", opcodes{31, 22}.with(mad_f32), float_mad).with_traits(mad_traits | accumulates);
  t.vop2("v_madmk_f32", opcodes{32, 23}.with(mad_f32), float_mad)
      .with_traits(mad_traits | literal_second | literal_form);
  t.vop2("v_madak_f32", opcodes{33, 24}.with(mad_f32), float_mad)
      .with_traits(mad_traits | literal_third | literal_form);
  t.vop3("v_mad_legacy_f32", opcodes{320, 448}.with(mad_f32), legacy_mad).with_traits(mad_traits);
  t.vop2("v_mac_legacy_f32", gfx7_only(6), legacy_mad).with_traits(mad_traits | accumulates);
  t.vop3("v_mad_f16", gfx8_only(490), half_mad).with_traits(mad_traits);
  t.vop3("v_mad_legacy_f16", gfx9(490), half_mad).with_traits(mad_traits | has_op_sel);
  t.vop3_op_sel("v_mad_f16", 515, half_mad).with_traits(mad_traits);
  t.vop2("v_mac_f16", gfx8(35), half_mad).with_traits(mad_traits | preserves_other_half | accumulates);
  t.vop2("v_madmk_f16", gfx8(36), half_mad)
      .with_traits(mad_traits | preserves_other_half | literal_second | literal_form);
  t.vop2("v_madak_f16", gfx8(37), half_mad)
      .with_traits(mad_traits | preserves_other_half | literal_third | literal_form);
}

template <class Builder>
void add_float_dot_instructions(Builder t) {
  const auto add_forms = [&](feature_set required, feature_set excluded_features,
                             typename Builder::function op_function) {
    t.vop3p("v_dot2_f32_f16", opcodes{35, 35, required + feature::dot_instructions, excluded_features}, op_function)
        .with_traits(dot_traits);
    t.vop2("v_dot2c_f32_f16", opcodes{55, 55, required + feature::gfx908_instructions, excluded_features}, op_function)
        .with_traits(dot_traits | accumulates | no_sdwa);
  };
  add_forms({}, feature::dot_denormal_flush, float_dot<false>);
  add_forms(feature::dot_denormal_flush, {}, float_dot<true>);
}

template <class Builder>
void add_min_max_instructions(Builder t) {
  constexpr u64 select_traits = selects_min_max | ignores_rounding_mode;
  t.vop2("v_min_f32", {15, 10}, float_min_max<f32, false>).with_traits(select_traits);
  t.vop2("v_max_f32", {16, 11}, float_min_max<f32, true>).with_traits(select_traits);
  t.vop2("v_max_f16", gfx8(45), float_min_max<f16, true>).with_traits(select_traits);
  t.vop2("v_min_f16", gfx8(46), float_min_max<f16, false>).with_traits(select_traits);
  t.vop3("v_min_f64", {358, 642}, float_min_max<f64, false>).with_traits(select_traits);
  t.vop3("v_max_f64", {359, 643}, float_min_max<f64, true>).with_traits(select_traits);
  t.vop3p("v_pk_min_f16", gfx9(17), float_min_max<f16, false>).with_traits(select_traits | packed);
  t.vop3p("v_pk_max_f16", gfx9(18), float_min_max<f16, true>).with_traits(select_traits | packed);
  t.vop3("v_min3_f32", {337, 464}, float_min_max3<f32, false>).with_traits(select_traits);
  t.vop3("v_max3_f32", {340, 467}, float_min_max3<f32, true>).with_traits(select_traits);
  t.vop3("v_med3_f32", {343, 470}, float_median<f32>).with_traits(select_traits);
  t.vop3_op_sel("v_min3_f16", 500, float_min_max3<f16, false>).with_traits(select_traits);
  t.vop3_op_sel("v_max3_f16", 503, float_min_max3<f16, true>).with_traits(select_traits);
  t.vop3_op_sel("v_med3_f16", 506, float_median<f16>).with_traits(select_traits);
  t.vop2("v_min_legacy_f32", gfx7_only(13), [](f32 a, f32 b) {
     return raw_float{a < b ? a : b};
   }).with_traits(select_traits);
  t.vop2("v_max_legacy_f32", gfx7_only(14), [](f32 a, f32 b) {
     return raw_float{a >= b ? a : b};
   }).with_traits(select_traits);
}

template <class Builder>
void add_cube_instructions(Builder t) {
  t.vop3("v_cubeid_f32", {324, 452}, [](f32 x, f32 y, f32 z) {
    return raw_float{select_by_major_axis(x, y, z, x < 0 ? 1 : 0, y < 0 ? 3 : 2, z < 0 ? 5 : 4)};
  });
  t.vop3("v_cubesc_f32", {325, 453}, [](f32 x, f32 y, f32 z) {
    return raw_float{select_by_major_axis(x, y, z, x < 0 ? z : -z, x, z < 0 ? -x : x)};
  });
  t.vop3("v_cubetc_f32", {326, 454},
         [](f32 x, f32 y, f32 z) { return raw_float{select_by_major_axis(x, y, z, -y, y < 0 ? -z : z, -y)}; });
  t.vop3("v_cubema_f32", {327, 455}, [](f32 x, f32 y, f32 z) { return 2 * select_by_major_axis(x, y, z, x, y, z); });
}

template <class F, class Builder>
void add_division_instructions(Builder t, const std::string& type, int opcode_offset) {
  using dwords = dwords_of<F>;
  using high = high_layout<F>;
  constexpr auto scale = with_fast_path(
      [](F x, F divisor, F dividend, wave_mode mode) { return scale_for_division(x, divisor, dividend, mode); },
      [](dwords x, dwords divisor, dwords dividend) { return has_extreme_exponent<F>(x, divisor, dividend); },
      [](dwords x, dwords /*divisor*/, dwords /*dividend*/) { return never_flagged<dwords>{x, {}}; });
  constexpr auto fmas = with_fast_path(
      [](F a, F b, F c, bool is_scaled) { return is_scaled ? compute_scaled_fma(a, b, c) : std::fma(a, b, c); },
      [](F a, F b, F c, bool is_scaled) -> bool { return is_scaled & needs_exact_scale_down(std::fma(a, b, c)); },
      [](F a, F b, F c, bool is_scaled) { return std::fma(a, b, c) * (is_scaled ? get_post_fma_scale(c) : 1); });
  constexpr auto fixup = with_fast_path(
      fix_quotient<F>,
      [](dwords quotient, dwords divisor, dwords dividend) -> bool {
        return has_extreme_exponent<F>(divisor, dividend) |
               ((get_high_dword(quotient) & high::infinity) == high::infinity);
      },
      [](dwords quotient, dwords divisor, dwords dividend) {
        const u32 sign = (get_high_dword(divisor) ^ get_high_dword(dividend)) & high::sign;
        return with_high_dword(quotient, sign | (get_high_dword(quotient) & high::magnitude));
      });
  t.vop3("v_div_scale_" + type, {365 + opcode_offset, 480 + opcode_offset}, scale);
  t.vop3("v_div_fmas_" + type, {367 + opcode_offset, 482 + opcode_offset}, fmas)
      .with_traits(reads_vcc | ignores_input_denormal_mode)
      .with_operation(operation_kind::division_fma);
  t.vop3("v_div_fixup_" + type, {351 + opcode_offset, 478 + opcode_offset}, fixup).with_traits(ignores_denormal_mode);
}

constexpr auto fix_f16_quotient = with_fast_path(
    fix_quotient<f16>,
    [](f16 quotient, f16 divisor, f16 dividend) -> bool {
      using bits = layout<f16>;
      return (minimum<u32>(get_magnitude(divisor), get_magnitude(dividend)) < bits::min_normal) |
             (maximum3<u32>(get_magnitude(quotient), get_magnitude(divisor), get_magnitude(dividend)) >=
              bits::infinity);
    },
    [](f16 quotient, f16 divisor, f16 dividend) {
      return raw_float{with_sign(get_sign(divisor) ^ get_sign(dividend), quotient)};
    });

template <class Builder>
void add_float_instructions(Builder t) {
  add_add_and_mul_instructions(t);
  add_multiply_add_instructions(t);
  add_float_dot_instructions(t);
  add_min_max_instructions(t);
  add_cube_instructions(t);
  add_division_instructions<f32>(t, "f32", 0);
  add_division_instructions<f64>(t, "f64", 1);
  t.vop3("v_div_fixup_f16", gfx8_only(495), fix_f16_quotient).with_traits(ignores_denormal_mode);
  t.vop3("v_div_fixup_legacy_f16", gfx9(495), fix_f16_quotient).with_traits(ignores_denormal_mode | has_op_sel);
  t.vop3_op_sel("v_div_fixup_f16", 519, fix_f16_quotient).with_traits(ignores_denormal_mode);
}

}  // namespace
}  // namespace wave64::isa
