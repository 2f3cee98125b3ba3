#include <wave64/models/execution/interpreter/lane_loop.h>
#include <wave64/models/execution/interpreter/stages.h>

namespace wave64::isa {
namespace {

constexpr path_handlers make_stage(per_lane op_semantics) { return op_semantics.derived.run; }

/// OMOD turns a zero or denormal `x` into +0, an underflow into the zero of its sign, and leaves a NaN unchanged.
template <floating F>
raw_float<F> apply_omod(F x, f32 factor) {
  F product;
  if constexpr (std::same_as<F, f16>) {
    product = to_f16(widen(x) * factor);
  } else {
    product = x * factor;
  }
  const bool underflows = (factor < 1) & (get_magnitude(x) < 2 * layout<F>::min_normal);
  const auto bit_width = is_nan(x) ? to_bits(x) : underflows ? get_sign(x) : to_bits(product);
  return {from_bits<F>(get_magnitude(x) < layout<F>::min_normal ? 0 : bit_width)};
}

template <floating F>
raw_float<F> apply_clamp(F x, wave_mode mode) {
  const auto nan = mode.has(wave_mode::dx10_clamp) ? 0 : to_bits(x);
  return {from_bits<F>(is_nan(x) ? nan : get_sign(x) != 0 ? 0 : std::min(to_bits(x), layout<F>::one))};
}

template <floating F>
constexpr float_stages float_stages_v{
    make_stage(mark_common_if<sizeof(bits_type<F>) == 4>([](F x) { return raw_float{flush_denormal(x)}; })),
    make_stage([](F x, immediate factor) { return apply_omod(x, from_bits<f32>(factor.value)); }),
    make_stage([](F x, wave_mode mode) { return apply_clamp(x, mode); }),
};

}  // namespace

constinit const stage_table stages{
    .move = make_stage([](u32 x) { return x; }),
    .broadcast = make_stage([](uniform_dword x) { return x.value; }),
    .move_pair = make_stage([](dword_pair x) { return x; }),
    .flip_sign = make_stage(mark_temporary([](u32 x, immediate sign) { return x ^ sign.value; })),
    .clear_sign = make_stage(mark_temporary([](u32 x, immediate sign) { return x & ~sign.value; })),
    .set_sign = make_stage([](u32 x, immediate sign) { return x | sign.value; }),
    .extract_field = make_stage(mark_temporary([](u32 x, immediate field) { return extract_sdwa_field(x, field); })),
    .extract_signed_field = make_stage(mark_temporary([](i32 x, immediate field) {
      return x << (get_unused_bit_count(field) - get_field_offset(field)) >> get_unused_bit_count(field);
    })),
    .extract_words = make_stage([](u32 x, immediate fields) {
      return extract_sdwa_field(x, fields, 0) | x >> get_field_offset(fields, 1) << 16;
    }),
    .insert_field = make_stage(common{[](u32 x, u32 old, immediate field) {
      const u32 mask = ~u32{0} >> get_unused_bit_count(field) << get_field_offset(field);
      return (x << get_field_offset(field) & mask) | (old & ~mask);
    }}),
    .insert_signed_field = make_stage([](i32 x, immediate field) {
      return x << get_unused_bit_count(field) >> get_unused_bit_count(field) << get_field_offset(field);
    }),
    .narrow_to_half = make_stage([](f32 x) { return raw_float{half{x}}; }),
    .avoid_overflow = make_stage([](f16 x, f16 toward_zero) {
      return raw_float{f16{get_magnitude(x) == layout<f16>::infinity ? toward_zero.bits : x.bits}};
    }),
    .lane_address =
        make_stage([](u32 base, immediate mask, lane_number lane) { return (base & mask.value) + 4 * lane.value; }),
    .floats = {float_stages_v<f16>, float_stages_v<f32>, float_stages_v<f64>},
};

}  // namespace wave64::isa
