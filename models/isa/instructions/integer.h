// Vector arithmetic and logic on integers of 32 and 64 bits.
#pragma once

#include <wave64/models/isa/arithmetic/address_math.h>
#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

constexpr auto shift_and_add = [](dword_pair a, u32 n, dword_pair c) {
  return add_wrapping(c, shift_left(a, (n & 7) <= 4 ? n & 7 : 0));
};

template <class T, unsigned Bits = 32>
constexpr auto mul_hi = [](T /*a*/, T /*b*/, high_product<T, Bits> product) { return product.value; };

/// The product's high dword is never all ones, so adding the low dword's carry cannot overflow.
constexpr auto wide_mad = [](u32 a, u32 b, dword_pair c, high_product<u32> product) {
  dword_pair sum = add_wrapping({a * b, product.value}, c);
  const u32 overflow = is_unsigned_greater(c.high, sum.high) ? ~u32{0} : 0;
  return flagged{saturable<dword_pair>{sum, {sum.low | overflow, sum.high | overflow}},
                 is_unsigned_greater(c.high, sum.high)};
};
/// The flag is bit 64 of the exact sum.
constexpr auto signed_wide_mad = [](i32 a, i32 b, dword_pair c, high_product<i32> product) {
  const auto product_high = static_cast<u32>(product.value);
  dword_pair sum = add_wrapping({static_cast<u32>(a) * static_cast<u32>(b), product_high}, c);
  const u32 overflow = (product_high ^ sum.high) & (c.high ^ sum.high);
  const bool overflows = static_cast<i32>(overflow) < 0;
  const auto limit = static_cast<u32>(static_cast<i32>(sum.high) >> 31);
  return flagged{saturable<dword_pair>{sum, {overflows ? limit : sum.low, overflows ? limit ^ 0x80000000 : sum.high}},
                 static_cast<i32>(sum.high ^ overflow) < 0};
};

template <class T>
constexpr T extract_low24(T x) {
  return extract_element<24>(x, 0);
}

constexpr u32 count_lanes_below(u32 mask, u32 lane) {
  return count_ones(lane < 32 ? mask & ((1U << (lane & 31)) - 1) : mask);
}

/// The instructions with a carry have different mnemonics on each generation.
template <class Builder>
void add_carry_instructions(Builder t) {
  const auto add_per_generation = [&](const std::string& base_name, int n, typename Builder::function op_function) {
    t.vop2("v_" + base_name + (n < 3 ? "_i32" : "_u32"), gfx7_only(37 + n), op_function);
    t.vop2("v_" + base_name + "_u32", gfx8_only(25 + n), op_function);
    t.vop2("v_" + base_name + "_co_u32", gfx9(25 + n), op_function);
  };
  add_per_generation("add", 0, add_low);
  add_per_generation("sub", 1, common{[](u32 a, u32 b) { return subtract_with_borrow(a, b); }});
  add_per_generation("subrev", 2, common{[](u32 a, u32 b) { return subtract_with_borrow(b, a); }});
  add_per_generation("addc", 3, add_high);
  add_per_generation("subb", 4, [](u32 a, u32 b, carry_bit borrow) { return subtract_with_borrow(a, b, borrow); });
  add_per_generation("subbrev", 5, [](u32 a, u32 b, carry_bit borrow) { return subtract_with_borrow(b, a, borrow); });
}

template <class Builder>
void add_arithmetic_instructions(Builder t) {
  constexpr auto quarter_rate = cost_class::quarter_rate;
  t.vop2("v_add_u32", gfx9(52), common{[](u32 a, u32 b) { return add_with_carry(a, b).value; }});
  t.vop2("v_sub_u32", gfx9(53), common{[](u32 a, u32 b) { return subtract_with_borrow(a, b).value; }});
  t.vop2("v_subrev_u32", gfx9(54), common{[](u32 a, u32 b) { return subtract_with_borrow(b, a).value; }});
  t.vop3("v_add_i32", gfx9(668), [](i32 a, i32 b) { return make_saturable<i32>(i64{a} + b); });
  t.vop3("v_sub_i32", gfx9(669), [](i32 a, i32 b) { return make_saturable<i32>(i64{a} - b); });
  t.vop3("v_add3_u32", gfx9(511), common{[](u32 a, u32 b, u32 c) { return a + b + c; }});
  t.vop3("v_xad_u32", gfx9(499), [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  t.vop3("v_lshl_add_u32", gfx9(509), common{[](u32 a, u32 n, u32 c) { return (a << (n & 31)) + c; }});
  t.vop3("v_add_lshl_u32", gfx9(510), common{[](u32 a, u32 b, u32 n) { return (a + b) << (n & 31); }});
  t.vop3("v_lshl_add_u64", gfx940(520), shift_and_add).with_operation(operation_kind::shift_and_add_64);

  t.vop2("v_mul_i32_i24", {9, 6},
         [](i32 a, i32 b) { return mad_saturable<i32>(extract_low24(a), extract_low24(b), 0); });
  t.vop2("v_mul_hi_i32_i24", {10, 7}, mul_hi<i32, 24>);
  t.vop2("v_mul_u32_u24", {11, 8},
         common{[](u32 a, u32 b) { return mad_saturable<u32>(extract_low24(a), extract_low24(b), 0); }});
  t.vop2("v_mul_hi_u32_u24", {12, 9}, mul_hi<u32, 24>);
  t.vop3("v_mad_i32_i24", {322, 450},
         [](i32 a, i32 b, i32 c) { return mad_saturable(extract_low24(a), extract_low24(b), c); });
  t.vop3("v_mad_u32_u24", {323, 451},
         common{[](u32 a, u32 b, u32 c) { return mad_saturable(extract_low24(a), extract_low24(b), c); }});
  constexpr auto mul_lo = common{[](u32 a, u32 b) { return a * b; }};
  t.vop3("v_mul_lo_u32", {361, 645}, mul_lo).with_cost(quarter_rate);
  t.vop3("v_mul_lo_i32", gfx7_only(363), mul_lo).with_cost(quarter_rate);
  t.vop3("v_mul_hi_u32", {362, 646}, common{mul_hi<u32>}).with_cost(quarter_rate);
  t.vop3("v_mul_hi_i32", {364, 647}, mul_hi<i32>).with_cost(quarter_rate);
  t.vop3("v_mad_u64_u32", {374, 488}, common{wide_mad}).with_cost(quarter_rate);
  t.vop3("v_mad_i64_i32", {375, 489}, signed_wide_mad).with_cost(quarter_rate).sources[2] = type_of<i64>;

  t.vop2("v_min_i32", {17, 12}, common{minimum<i32>});
  t.vop2("v_max_i32", {18, 13}, common{maximum<i32>});
  t.vop2("v_min_u32", {19, 14}, common{minimum<u32>});
  t.vop2("v_max_u32", {20, 15}, common{maximum<u32>});
  t.vop3("v_min3_i32", {338, 465}, minimum3<i32>);
  t.vop3("v_min3_u32", {339, 466}, minimum3<u32>);
  t.vop3("v_max3_i32", {341, 468}, maximum3<i32>);
  t.vop3("v_max3_u32", {342, 469}, maximum3<u32>);
  t.vop3("v_med3_i32", {344, 471}, median<i32>);
  t.vop3("v_med3_u32", {345, 472}, median<u32>);
}

template <class Builder>
void add_shift_instructions(Builder t) {
  constexpr auto half_rate = cost_class::half_rate;
  t.vop2("v_lshrrev_b32", {22, 16}, common{[](u32 n, u32 a) { return a >> (n & 31); }});
  t.vop2("v_ashrrev_i32", {24, 17}, shift_right_signed_32);
  t.vop2("v_lshlrev_b32", {26, 18}, common{[](u32 n, u32 a) { return a << (n & 31); }});
  t.vop2("v_lshr_b32", gfx7_only(21), [](u32 a, u32 n) { return a >> (n & 31); });
  t.vop2("v_ashr_i32", gfx7_only(23), [](i32 a, u32 n) { return a >> (n & 31); });
  t.vop2("v_lshl_b32", gfx7_only(25), [](u32 a, u32 n) { return a << (n & 31); });
  t.vop3("v_lshlrev_b64", gfx8(655), shift_left_64).with_cost(half_rate);
  t.vop3("v_lshrrev_b64", gfx8(656), [](u32 n, dword_pair a) { return shift_right(a, n); }).with_cost(half_rate);
  t.vop3("v_ashrrev_i64", gfx8(657), [](u32 n, dword_pair a) { return shift_right_signed(a, n); })
      .with_cost(half_rate)
      .sources[1] = type_of<i64>;
  t.vop3("v_lshl_b64", gfx7_only(353), [](dword_pair a, u32 n) { return shift_left(a, n); }).with_cost(half_rate);
  t.vop3("v_lshr_b64", gfx7_only(354), [](dword_pair a, u32 n) { return shift_right(a, n); }).with_cost(half_rate);
  t.vop3("v_ashr_i64", gfx7_only(355), [](i64 a, u32 n) { return a >> (n & 63); }).with_cost(half_rate);
  t.vop3("v_alignbit_b32", {334, 462},
         common{[](u32 high, u32 low, u32 n) { return funnel_shift_right(high, low, n); }});
  t.vop3("v_alignbyte_b32", {335, 463}, [](u32 high, u32 low, u32 n) { return funnel_shift_right(high, low, 8 * n); });
}

template <class Builder>
void add_logic_instructions(Builder t) {
  constexpr auto move = common{[](u32 a) { return a; }};
  t.vop1("v_mov_b32", {1}, move).with_operation(operation_kind::move);
  t.vop1("v_mov_fed_b32", opcodes{9}.without(feature::gfx908_instructions), move);
  t.vop1("v_mov_b64", gfx940(56), [](dword_pair a) { return a; });
  t.vop1("v_accvgpr_mov_b32", gfx90a(82), move)
      .with_traits(from_accumulator | to_accumulator | no_vop3 | no_sdwa | no_dpp);
  t.vop3p("v_accvgpr_read_b32", with_feature(feature::matrix_instructions, 88), move).with_traits(from_accumulator);
  t.vop3p("v_accvgpr_write_b32", with_feature(feature::matrix_instructions, 89), move).with_traits(to_accumulator);
  t.vop2("v_cndmask_b32", {0}, common{[](u32 a, u32 b, bool condition) { return condition ? b : a; }})
      .with_traits(float_modifiers);

  t.vop1("v_not_b32", {55, 43}, [](u32 a) { return ~a; });
  t.vop2("v_and_b32", {27, 19}, common{[](u32 a, u32 b) { return a & b; }});
  t.vop2("v_or_b32", {28, 20}, common{[](u32 a, u32 b) { return a | b; }});
  t.vop2("v_xor_b32", {29, 21}, common{[](u32 a, u32 b) { return a ^ b; }});
  t.vop2("v_xnor_b32", with_feature(feature::gfx906_instructions, 61), [](u32 a, u32 b) { return ~(a ^ b); });
  t.vop3("v_lshl_or_b32", gfx9(512), common{[](u32 a, u32 n, u32 c) { return a << (n & 31) | c; }});
  t.vop3("v_and_or_b32", gfx9(513), common{[](u32 a, u32 b, u32 c) { return (a & b) | c; }});
  t.vop3("v_or3_b32", gfx9(514), common{[](u32 a, u32 b, u32 c) { return a | b | c; }});

  t.vop3("v_bfe_u32", {328, 456},
         common{[](u32 a, u32 bit_offset, u32 width) { return extract_bit_field(a, bit_offset, width & 31); }});
  t.vop3("v_bfe_i32", {329, 457},
         [](i32 a, u32 bit_offset, u32 width) { return extract_bit_field(a, bit_offset, width & 31); });
  t.vop3("v_bfi_b32", {330, 458}, [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  t.vop3("v_bfm_b32", vop2_on_gfx7(30, 659),
         [](u32 width, u32 bit_offset) { return make_bit_mask<u32>(width, bit_offset); });
  t.vop1("v_bfrev_b32", {56, 44}, [](u32 a) { return reverse_bits(a); });
  t.vop1("v_ffbh_u32", {57, 45}, [](u32 a) { return count_leading_zeros(a); });
  t.vop1("v_ffbl_b32", {58, 46}, [](u32 a) { return count_trailing_zeros(a); });
  t.vop1("v_ffbh_i32", {59, 47}, [](i32 a) { return count_leading_sign_bits(a); });
  t.vop3("v_bcnt_u32_b32", vop2_on_gfx7(34, 651), [](u32 a, u32 b) { return count_ones(a) + b; });
  t.vop3("v_mbcnt_lo_u32_b32", vop2_on_gfx7(35, 652),
         [](u32 a, u32 b, lane_number lane) { return count_lanes_below(a, lane.value) + b; });
  t.vop3("v_mbcnt_hi_u32_b32", vop2_on_gfx7(36, 653),
         [](u32 a, u32 b, lane_number lane) { return count_lanes_below(a, std::max(lane.value, 32U) - 32) + b; });
}

template <class Builder>
void add_integer_instructions(Builder t) {
  add_carry_instructions(t);
  add_arithmetic_instructions(t);
  add_shift_instructions(t);
  add_logic_instructions(t);
}

}  // namespace
}  // namespace wave64::isa
