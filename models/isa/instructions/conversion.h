// Vector conversions.
#pragma once

#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/small_floats.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

/// NaN gives 0.
template <std::floating_point F>
F clamp_nan_to_zero(F x, F min_value, F max_value) {
  const F lower_clamped = x > min_value ? x : min_value;
  return ((min_value < 0) & std::isnan(x)) ? 0 : lower_clamped < max_value ? lower_clamped : max_value;
}

/// Truncates and saturates. NaN gives 0.
template <std::integral T, std::floating_point F>
T truncate_saturating(F x) {
  using limits = std::numeric_limits<T>;
  // The largest `T` that is an `F` too.
  constexpr T max_value = limits::max() - static_cast<T>(i64{limits::max()} >> std::numeric_limits<F>::digits);
  const F clamped = clamp_nan_to_zero<F>(x, limits::min(), max_value);
  T integer = 0;
  if constexpr (!std::same_as<T, u32>) {
    integer = static_cast<T>(static_cast<i32>(clamped));
  } else if constexpr (std::same_as<F, f64>) {
    // Hosts convert vectors only to signed integers.
    integer = static_cast<u32>(static_cast<i32>(std::trunc(clamped) - 0x1p31)) ^ 0x80000000;
  } else {
    const bool is_high = clamped >= 0x1p31F;
    integer = static_cast<u32>(static_cast<i32>(is_high ? clamped - 0x1p32F : clamped));
  }
  return ((max_value != limits::max()) & (x > F{max_value})) ? limits::max() : integer;
}

/// Here a NaN saturates by its sign.
inline i32 to_i32_saturating_nan(f32 integer, f32 x) {
  return truncate_saturating<i32>(is_nan(x) ? with_sign(get_sign(x), std::numeric_limits<f32>::max()) : integer);
}

/// [0, 1] or [-1, 1] scaled to the range of `T`, rounded to nearest even.
template <class T>
u32 to_normalised(f32 x) {
  constexpr f32 magic_addend = 0x1.8p23F;  // A sum with it has the nearest integer in its low bits
  const f32 clamped = clamp_nan_to_zero<f32>(x, std::is_signed_v<T> ? -1 : 0, 1);
  return to_bits(std::fma(clamped, f32{std::numeric_limits<T>::max()}, magic_addend)) - to_bits(magic_addend);
}
template <class T, class F>
constexpr auto pack_normalised =
    [](F a, F b) { return pack_halves(to_normalised<T>(to_compute_type(a)), to_normalised<T>(to_compute_type(b))); };

constexpr u32 insert_byte(u32 dword, u32 n, u32 byte) {
  return (dword & ~(0xffU << 8 * (n & 3))) | byte << 8 * (n & 3);
}
constexpr auto convert_into_byte = [](f32 x, u32 n, u32 dword) {
  return insert_byte(dword, n, truncate_saturating<u8>(std::nearbyint(x)));
};

template <unsigned N>
constexpr auto from_byte =
    [](u32 a) { return raw_float{static_cast<f32>(static_cast<i32>(extract_element<8>(a, N)))}; };

/// `truncate_saturating` would give 16-bit lanes, which GCC packs and unpacks again.
template <class T>
constexpr auto to_word = [](half x) {
  using limits = std::numeric_limits<T>;
  return std::bit_cast<word<T>>(static_cast<i32>(clamp_nan_to_zero<f32>(x.value, limits::min(), limits::max())));
};
template <class T>
constexpr auto from_word = [](word<T> a) { return raw_float{half{static_cast<f32>(static_cast<i32>(a.value))}}; };

constexpr u32 saturate_to_byte(i32 x) { return static_cast<u32>(std::clamp(x, 0, 255)); }

template <class Builder>
void add_integer_conversions(Builder t) {
  t.vop1("v_cvt_i32_f64", {3}, [](f64 x) { return truncate_saturating<i32>(x); });
  t.vop1("v_cvt_u32_f64", {21}, [](f64 x) { return truncate_saturating<u32>(x); });
  t.vop1("v_cvt_u32_f32", {7}, [](f32 x) { return truncate_saturating<u32>(x); });
  t.vop1("v_cvt_i32_f32", {8}, [](f32 x) { return truncate_saturating<i32>(x); });
  t.vop1("v_cvt_u16_f16", gfx8(59), to_word<u16>);
  t.vop1("v_cvt_i16_f16", gfx8(60), to_word<i16>);
  t.vop1("v_cvt_flr_i32_f32", {13}, [](f32 x) { return to_i32_saturating_nan(std::floor(x), x); });
  t.vop1("v_cvt_rpi_i32_f32", {12},
         [](f32 x) { return to_i32_saturating_nan(std::floor(x) + (x - std::floor(x) >= 0.5F ? 1.0F : 0.0F), x); });

  t.vop1("v_cvt_f64_i32", {4}, [](i32 a) {
     return raw_float{static_cast<f64>(a)};
   }).with_traits(ignores_rounding_mode | ignores_denormal_mode);
  t.vop1("v_cvt_f64_u32", {22}, [](u32 a) {
     return raw_float{static_cast<f64>(a)};
   }).with_traits(ignores_rounding_mode | ignores_denormal_mode);
  t.vop1("v_cvt_f32_i32", {5}, [](i32 a) { return raw_float{static_cast<f32>(a)}; }).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f32_u32", {6}, [](u32 a) { return raw_float{static_cast<f32>(a)}; }).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f16_u16", gfx8(57), from_word<u16>).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f16_i16", gfx8(58), from_word<i16>).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_off_f32_i4", {14}, [](i32 a) {
     return raw_float{static_cast<f32>(extract_element<4>(a, 0)) / 16};
   }).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f32_ubyte0", {17}, from_byte<0>).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f32_ubyte1", {18}, from_byte<1>).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f32_ubyte2", {19}, from_byte<2>).with_traits(ignores_denormal_mode);
  t.vop1("v_cvt_f32_ubyte3", {20}, from_byte<3>).with_traits(ignores_denormal_mode);
}

/// Outside IEEE mode a signalling NaN stays signalling, so the host's conversion, which quiets it, is not used.
constexpr auto widen_without_quieting = [](f16 x) { return raw_float{widen(x)}; };

/// A NaN keeps its sign and the top of its payload, and is quieted.
template <class Builder>
void add_width_conversions(Builder t) {
  t.vop1("v_cvt_f16_f32", {10}, [](f32 x) { return raw_float{half{x}}; });
  t.vop1("v_cvt_f32_f16", {11}, [](half x) {
     return raw_float{x.value};
   }).with_operation(operation_kind::convert_f16_to_f32);
  t.vop1("v_cvt_f32_f64", {15}, [](f64 x) { return raw_float{static_cast<f32>(x)}; });
  t.vop1("v_cvt_f64_f32", {16}, [](f32 x) { return raw_float{f64{x}}; });
}

template <class Builder>
void add_packing_conversions(Builder t) {
  t.vop3("v_cvt_pkrtz_f16_f32", vop2_on_gfx7(47, 662), [](f32 a, f32 b, wave_mode mode) {
     const u32 flush_threshold = layout<f16>::min_normal * u32{flushes_output(mode.get_denormal_mode(16))};
     const auto narrow_to_f16 = [=](f32 x) {
       f16 rounded = to_f16_toward_zero(x);
       return get_magnitude(rounded) < flush_threshold ? get_sign(rounded) : rounded.bits;
     };
     return packed_pair<f16>{pack_halves(narrow_to_f16(a), narrow_to_f16(b))};
   }).with_traits(ignores_rounding_mode);
  t.vop3("v_cvt_pk_u8_f32", {350, 477}, convert_into_byte).with_traits(follows_rounding_mode);
  t.vop3("v_cvt_pkaccum_u8_f32", vop2_on_gfx7(44, 496), convert_into_byte)
      .with_traits(follows_rounding_mode | accumulates);
  t.vop3("v_cvt_pk_u16_u32", vop2_on_gfx7(48, 663),
         [](u32 a, u32 b) { return pack_halves(std::min(a, 0xffffU), std::min(b, 0xffffU)); });
  t.vop3("v_cvt_pk_i16_i32", vop2_on_gfx7(49, 664), [](i32 a, i32 b) {
    return pack_halves(static_cast<u32>(std::clamp(a, -0x8000, 0x7fff)),
                       static_cast<u32>(std::clamp(b, -0x8000, 0x7fff)));
  });
  t.vop1("v_sat_pk_u8_i16", gfx9(79), [](i32 a) {
    return word<u16>{saturate_to_byte(extract_element<16>(a, 0)) | saturate_to_byte(extract_element<16>(a, 1)) << 8};
  });
  t.vop3_op_sel("v_pack_b32_f16", 672, [](f16 a, f16 b, wave_mode mode) {
    const u32 pair = pack_halves(a.bits, b.bits);
    // The magnitude of a NaN carries into its sign bit, which is 6 bits above the quiet bit.
    const u32 quiet_bits = ((pair & 0x7fff7fff) + 0x03ff03ff) >> 6;
    return pair | (quiet_bits & 0x02000200 * u32{mode.has(wave_mode::ieee)});
  });

  t.vop3("v_cvt_pknorm_i16_f32", vop2_on_gfx7(45, 660), pack_normalised<i16, f32>);
  t.vop3("v_cvt_pknorm_u16_f32", vop2_on_gfx7(46, 661), pack_normalised<u16, f32>);
  t.vop3_op_sel("v_cvt_pknorm_i16_f16", 665, pack_normalised<i16, half>);
  t.vop3_op_sel("v_cvt_pknorm_u16_f16", 666, pack_normalised<u16, half>);
  t.vop1("v_cvt_norm_i16_f16", gfx9(77),
         [](half x) { return word<i16>{static_cast<i32>(to_normalised<i16>(x.value))}; });
  t.vop1("v_cvt_norm_u16_f16", gfx9(78), [](half x) { return word<u16>{to_normalised<u16>(x.value)}; });
}

template <class SmallFloat, class Builder>
void add_small_float_conversions(Builder t, const std::string& type, int n) {
  const auto make_opcodes = [n](int opcode) { return gfx940(opcode + n); };
  // Bit 0 of op_sel selects the source's word, and bit 1 the byte within it.
  t.vop1("v_cvt_f32_" + type, make_opcodes(84), [](u32 a, immediate op_sel) {
     return raw_float{SmallFloat::to_f32(a >> (16 * (op_sel.value & 1) + 4 * (op_sel.value & 2)))};
   }).with_traits(ignores_denormal_mode | no_result_select | has_op_sel);
  t.vop1("v_cvt_pk_f32_" + type, make_opcodes(86), [](u32 a, immediate op_sel) {
     const u32 pair = a >> 16 * (op_sel.value & 1);
     return dword_pair{to_bits(SmallFloat::to_f32(pair)), to_bits(SmallFloat::to_f32(pair >> 8))};
   }).with_traits(no_result_select | has_op_sel);
  t.vop3("v_cvt_pk_" + type + "_f32", make_opcodes(674), [](f32 a, f32 b, wave_mode mode) {
     const bool saturates = mode.has(wave_mode::fp16_overflow);
     return word<u16>{SmallFloat::from_f32(a, saturates) | SmallFloat::from_f32(b, saturates) << 8};
   }).with_traits(has_op_sel | preserves_other_half);
  // op_sel's top two bits select the byte to write.
  t.vop3("v_cvt_sr_" + type + "_f32", make_opcodes(676),
         [](f32 x, u32 random, u32 old, wave_mode mode, immediate op_sel) {
           return insert_byte(old, op_sel.value >> 2,
                              SmallFloat::from_f32(x, random, mode.has(wave_mode::fp16_overflow)));
         })
      .with_traits(has_op_sel | selects_result_byte | accumulates);
}

template <class Builder>
void add_conversion_instructions(Builder t) {
  add_integer_conversions(t);
  add_width_conversions(t);
  add_packing_conversions(t);
  add_small_float_conversions<fp8>(t, "fp8", 0);
  add_small_float_conversions<bf8>(t, "bf8", 1);
}

}  // namespace
}  // namespace wave64::isa
