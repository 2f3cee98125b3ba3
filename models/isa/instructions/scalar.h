// Scalar arithmetic, logic and comparisons.
#pragma once

#include <functional>

#include <wave64/models/isa/arithmetic/bits.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

template <class T>
constexpr flagged<T> flag_nonzero(T x) {
  return {x, x != 0};
}
/// SCC is set if `exact` does not fit in `T`.
template <class T>
constexpr flagged<T> flag_overflow(i64 exact) {
  return {static_cast<T>(exact), static_cast<T>(exact) != exact};
}

template <class T>
constexpr flagged<T> extract_scalar_bit_field(T x, u32 field) {
  return flag_nonzero(extract_bit_field(x, field, std::min<u32>(field >> 16 & 0x7f, 8 * sizeof(T))));
}

/// A bit for each group of four that has one set, at the group's lowest bit.
template <class T>
constexpr T or_reduce_quads(T x) {
  return (x | x >> 1 | x >> 2 | x >> 3) & (~T{0} / 15);
}
template <class T>
constexpr T compute_quad_mask(T x) {
  T mask = 0;
  for (unsigned n = 0; n < 2 * sizeof(T); ++n) mask |= (or_reduce_quads(x) >> 4 * n & 1) << n;
  return mask;
}
constexpr u64 replicate_bits(u32 x) {
  u64 result = 0;
  for (unsigned n = 0; n < 32; ++n) result |= u64{x >> n & 1} * 3 << 2 * n;
  return result;
}
constexpr u32 abs_i32(u32 x) { return static_cast<i32>(x) < 0 ? 0 - x : x; }

/// Instructions with 32-bit and 64-bit forms, with the wider one at the next opcode.
template <class T, class Builder>
void add_bitwise_instructions(Builder t) {
  using S = std::make_signed_t<T>;
  static constexpr int opcode_offset = sizeof(T) == 8 ? 1 : 0;
  const auto add_size_suffix = [](const char* base_name) {
    return std::string(base_name) + (opcode_offset != 0 ? "64" : "32");
  };
  const auto make_opcodes = [=](int si, int vi) { return opcodes{si + opcode_offset, vi + opcode_offset}; };

  t.sop2(add_size_suffix("s_cselect_b"), make_opcodes(10, 10), [](T a, T b, bool scc) { return scc ? a : b; });
  t.sop2(add_size_suffix("s_and_b"), make_opcodes(14, 12), [](T a, T b) { return flag_nonzero(a & b); });
  t.sop2(add_size_suffix("s_or_b"), make_opcodes(16, 14), [](T a, T b) { return flag_nonzero(a | b); });
  t.sop2(add_size_suffix("s_xor_b"), make_opcodes(18, 16), [](T a, T b) { return flag_nonzero(a ^ b); });
  t.sop2(add_size_suffix("s_andn2_b"), make_opcodes(20, 18), [](T a, T b) { return flag_nonzero(a & ~b); });
  t.sop2(add_size_suffix("s_orn2_b"), make_opcodes(22, 20), [](T a, T b) { return flag_nonzero(a | ~b); });
  t.sop2(add_size_suffix("s_nand_b"), make_opcodes(24, 22), [](T a, T b) { return flag_nonzero(~(a & b)); });
  t.sop2(add_size_suffix("s_nor_b"), make_opcodes(26, 24), [](T a, T b) { return flag_nonzero(~(a | b)); });
  t.sop2(add_size_suffix("s_xnor_b"), make_opcodes(28, 26), [](T a, T b) { return flag_nonzero(~(a ^ b)); });
  t.sop2(add_size_suffix("s_lshl_b"), make_opcodes(30, 28),
         [](T a, u32 n) { return flag_nonzero(a << mask_shift_count<T>(n)); });
  t.sop2(add_size_suffix("s_lshr_b"), make_opcodes(32, 30),
         [](T a, u32 n) { return flag_nonzero(a >> mask_shift_count<T>(n)); });
  t.sop2(add_size_suffix("s_ashr_i"), make_opcodes(34, 32),
         [](S a, u32 n) { return flag_nonzero(a >> mask_shift_count<T>(n)); });
  t.sop2(add_size_suffix("s_bfm_b"), make_opcodes(36, 34),
         [](u32 width, u32 bit_offset) { return make_bit_mask<T>(width, bit_offset); });
  t.sop2(add_size_suffix("s_bfe_u"), make_opcodes(39 + opcode_offset, 37 + opcode_offset),
         [](T a, u32 field) { return extract_scalar_bit_field(a, field); });
  t.sop2(add_size_suffix("s_bfe_i"), make_opcodes(40 + opcode_offset, 38 + opcode_offset),
         [](S a, u32 field) { return extract_scalar_bit_field(a, field); });

  t.sop1(add_size_suffix("s_mov_b"), make_opcodes(3, 0), [](T a) { return a; });
  t.sop1(add_size_suffix("s_cmov_b"), make_opcodes(5, 2), [](T a, T old, bool scc) {
     return scc ? a : old;
   }).with_traits(accumulates);
  t.sop1(add_size_suffix("s_not_b"), make_opcodes(7, 4), [](T a) { return flag_nonzero(~a); });
  t.sop1(add_size_suffix("s_wqm_b"), make_opcodes(9, 6), [](T a) { return flag_nonzero(or_reduce_quads(a) * 15); });
  t.sop1(add_size_suffix("s_brev_b"), make_opcodes(11, 8), [](T a) { return reverse_bits(a); });
  t.sop1(add_size_suffix("s_bcnt0_i32_b"), make_opcodes(13, 10), [](T a) { return flag_nonzero(count_ones(~a)); });
  t.sop1(add_size_suffix("s_bcnt1_i32_b"), make_opcodes(15, 12), [](T a) { return flag_nonzero(count_ones(a)); });
  t.sop1(add_size_suffix("s_ff0_i32_b"), make_opcodes(17, 14), [](T a) { return count_trailing_zeros(~a); });
  t.sop1(add_size_suffix("s_ff1_i32_b"), make_opcodes(19, 16), [](T a) { return count_trailing_zeros(a); });
  t.sop1(add_size_suffix("s_flbit_i32_b"), make_opcodes(21, 18), [](T a) { return count_leading_zeros(a); });
  t.sop1(opcode_offset != 0 ? "s_flbit_i32_i64" : "s_flbit_i32", make_opcodes(23, 20),
         [](S a) { return count_leading_sign_bits(a); });
  t.sop1(add_size_suffix("s_bitset0_b"), make_opcodes(27, 24), [](u32 n, T old) {
     return old & ~make_bit_mask<T>(1, n);
   }).with_traits(accumulates);
  t.sop1(add_size_suffix("s_bitset1_b"), make_opcodes(29, 26), [](u32 n, T old) {
     return old | make_bit_mask<T>(1, n);
   }).with_traits(accumulates);
  t.sop1(add_size_suffix("s_quadmask_b"), make_opcodes(44, 40), [](T a) { return flag_nonzero(compute_quad_mask(a)); });

  t.sopc(add_size_suffix("s_bitcmp0_b"), {12 + 2 * opcode_offset},
         [](T a, u32 n) { return (a & make_bit_mask<T>(1, n)) == 0; });
  t.sopc(add_size_suffix("s_bitcmp1_b"), {13 + 2 * opcode_offset},
         [](T a, u32 n) { return (a & make_bit_mask<T>(1, n)) != 0; });
}

template <class Relation, class Builder>
void add_scalar_comparison(Builder t, const std::string& name, int n) {
  t.sopc("s_cmp_" + name + "_i32", {n}, [](i32 a, i32 b) { return Relation{}(a, b); });
  t.sopc("s_cmp_" + name + "_u32", {n + 6}, [](u32 a, u32 b) { return Relation{}(a, b); });
  t.sopk("s_cmpk_" + name + "_i32", {n + 3, n + 2}, [](i32 k, i32 a) { return Relation{}(a, k); });
  t.sopk("s_cmpk_" + name + "_u32", {n + 9, n + 8}, [](u32 k, u32 a) { return Relation{}(a, k); });
}

template <class Builder>
void add_exec_instructions(Builder t) {
  t.sop1_saveexec("s_and_saveexec_b64", {36, 32}, [](u64 a, u64 exec) { return a & exec; });
  t.sop1_saveexec("s_or_saveexec_b64", {37, 33}, [](u64 a, u64 exec) {
     return a | exec;
   }).with_traits(enters_whole_wave_mode);
  t.sop1_saveexec("s_xor_saveexec_b64", {38, 34}, [](u64 a, u64 exec) { return a ^ exec; });
  t.sop1_saveexec("s_andn2_saveexec_b64", {39, 35}, [](u64 a, u64 exec) { return a & ~exec; });
  t.sop1_saveexec("s_orn2_saveexec_b64", {40, 36}, [](u64 a, u64 exec) { return a | ~exec; });
  t.sop1_saveexec("s_nand_saveexec_b64", {41, 37}, [](u64 a, u64 exec) { return ~(a & exec); });
  t.sop1_saveexec("s_nor_saveexec_b64", {42, 38}, [](u64 a, u64 exec) { return ~(a | exec); });
  t.sop1_saveexec("s_xnor_saveexec_b64", {43, 39}, [](u64 a, u64 exec) { return ~(a ^ exec); });
  t.sop1_saveexec("s_andn1_saveexec_b64", gfx9(51), [](u64 a, u64 exec) { return ~a & exec; });
  t.sop1_saveexec("s_orn1_saveexec_b64", gfx9(52), [](u64 a, u64 exec) { return ~a | exec; });
  t.sop1_wrexec("s_andn1_wrexec_b64", gfx9(53), [](u64 a, u64 exec) { return ~a & exec; });
  t.sop1_wrexec("s_andn2_wrexec_b64", gfx9(54), [](u64 a, u64 exec) { return a & ~exec; });
}

template <class Builder>
void add_scalar_instructions(Builder t) {
  t.sop2("s_add_u32", {0}, [](u32 a, u32 b) { return flag_overflow<u32>(i64{a} + b); });
  t.sop2("s_sub_u32", {1}, [](u32 a, u32 b) { return flag_overflow<u32>(i64{a} - b); });
  t.sop2("s_add_i32", {2}, [](i32 a, i32 b) { return flag_overflow<i32>(i64{a} + b); });
  t.sop2("s_sub_i32", {3}, [](i32 a, i32 b) { return flag_overflow<i32>(i64{a} - b); });
  t.sop2("s_addc_u32", {4}, [](u32 a, u32 b, bool carry) { return flag_overflow<u32>(i64{a} + b + carry); });
  t.sop2("s_subb_u32", {5}, [](u32 a, u32 b, bool borrow) { return flag_overflow<u32>(i64{a} - b - borrow); });
  t.sop2("s_min_i32", {6}, [](i32 a, i32 b) { return flagged{std::min(a, b), a < b}; });
  t.sop2("s_min_u32", {7}, [](u32 a, u32 b) { return flagged{std::min(a, b), a < b}; });
  t.sop2("s_max_i32", {8}, [](i32 a, i32 b) { return flagged{std::max(a, b), a > b}; });
  t.sop2("s_max_u32", {9}, [](u32 a, u32 b) { return flagged{std::max(a, b), a > b}; });
  t.sop2("s_mul_i32", {38, 36}, [](u32 a, u32 b) { return a * b; });
  t.sop2("s_absdiff_i32", {44, 42}, [](u32 a, u32 b) { return flag_nonzero(abs_i32(a - b)); });
  t.sop2("s_mul_hi_u32", gfx9(44), [](u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); });
  t.sop2("s_mul_hi_i32", gfx9(45), [](i32 a, i32 b) { return static_cast<i32>(i64{a} * b >> 32); });
  t.sop2("s_lshl1_add_u32", gfx9(46), [](u32 a, u32 b) { return flag_overflow<u32>((i64{a} << 1) + b); });
  t.sop2("s_lshl2_add_u32", gfx9(47), [](u32 a, u32 b) { return flag_overflow<u32>((i64{a} << 2) + b); });
  t.sop2("s_lshl3_add_u32", gfx9(48), [](u32 a, u32 b) { return flag_overflow<u32>((i64{a} << 3) + b); });
  t.sop2("s_lshl4_add_u32", gfx9(49), [](u32 a, u32 b) { return flag_overflow<u32>((i64{a} << 4) + b); });
  t.sop2("s_pack_ll_b32_b16", gfx9(50), [](u32 a, u32 b) { return pack_halves(a, b); });
  t.sop2("s_pack_lh_b32_b16", gfx9(51), [](u32 a, u32 b) { return pack_halves(a, b >> 16); });
  t.sop2("s_pack_hh_b32_b16", gfx9(52), [](u32 a, u32 b) { return pack_halves(a >> 16, b >> 16); });

  t.sop1("s_sext_i32_i8", {25, 22}, [](i32 a) { return extract_element<8>(a, 0); });
  t.sop1("s_sext_i32_i16", {26, 23}, [](i32 a) { return extract_element<16>(a, 0); });
  t.sop1("s_abs_i32", {52, 48}, [](u32 a) { return flag_nonzero(abs_i32(a)); });
  t.sop1("s_bitreplicate_b64_b32", gfx9(55), [](u32 a) { return replicate_bits(a); });

  t.sopk("s_movk_i32", {0}, [](i32 k) { return k; });
  t.sopk("s_cmovk_i32", {2, 1}, [](i32 k, i32 old, bool scc) { return scc ? k : old; }).with_traits(accumulates);
  t.sopk("s_addk_i32", {15, 14}, [](i32 k, i32 old) {
     return flag_overflow<i32>(i64{old} + k);
   }).with_traits(accumulates);
  t.sopk("s_mulk_i32", {16, 15}, [](i32 k, i32 old) {
     return static_cast<i32>(i64{old} * k);
   }).with_traits(accumulates);

  t.sopc("s_cmp_eq_u64", gfx8(18), [](u64 a, u64 b) { return a == b; });
  t.sopc("s_cmp_lg_u64", gfx8(19), [](u64 a, u64 b) { return a != b; });
  add_scalar_comparison<std::equal_to<>>(t, "eq", 0);
  add_scalar_comparison<std::not_equal_to<>>(t, "lg", 1);
  add_scalar_comparison<std::greater<>>(t, "gt", 2);
  add_scalar_comparison<std::greater_equal<>>(t, "ge", 3);
  add_scalar_comparison<std::less<>>(t, "lt", 4);
  add_scalar_comparison<std::less_equal<>>(t, "le", 5);

  add_bitwise_instructions<u32>(t);
  add_bitwise_instructions<u64>(t);
  add_exec_instructions(t);
}

}  // namespace
}  // namespace wave64::isa
