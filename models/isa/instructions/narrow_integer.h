// Vector arithmetic on 16-bit integers.
#pragma once

#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

/// `exact` has no more than 32 bits.
template <class T, class Wide>
constexpr saturable<word<T>> make_saturable_word(Wide exact) {
  using wide = typename word<T>::wide;
  using limits = std::numeric_limits<T>;
  return {{static_cast<wide>(exact)}, {static_cast<wide>(clamp_value<Wide>(exact, limits::min(), limits::max()))}};
}

template <class T>
constexpr auto narrow_add = [](word<T> a, word<T> b) { return make_saturable_word<T>(a.value + b.value); };
template <class T>
constexpr auto narrow_sub =
    [](word<T> a, word<T> b) { return make_saturable_word<T>(static_cast<i32>(a.value - b.value)); };
template <class T>
constexpr auto narrow_mad =
    [](word<T> a, word<T> b, word<T> c) { return make_saturable_word<T>(a.value * b.value + c.value); };
template <class T>
constexpr auto widening_mad =
    [](word<T> a, word<T> b, typename word<T>::wide c) { return mad_saturable(a.value, b.value, c); };

constexpr auto narrow_mul = [](word<u16> a, word<u16> b) { return make_saturable_word<u16>(a.value * b.value); };
constexpr auto narrow_shift_left = [](word<u16> n, word<u16> a) { return word<u16>{a.value << (n.value & 15)}; };
template <class T>
constexpr auto narrow_shift_right = [](word<u16> n, word<T> a) { return word<T>{a.value >> (n.value & 15)}; };

template <auto Select, class... T>
constexpr auto narrow_select =
    [](word<T>... sources) { return word<std::common_type_t<T...>>{Select(sources.value...)}; };

template <class Builder>
void add_narrow_integer_instructions(Builder t) {
  t.vop2("v_add_u16", gfx8(38), common{narrow_add<u16>});
  t.vop2("v_sub_u16", gfx8(39), common{narrow_sub<u16>});
  t.vop2("v_subrev_u16", gfx8(40), [](word<u16> a, word<u16> b) { return narrow_sub<u16>(b, a); });
  t.vop2("v_mul_lo_u16", gfx8(41), common{narrow_mul});
  t.vop2("v_lshlrev_b16", gfx8(42), common{narrow_shift_left});
  t.vop2("v_lshrrev_b16", gfx8(43), common{narrow_shift_right<u16>});
  t.vop2("v_ashrrev_i16", gfx8(44), narrow_shift_right<i16>);
  t.vop2("v_max_u16", gfx8(47), narrow_select<maximum<u32>, u16, u16>);
  t.vop2("v_max_i16", gfx8(48), narrow_select<maximum<i32>, i16, i16>);
  t.vop2("v_min_u16", gfx8(49), narrow_select<minimum<u32>, u16, u16>);
  t.vop2("v_min_i16", gfx8(50), narrow_select<minimum<i32>, i16, i16>);
  t.vop3("v_mad_u16", gfx8_only(491), narrow_mad<u16>);
  t.vop3("v_mad_i16", gfx8_only(492), narrow_mad<i16>);
  t.vop3("v_mad_legacy_u16", gfx9(491), narrow_mad<u16>).with_traits(has_op_sel);
  t.vop3("v_mad_legacy_i16", gfx9(492), narrow_mad<i16>).with_traits(has_op_sel);

  t.vop3_op_sel("v_mad_u16", 516, narrow_mad<u16>);
  t.vop3_op_sel("v_mad_i16", 517, narrow_mad<i16>);
  t.vop3_op_sel("v_add_i16", 670, narrow_add<i16>);
  t.vop3_op_sel("v_sub_i16", 671, narrow_sub<i16>);
  t.vop3_op_sel("v_min3_i16", 501, narrow_select<minimum3<i32>, i16, i16, i16>);
  t.vop3_op_sel("v_min3_u16", 502, narrow_select<minimum3<u32>, u16, u16, u16>);
  t.vop3_op_sel("v_max3_i16", 504, narrow_select<maximum3<i32>, i16, i16, i16>);
  t.vop3_op_sel("v_max3_u16", 505, narrow_select<maximum3<u32>, u16, u16, u16>);
  t.vop3_op_sel("v_med3_i16", 507, narrow_select<median<i32>, i16, i16, i16>);
  t.vop3_op_sel("v_med3_u16", 508, narrow_select<median<u32>, u16, u16, u16>);
  t.vop3_op_sel("v_mad_u32_u16", 497, widening_mad<u16>);
  t.vop3_op_sel("v_mad_i32_i16", 498, widening_mad<i16>);

  t.vop3p("v_pk_mad_i16", gfx9(0), narrow_mad<i16>).with_traits(packed);
  t.vop3p("v_pk_mul_lo_u16", gfx9(1), narrow_mul).with_traits(packed);
  t.vop3p("v_pk_add_i16", gfx9(2), narrow_add<i16>).with_traits(packed);
  t.vop3p("v_pk_sub_i16", gfx9(3), narrow_sub<i16>).with_traits(packed);
  t.vop3p("v_pk_lshlrev_b16", gfx9(4), narrow_shift_left).with_traits(packed);
  t.vop3p("v_pk_lshrrev_b16", gfx9(5), narrow_shift_right<u16>).with_traits(packed);
  t.vop3p("v_pk_ashrrev_i16", gfx9(6), narrow_shift_right<i16>).with_traits(packed);
  t.vop3p("v_pk_max_i16", gfx9(7), narrow_select<maximum<i32>, i16, i16>).with_traits(packed);
  t.vop3p("v_pk_min_i16", gfx9(8), narrow_select<minimum<i32>, i16, i16>).with_traits(packed);
  t.vop3p("v_pk_mad_u16", gfx9(9), narrow_mad<u16>).with_traits(packed);
  t.vop3p("v_pk_add_u16", gfx9(10), narrow_add<u16>).with_traits(packed);
  t.vop3p("v_pk_sub_u16", gfx9(11), narrow_sub<u16>).with_traits(packed);
  t.vop3p("v_pk_max_u16", gfx9(12), narrow_select<maximum<u32>, u16, u16>).with_traits(packed);
  t.vop3p("v_pk_min_u16", gfx9(13), narrow_select<minimum<u32>, u16, u16>).with_traits(packed);
}

}  // namespace
}  // namespace wave64::isa
