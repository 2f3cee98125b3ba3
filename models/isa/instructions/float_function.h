// Vector floating-point functions of one argument, and scaling by powers of two.
#pragma once

#include <wave64/models/isa/arithmetic/elementary.h>
#include <wave64/models/isa/arithmetic/fast_path.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

/// Applies `Function` in the type in which an `F` is computed.
template <class F, auto Function>
constexpr auto unary_semantics = [](F x) { return round_to<F>(Function(to_compute_type(x))); };

/// The f32 transcendentals flush denormals regardless of MODE. `compute_exp2` and `compute_log2` do so by themselves.
template <auto Function>
constexpr auto with_io_flush = [](f32 x) { return flush_denormal(static_cast<f32>(Function(flush_denormal(x)))); };
/// For a function whose results are never denormal.
template <auto Function>
constexpr auto with_input_flush = [](f32 x) { return Function(flush_denormal(x)); };

constexpr auto reciprocal = [](auto x) { return 1 / x; };
constexpr auto square_root = [](auto x) { return std::sqrt(x); };
constexpr auto inverse_sqrt = [](auto x) { return rsqrt(x); };
/// Where an f16 overflows this stays finite, so that FP16_OVFL can distinguish it from a true infinity. Near 1, a power
/// just above the midpoint of two f16 rounds to that midpoint as an f32, so its last bit is set.
constexpr auto half_exponential = [](f32 x) {
  return from_bits<f32>(to_bits(compute_exp2<64>(x)) | u32{std::abs(x) < 1});
};
template <class F, auto Function = compute_log2>
constexpr auto logarithm = with_fast_path(
    unary_semantics<F, Function>, [](F x) { return !is_positive_normal(to_compute_type(x)); },
    [](F x) { return raw_float{round_to<F>(compute_log2_normal(to_compute_type(x)))}; });
constexpr auto clamped_logarithm = [](f32 x) {
  return get_exponent(x) == 0 ? std::numeric_limits<f32>::lowest() : compute_log2(x);
};
constexpr auto sine = [](f32 x) { return compute_sine<f64>(x); };
constexpr auto cosine = [](f32 x) { return compute_cosine<f64>(x); };
constexpr auto half_sine = [](f32 x) { return compute_sine<f32>(x); };
constexpr auto half_cosine = [](f32 x) { return compute_cosine<f32>(x); };

/// Before gfx9, sine and cosine take at most 256 revolutions, and treat a larger angle as 0.
template <auto Function, int AtZero>
constexpr auto with_legacy_range = [](f32 x) {
  const auto result = static_cast<f32>(Function(x));
  return ((std::abs(x) > 256) & is_finite(x)) ? f32{AtZero} : result;
};

/// Replaces an infinite result by the largest finite number, or by zero.
template <auto Function, bool Saturates>
constexpr auto with_finite_result = []<class F>(F x) {
  const auto result = static_cast<F>(Function(x));
  return get_magnitude(result) == layout<F>::infinity
             ? with_sign(get_sign(result), Saturates ? std::numeric_limits<F>::max() : 0)
             : result;
};

/// FP16_OVFL saturates the pole at 0 like an overflow, so under it the f32 result must stay finite.
template <auto Function>
constexpr auto f16_with_finite_pole = unary_semantics<half, with_finite_result<Function, true>>;

/// Clamps `x` to the range in which its reciprocal is normal too, since host division of denormals is slow.
constexpr u32 clamp_to_invertible(f32 x) { return clamp_value(to_bits(x), to_bits(0x1p-126F), to_bits(0x1p126F)); }

constexpr auto inverse_sqrt_f32 = with_fast_path(
    with_input_flush<inverse_sqrt>, [](f32 x) { return clamp_to_invertible(x) != to_bits(x); },
    [](f32 x) { return raw_float{std::sqrt(1 / from_bits<f32>(clamp_to_invertible(x)))}; });

template <auto Function>
constexpr auto inverse_sqrt_f64 = with_fast_path(
    unary_semantics<f64, Function>, [](f64 x) { return !is_positive_normal(static_cast<f32>(x)); },
    [](f64 x) { return raw_float{rsqrt_in_f32_range(x)}; });

/// Never 1 or -0, although the difference may round to those.
template <class F>
constexpr auto fraction = [](F x) {
  using float_type = decltype(to_compute_type(x));
  constexpr float_type below_one =
      1 - (std::same_as<F, half> ? 0x1p-10F : std::numeric_limits<float_type>::epsilon()) / 2;
  const float_type difference = std::abs(to_compute_type(x) - std::floor(to_compute_type(x)));
  return round_to<F>(difference > below_one ? below_one : difference);
};

template <class F>
struct frexp_result {
  F significand;
  i32 exponent;
};
template <std::floating_point F>
frexp_result<F> compute_frexp(F x) {
  constexpr i32 denormal_shift = layout<F>::fraction_bits + 1;
  const bool is_denormal = get_magnitude(x) < layout<F>::min_normal;
  const F normal = is_denormal ? x * make_power_of_two<F>(denormal_shift) : x;
  const auto significand = (to_bits(normal) & ~layout<F>::infinity) | to_bits(F{0.5});
  const i32 exponent = get_exponent(normal) - (layout<F>::bias - 1) - (is_denormal ? denormal_shift : 0);
  const bool is_finite_nonzero = is_finite(x) & (x != 0);
  return {is_finite_nonzero ? from_bits<F>(significand) : x, is_finite_nonzero ? exponent : 0};
}

/// The last of the three factors has nearly the maximum exponent. So if an earlier multiplication rounds, the result is
/// too small to be affected.
template <std::floating_point F>
F compute_ldexp(F x, i32 n) {
  constexpr i32 max_step = layout<F>::bias - 2;
  const i32 total = clamp_value(n, -3 * max_step, 3 * max_step);
  const i32 partial_exponent = (total - clamp_value(total, -max_step, max_step)) >> 1;
  return x * make_power_of_two<F>(partial_exponent) * make_power_of_two<F>(partial_exponent) *
         make_power_of_two<F>(total - 2 * partial_exponent);
}

/// 2^n, if that is a normal number.
constexpr u32 get_power_of_two_bits(u32 n) { return (minimum<u32>(n + 126, 2 * 126) << 23) + layout<f32>::min_normal; }

constexpr auto ldexp_f32 =
    with_fast_path([](f32 x, i32 n) { return raw_float{compute_ldexp(x, n)}; },
                   [](f32 /*x*/, u32 n) { return sign_bit_flag{(n + 126) | (126 - n)}; },
                   common{[](f32 x, u32 n) { return raw_float{x * from_bits<f32>(get_power_of_two_bits(n))}; }});

constexpr bool is_zero(dword_pair x) { return (x.high << 1 | x.low) == 0; }

/// From one normal number to another, only the exponent changes.
constexpr auto ldexp_f64 = with_fast_path(
    [](f64 x, i32 n) { return raw_float{compute_ldexp(x, n)}; },
    [](dword_pair x, u32 n) -> bool {
      const u32 exponent_minus_1 = (x.high << 1 >> 21) - 1;
      return (maximum<u32>(exponent_minus_1, exponent_minus_1 + n) >= 2 * layout<f64>::bias) & !is_zero(x);
    },
    [](dword_pair x, u32 n) { return dword_pair{x.low, x.high + (is_zero(x) ? 0 : n << 20)}; });

template <class F, class Builder>
void add_rounding_instructions(Builder t, const std::string& type, std::array<opcodes, 7> codes) {
  using arithmetic = std::conditional_t<std::same_as<F, f16>, half, F>;
  using exponent = std::conditional_t<std::same_as<F, f16>, word<i16>, i32>;
  t.vop1("v_trunc_" + type, codes[0], unary_semantics<arithmetic, [](auto x) { return std::trunc(x); }>)
      .with_traits(ignores_rounding_mode);
  t.vop1("v_ceil_" + type, codes[1], unary_semantics<arithmetic, [](auto x) { return std::ceil(x); }>)
      .with_traits(ignores_rounding_mode);
  t.vop1("v_rndne_" + type, codes[2], unary_semantics<arithmetic, [](auto x) { return std::nearbyint(x); }>)
      .with_traits(ignores_rounding_mode);
  t.vop1("v_floor_" + type, codes[3], unary_semantics<arithmetic, [](auto x) { return std::floor(x); }>)
      .with_traits(ignores_rounding_mode);
  t.vop1("v_fract_" + type, codes[4], fraction<arithmetic>);
  t.vop1("v_frexp_mant_" + type, codes[5],
         unary_semantics<arithmetic, [](auto x) { return compute_frexp(x).significand; }>)
      .with_traits(ignores_rounding_mode);
  t.vop1((std::same_as<F, f16> ? "v_frexp_exp_i16_" : "v_frexp_exp_i32_") + type, codes[6],
         [](arithmetic x) { return exponent{compute_frexp(to_compute_type(x)).exponent}; });
}

template <class Builder>
void add_transcendental_instructions(Builder t) {
  const auto add_approximation = [&](std::string_view name, opcodes codes, typename Builder::function op_function,
                                     u64 traits = 0) -> instruction_definition& {
    return t.vop1(name, codes, op_function)
        .with_traits(transcendental | ignores_rounding_mode | traits)
        .with_cost(cost_class::quarter_rate);
  };
  constexpr u64 always_flushes = ignores_denormal_mode | forces_output_flush;
  add_approximation("v_exp_f32", {37, 32}, unary_semantics<f32, compute_exp2<128>>, always_flushes);
  add_approximation("v_log_f32", {39, 33}, logarithm<f32>, always_flushes);
  add_approximation("v_exp_legacy_f32", {70, 75}, unary_semantics<f32, compute_exp2<128>>, always_flushes);
  add_approximation("v_log_legacy_f32", {69, 76}, logarithm<f32>, always_flushes);
  add_approximation("v_rcp_f32", {42, 34}, with_io_flush<reciprocal>, always_flushes);
  add_approximation("v_rcp_iflag_f32", {43, 35}, with_io_flush<reciprocal>, always_flushes);
  add_approximation("v_rsq_f32", {46, 36}, inverse_sqrt_f32, always_flushes);
  add_approximation("v_sqrt_f32", {51, 39}, with_input_flush<square_root>, always_flushes);
  add_approximation("v_sin_f32", opcodes{53, 41}.without(feature::gfx9_instructions),
                    unary_semantics<f32, with_legacy_range<sine, 0>>);
  add_approximation("v_cos_f32", opcodes{54, 42}.without(feature::gfx9_instructions),
                    unary_semantics<f32, with_legacy_range<cosine, 1>>);
  add_approximation("v_sin_f32", gfx9(41), unary_semantics<f32, sine>);
  add_approximation("v_cos_f32", gfx9(42), unary_semantics<f32, cosine>);

  add_approximation("v_rcp_f64", {47, 37}, unary_semantics<f64, reciprocal>);
  add_approximation("v_rsq_f64", {49, 38}, inverse_sqrt_f64<inverse_sqrt>);
  add_approximation("v_sqrt_f64", {52, 40}, unary_semantics<f64, square_root>);

  add_approximation("v_rcp_f16", gfx8(61), unary_semantics<half, reciprocal>)
      .with_operation(operation_kind::reciprocal_f16);
  add_approximation("v_sqrt_f16", gfx8(62), unary_semantics<half, square_root>);
  add_approximation("v_rsq_f16", gfx8(63), unary_semantics<half, inverse_sqrt>)
      .with_operation(operation_kind::inverse_sqrt_f16);
  add_approximation("v_log_f16", gfx8(64), logarithm<half, clamped_logarithm>);
  add_approximation("v_exp_f16", gfx8(65), unary_semantics<half, half_exponential>);
  add_approximation("v_sin_f16", gfx8(73), unary_semantics<half, half_sine>);
  add_approximation("v_cos_f16", gfx8(74), unary_semantics<half, half_cosine>);

  add_approximation("v_log_clamp_f32", gfx7_only(38), logarithm<f32, clamped_logarithm>);
  add_approximation("v_rcp_clamp_f32", gfx7_only(40), with_io_flush<with_finite_result<reciprocal, true>>);
  add_approximation("v_rcp_legacy_f32", gfx7_only(41), with_io_flush<with_finite_result<reciprocal, false>>);
  add_approximation("v_rsq_clamp_f32", gfx7_only(44), with_input_flush<with_finite_result<inverse_sqrt, true>>);
  add_approximation("v_rsq_legacy_f32", gfx7_only(45), with_input_flush<with_finite_result<inverse_sqrt, false>>);
  add_approximation("v_rcp_clamp_f64", gfx7_only(48), unary_semantics<f64, with_finite_result<reciprocal, true>>);
  add_approximation("v_rsq_clamp_f64", gfx7_only(50), inverse_sqrt_f64<with_finite_result<inverse_sqrt, true>>);
}

template <class Builder>
void add_float_function_instructions(Builder t) {
  add_rounding_instructions<f16>(t, "f16", {gfx8(70), gfx8(69), gfx8(71), gfx8(68), gfx8(72), gfx8(66), gfx8(67)});
  add_rounding_instructions<f32>(t, "f32", {{{33, 28}, {34, 29}, {35, 30}, {36, 31}, {32, 27}, {64, 52}, {63, 51}}});
  add_rounding_instructions<f64>(t, "f64", {{{23}, {24}, {25}, {26}, {62, 50}, {61, 49}, {60, 48}}});
  add_transcendental_instructions(t);

  t.vop3("v_ldexp_f32", vop2_on_gfx7(43, 648), ldexp_f32);
  t.vop3("v_ldexp_f64", {360, 644}, ldexp_f64);
  t.vop2("v_ldexp_f16", gfx8(51),
         [](half x, word<i16> n) { return half{x.value * make_power_of_two<f32>(clamp_value(n.value, -64, 64))}; });
}

}  // namespace
}  // namespace wave64::isa
