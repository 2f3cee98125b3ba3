// Instructions that add up the nibbles, bytes or halves of a dword: averages, absolute differences and dot products.
#pragma once

#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/arithmetic/element_sums.h>
#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

constexpr u32 absolute_difference(u32 a, u32 b) { return std::max(a, b) - std::min(a, b); }

constexpr saturable<u32> add_saturable(u32 a, u32 b) { return {a + b, a + std::min(b, ~a)}; }

template <bool Masked, unsigned Shift = 0>
constexpr auto sad_bytes = [](u32 /*a*/, u32 /*b*/, u32 c, byte_distances<Masked> distances) {
  return add_saturable(distances.values[0] << Shift, c);
};

template <bool Masked>
constexpr auto quad_sad_packed = [](dword_pair /*a*/, u32 /*b*/, dword_pair sums, byte_distances<Masked, 4> distances) {
  const auto sum = [=](unsigned n) {
    return distances.values[n] + extract_element<16>(n < 2 ? sums.low : sums.high, n % 2);
  };
  const auto saturated_sum = [=](unsigned n) { return std::min(sum(n), 0xffffU); };
  return saturable<dword_pair>{
      {pack_halves(sum(0), sum(1)), pack_halves(sum(2), sum(3))},
      {pack_halves(saturated_sum(0), saturated_sum(1)), pack_halves(saturated_sum(2), saturated_sum(3))}};
};

constexpr auto quad_sad = [](dword_pair /*a*/, u32 /*b*/, dword_quad sums, byte_distances<true, 4> distances) {
  const auto sum = [&](unsigned n) { return add_saturable(distances.values[n], sums.dwords[n]); };
  return saturable<dword_quad>{{sum(0).wrapped, sum(1).wrapped, sum(2).wrapped, sum(3).wrapped},
                               {sum(0).saturated, sum(1).saturated, sum(2).saturated, sum(3).saturated}};
};

template <class T, unsigned Bits>
constexpr auto dot_product =
    [](T /*a*/, T /*b*/, T c, sum_of_products<T, Bits> products) { return mad_saturable<T>(products.value, 1, c); };

template <class Element, class T>
constexpr auto dot_product_16 = [](packed_pair<Element> a, packed_pair<Element> b, T c) {
  const auto product = [=](unsigned n) {
    return extract_element<16>(static_cast<T>(a.bits), n) * extract_element<16>(static_cast<T>(b.bits), n);
  };
  return saturable<T>{static_cast<T>(static_cast<u32>(product(0)) + static_cast<u32>(product(1)) + static_cast<u32>(c)),
                      make_saturable<T>(i64{product(0)} + product(1) + c).saturated};
};

template <class Builder>
void add_sad_instructions(Builder t) {
  constexpr auto quarter_rate = cost_class::quarter_rate;
  t.vop3("v_lerp_u8", {333, 461}, [](u32 a, u32 b, u32 round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
  });
  t.vop3("v_sad_u8", {346, 473}, sad_bytes<false>);
  t.vop3("v_sad_hi_u8", {347, 474}, sad_bytes<false, 16>);
  t.vop3("v_sad_u16", {348, 475}, [](u32 a, u32 b, u32 c) {
    return add_saturable(absolute_difference(a & 0xffff, b & 0xffff) + absolute_difference(a >> 16, b >> 16), c);
  });
  t.vop3("v_sad_u32", {349, 476}, [](u32 a, u32 b, u32 c) { return add_saturable(absolute_difference(a, b), c); });
  t.vop3("v_msad_u8", {369, 484}, sad_bytes<true>);
  t.vop3("v_qsad_pk_u16_u8", {370, 485}, quad_sad_packed<false>).with_cost(quarter_rate);
  t.vop3("v_mqsad_pk_u16_u8", {371, 486}, quad_sad_packed<true>).with_cost(quarter_rate);
  t.vop3("v_mqsad_u32_u8", {373, 487}, quad_sad).with_cost(quarter_rate);
}

template <class Builder>
void add_dot_instructions(Builder t) {
  t.vop3p("v_dot2_i32_i16", with_feature(feature::dot_instructions, 38), dot_product_16<i16, i32>)
      .with_traits(sums_products);
  t.vop3p("v_dot2_u32_u16", with_feature(feature::dot_instructions, 39), dot_product_16<u16, u32>)
      .with_traits(sums_products);
  t.vop3p("v_dot4_i32_i8", with_feature(feature::dot_instructions, 40), dot_product<i32, 8>).with_traits(sums_products);
  t.vop3p("v_dot4_u32_u8", with_feature(feature::dot_instructions, 41), dot_product<u32, 8>).with_traits(sums_products);
  t.vop3p("v_dot8_i32_i4", with_feature(feature::dot_instructions, 42), dot_product<i32, 4>).with_traits(sums_products);
  t.vop3p("v_dot8_u32_u4", with_feature(feature::dot_instructions, 43), dot_product<u32, 4>).with_traits(sums_products);
  t.vop2("v_dot2c_i32_i16", with_feature(feature::gfx908_instructions, 56), dot_product_16<i16, i32>)
      .with_traits(sums_products | accumulates | no_sdwa);
  t.vop2("v_dot4c_i32_i8", with_feature(feature::gfx908_instructions, 57), dot_product<i32, 8>)
      .with_traits(sums_products | accumulates | no_sdwa);
  t.vop2("v_dot8c_i32_i4", with_feature(feature::gfx908_instructions, 58), dot_product<i32, 4>)
      .with_traits(sums_products | accumulates | no_sdwa);
}

template <class Builder>
void add_element_sum_instructions(Builder t) {
  add_sad_instructions(t);
  add_dot_instructions(t);
}

}  // namespace
}  // namespace wave64::isa
