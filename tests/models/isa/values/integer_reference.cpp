#include <algorithm>

#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {
namespace {

i128 absolute_difference(i128 a, i128 b) { return a > b ? a - b : b - a; }
i128 median(i128 a, i128 b, i128 c) { return a + b + c - std::min({a, b, c}) - std::max({a, b, c}); }
i128 extract_low24(const lane_inputs& x, i128 value) {
  return x.mnemonic_contains("i24") ? sign_extend(value, 24) : extract_field(value, 0, 24);
}

i128 sum_absolute_differences(i128 a, i128 b, unsigned bits, bool masked = false) {
  i128 sum = 0;
  for (unsigned bit_offset = 0; bit_offset < 32; bit_offset += bits) {
    if (!masked || extract_field(b, bit_offset, bits) != 0)
      sum += absolute_difference(extract_field(a, bit_offset, bits), extract_field(b, bit_offset, bits));
  }
  return sum;
}

i128 compute_quad_sad(const lane_inputs& x, unsigned bits) {
  i128 sums = 0;
  for (unsigned n = 0; n < 4; ++n) {
    const i128 sum = sum_absolute_differences(x.a >> (8 * n), x.b, 8, x.mnemonic_contains("mq")) +
                     extract_field(x.c, n * bits, bits);
    sums = insert_field(sums, n * bits, bits, x.clamp ? std::min(sum, make_mask(bits)) : sum);
  }
  return sums;
}

i128 dot(const lane_inputs& x) {
  const auto extract_element = [&](i128 packed, unsigned bit_offset) {
    return x.mnemonic_contains("_i32_") ? sign_extend(packed >> bit_offset, x.width)
                                        : extract_field(packed, bit_offset, x.width);
  };
  i128 sum = x.c;
  for (unsigned bit_offset = 0; bit_offset < 32; bit_offset += x.width)
    sum += extract_element(x.a, bit_offset) * extract_element(x.b, bit_offset);
  return sum;
}

i128 average_bytes(const lane_inputs& x) {
  i128 result = 0;
  for (unsigned bit_offset = 0; bit_offset < 32; bit_offset += 8)
    result |=
        (extract_field(x.a, bit_offset, 8) + extract_field(x.b, bit_offset, 8) + extract_field(x.c, bit_offset, 1)) / 2
        << bit_offset;
  return result;
}

i128 permute_bytes(const lane_inputs& x) {
  const i128 bytes = x.a << 32 | x.b;
  i128 result = 0;
  for (unsigned bit_offset = 0; bit_offset < 32; bit_offset += 8) {
    const i128 selector = extract_field(x.c, bit_offset, 8);
    result |= (selector >= 13   ? 0xff
               : selector == 12 ? 0
               : selector >= 8  ? extract_field(bytes, 16 * (selector - 8) + 15, 1) * 0xff
                                : extract_field(bytes, 8 * selector, 8))
              << bit_offset;
  }
  return result;
}

/// The manual's table, with one hexadecimal digit for each entry.
i128 look_up_screen_partition(i128 index) {
  const char digit =
      "137f5fff7ffffffff26efafffbffffffdf4cff5fffdfffff9bf8fffafffeffffffff4cdf6fffeffffffff89bf99ffdffffff7f13ff9fffbf"
      "ffff6ef26ff6fff7bfffffff23bfaffff7fffffff19df5ffffefffffef8cffaffffdffff67f4fff59fffdfffffff8ceff66ffefffffff467"
      "ff6fff7fffffbf239ff9fffbffff9df1"[index];
  return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

}  // namespace

bool evaluate_comparison(const std::string& mnemonic, i128 a, i128 b) {
  const std::string_view true_predicates = a < b ? "_t_lt_le_ne_lg_" : a == b ? "_t_eq_le_ge_" : "_t_gt_ge_ne_lg_";
  const std::size_t start = mnemonic.find('_', 2);
  return true_predicates.find(std::string_view(mnemonic).substr(start, mnemonic.size() - 3 - start)) !=
         std::string::npos;
}

i128 find_first_set(i128 x, unsigned width) {
  for (unsigned n = 0; n < width; ++n) {
    if (extract_field(x, n, 1) != 0) return n;
  }
  return -1;
}

i128 reverse_bits(i128 x, unsigned width) {
  i128 result = 0;
  for (unsigned n = 0; n < width; ++n) result = result << 1 | extract_field(x, n, 1);
  return result;
}

i128 count_ones(i128 x) { return x == 0 ? 0 : 1 + count_ones(x & (x - 1)); }

std::vector<lane_reference> get_integer_references() {
  return {
      {"v_add_co_u32", "uc=uu", COMPUTES(a + b), saturates},
      {"v_sub_co_u32", "uc=uu", COMPUTES(a - b), saturates},
      {"v_subrev_co_u32", "uc=uu", COMPUTES(b - a), saturates},
      {"v_addc_co_u32", "uc=uuc", COMPUTES(a + b + c), saturates},
      {"v_subb_co_u32", "uc=uuc", COMPUTES(a - b - c), saturates},
      {"v_subbrev_co_u32", "uc=uuc", COMPUTES(b - a - c), saturates},
      {"v_(add|sub)_i16", "T=TT", COMPUTES(x.mnemonic_contains("add") ? a + b : a - b), saturates | preserves_half},
      {"v_(pk_)?add_[iu]..", "T=TT", COMPUTES(a + b), saturates},
      {"v_(pk_)?sub_[iu]..", "T=TT", COMPUTES(a - b), saturates},
      {"v_subrev_u..", "T=TT", COMPUTES(b - a), saturates},
      {"v_add3_u32", "u=uuu", COMPUTES(a + b + c)},
      {"v_xad_u32", "u=uuu", COMPUTES((a ^ b) + c)},
      {"v_lshl_add_u32", "u=uuu", COMPUTES((a << (b & 31)) + c)},
      {"v_add_lshl_u32", "u=uuu", COMPUTES((a + b) << (c & 31))},
      {"v_lshl_add_u64", "U=UuU", COMPUTES((a << ((b & 7) > 4 ? 0 : b & 7)) + c)},

      {"v_mul_[iu]32_.24", "T=TT", COMPUTES(extract_low24(x, a) * extract_low24(x, b)), saturates},
      {"v_mul_hi_[iu]32_.24", "T=TT", COMPUTES(extract_low24(x, a) * extract_low24(x, b) >> 32)},
      {"v_mad_[iu]32_.24", "T=TTT", COMPUTES(extract_low24(x, a) * extract_low24(x, b) + c), saturates},
      {"v_(pk_)?mul_lo_[iu]..", "T=TT", COMPUTES(a * b), saturates},
      {"v_mul_hi_[iu]32", "T=TT", COMPUTES(a * b >> 32)},
      {"v_mad_u64_u32", "Uc=uuU", COMPUTES(a * b + c), saturates},
      {"v_mad_i64_i32", "Ic=iiI", COMPUTES(a * b + c), saturates},
      {"v_(pk_mad|mad_legacy)_[iu]16", "T=TTT", COMPUTES(a * b + c), saturates},
      {"v_mad_[iu]16", "T=TTT", COMPUTES(a * b + c), saturates | preserves_half},
      {"v_mad_u32_u16", "u=wwu", COMPUTES(a * b + c), saturates},
      {"v_mad_i32_i16", "i=ssi", COMPUTES(a * b + c), saturates},
      {"v_dot2_u32_u16", "u=PPu", dot, saturates},
      {"v_dot2_i32_i16", "i=PPi", dot, saturates},
      {"v_dot._u32_.*", "u=uuu", dot, saturates},
      {"v_dot._i32_.*", "i=uui", dot, saturates},
      {"v_dot.c_i32_.*", "i=uuD", dot, saturates},

      {"v_(pk_)?min_[iu]..", "T=TT", COMPUTES(std::min(a, b))},
      {"v_(pk_)?max_[iu]..", "T=TT", COMPUTES(std::max(a, b))},
      {"v_min3_[iu]..", "T=TTT", COMPUTES(std::min({a, b, c})), preserves_half},
      {"v_max3_[iu]..", "T=TTT", COMPUTES(std::max({a, b, c})), preserves_half},
      {"v_med3_[iu]..", "T=TTT", COMPUTES(median(a, b, c)), preserves_half},
      {"v_cmpx?_[a-z]{1,2}_[iu]..", "c=TT", COMPUTES(evaluate_comparison(*x.mnemonic, a, b))},

      {"v_(pk_)?lshlrev_b(16|32)", "T=TT", COMPUTES(b << (a & (x.width - 1)))},
      {"v_(pk_)?[la]shrrev_.(16|32)", "T=TT", COMPUTES(b >> (a & (x.width - 1)))},
      {"v_lshlrev_b64", "T=uT", COMPUTES(b << (a & 63))},
      {"v_[la]shrrev_.64", "T=uT", COMPUTES(b >> (a & 63))},
      {"v_lshl_b..", "T=Tu", COMPUTES(a << (b & (x.width - 1)))},
      {"v_[la]shr_...", "T=Tu", COMPUTES(a >> (b & (x.width - 1)))},
      {"v_alignbit_b32", "u=uuu", COMPUTES((a << 32 | b) >> (c & 31))},
      {"v_alignbyte_b32", "u=uuu", COMPUTES((a << 32 | b) >> (c & 3) * 8)},

      {"v_mov_b..", "T=T", COMPUTES(a)},
      {"v_cndmask_b32", "u=uuc", COMPUTES(c != 0 ? b : a), sign_modifiers},
      {"v_not_b32", "u=u", COMPUTES(~a)},
      {"v_and_b32", "u=uu", COMPUTES(a & b)},
      {"v_or_b32", "u=uu", COMPUTES(a | b)},
      {"v_xor_b32", "u=uu", COMPUTES(a ^ b)},
      {"v_xnor_b32", "u=uu", COMPUTES(~(a ^ b))},
      {"v_lshl_or_b32", "u=uuu", COMPUTES(a << (b & 31) | c)},
      {"v_and_or_b32", "u=uuu", COMPUTES((a & b) | c)},
      {"v_or3_b32", "u=uuu", COMPUTES(a | b | c)},
      {"v_bfe_u32", "u=uuu", COMPUTES(extract_field(a, b & 31, c & 31))},
      {"v_bfe_i32", "i=iuu", COMPUTES(sign_extend(a >> (b & 31), c & 31))},
      {"v_bfi_b32", "u=uuu", COMPUTES((a & b) | (~a & c))},
      {"v_bfm_b32", "u=uu", COMPUTES(make_mask(a & 31) << (b & 31))},
      {"v_bfrev_b32", "u=u", COMPUTES(reverse_bits(a, 32))},
      {"v_ffbl_b32", "u=u", COMPUTES(find_first_set(a, 32))},
      {"v_ffbh_[iu]32", "T=T", COMPUTES(find_first_set(reverse_bits(a < 0 ? ~a : a, 32), 32))},
      {"v_bcnt_u32_b32", "u=uu", COMPUTES(count_ones(a) + b)},
      {"v_mbcnt_lo_u32_b32", "u=uu", COMPUTES(count_ones(a & ((i128{1} << x.lane) - 1)) + b)},
      {"v_mbcnt_hi_u32_b32", "u=uu", COMPUTES(count_ones(a << 32 & ((i128{1} << x.lane) - 1)) + b)},
      {"v_perm_b32", "u=uuu", permute_bytes},
      {"v_screen_partition_4se_b32", "u=u", COMPUTES(look_up_screen_partition(a & 0xff))},

      {"v_lerp_u8", "u=uuu", average_bytes},
      {"v_m?sad_u[0-9]+", "u=uuu", COMPUTES(sum_absolute_differences(a, b, x.width, x.mnemonic_contains("msad")) + c),
       saturates},
      {"v_sad_hi_u8", "u=uuu", COMPUTES((sum_absolute_differences(a, b, 8) << 16) + c), saturates},
      {"v_m?qsad_pk_u16_u8", "U=UuU", COMPUTES(compute_quad_sad(x, 16))},
      {"v_mqsad_u32_u8", "Q=UuQ", COMPUTES(compute_quad_sad(x, 32))},
  };
}

}  // namespace wave64::test
