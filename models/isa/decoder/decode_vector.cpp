#include <wave64/models/isa/decoder/decoder.h>

namespace wave64::isa {
namespace {

bool is_condition(operand_type type) { return type.kind == number::condition; }

operand_type get_source_type(const decoder& d, unsigned n) {
  operand_type type = d.get_definition().sources.at(n);
  if (d.get_definition().has(packed)) type.elements = 2;
  if (d.get_definition().has(mixed) && (d.out.vector.op_sel_hi >> n & 1) != 0) type.bits = 16;
  return type;
}

bool has_double_result(const decoder& d) { return d.get_definition().result == operand_type{number::real, 64}; }

bool has_sign_modifiers(const decoder& d, unsigned n) {
  return d.get_definition().sources.at(n).is_real() || d.get_definition().has(float_modifiers);
}

/// The integer source of a floating-point instruction uses the neg bit for sext.
void set_sign_modifiers(decoder& d, unsigned n, bool neg, bool abs) {
  operand& source = d.out.sources.at(n);
  source.neg = neg && has_sign_modifiers(d, n);
  source.abs = abs && has_sign_modifiers(d, n);
  source.sext = neg && !has_sign_modifiers(d, n) && has_sign_modifiers(d, 0) && !has_op_sel_syntax(d.get_definition());
}

/// `mask_id` is the destination of a condition: a comparison's result, or a carry.
void decode_results(decoder& d, unsigned index, unsigned mask_id) {
  const instruction_definition& definition = d.get_definition();
  operand_type type = definition.result;
  if (definition.has(packed)) type.elements = 2;
  if (is_condition(type)) {
    d.set_result(d.decode_scalar_register(mask_id, type));
  } else if (definition.has(scalar_result)) {
    d.set_result(d.decode_scalar_register(index, type));
  } else {
    d.set_result(d.decode_vector_register(index, type, definition.has(to_accumulator)));
  }
  d.set_flag(d.decode_scalar_register(mask_id, definition.flag));
}

/// The operands of VOP1, VOP2 and VOPC, whose first two sources have the 9-bit numbers given.
void decode_short_operands(decoder& d, unsigned first, unsigned second, unsigned mask_id = scalar_id::vcc) {
  const instruction_definition& definition = d.get_definition();
  decode_results(d, d.get_field(24, 17), mask_id);
  const std::array ids = definition.has(literal_second)  ? std::array<unsigned, 3>{first, scalar_id::literal, second}
                         : definition.has(literal_third) ? std::array<unsigned, 3>{first, second, scalar_id::literal}
                                                         : std::array<unsigned, 3>{first, second, scalar_id::vcc};
  for (unsigned n = 0; n < count_encoded_sources(definition); ++n)
    d.out.sources.at(n) = d.decode_source(ids.at(n), get_source_type(d, n));
}

unsigned get_second_source_id(const decoder& d) {
  // SI's v_readlane_b32 and v_writelane_b32 have the lane's scalar operand here.
  return d.get_definition().codes.vop2_on_si && d.get_definition().has(no_vop3) ? d.get_field(16, 9)
                                                                                : 256 + d.get_field(16, 9);
}

sdwa_select decode_sdwa_select(decoder& d, unsigned low) {
  d.require(d.get_field(low + 2, low) <= static_cast<u8>(sdwa_select::dword));
  return static_cast<sdwa_select>(d.get_field(low + 2, low));
}

void decode_sdwa(decoder& d) {
  const bool is_gfx9 = d.has_feature(feature::gfx9_instructions);
  const bool is_compare = d.get_definition().format == encoding::vopc;
  vector_modifiers& modifiers = d.out.vector;
  modifiers.form = vector_form::sdwa;
  decode_short_operands(d, d.get_field(39, 32) + (is_gfx9 && d.test_bit(55) ? 0 : 256),
                        d.get_field(16, 9) + (is_gfx9 && d.test_bit(63) ? 0 : 256),
                        is_gfx9 && is_compare && d.test_bit(47) ? d.get_field(46, 40) : scalar_id::vcc);
  if (!(is_gfx9 && is_compare)) modifiers.clamp = d.test_bit(45);
  if (is_gfx9 && !is_compare) modifiers.omod = d.get_field_u8(47, 46);
  if (d.out.result.has_lanes() && !d.get_definition().has(no_result_select)) {
    d.out.result.select = decode_sdwa_select(d, 40);
    d.require(d.get_field(44, 43) <= static_cast<u8>(unused_bits::preserve));
    modifiers.dst_unused = static_cast<unused_bits>(d.get_field(44, 43));
    if (modifiers.dst_unused == unused_bits::preserve && d.out.result.select != sdwa_select::dword)
      d.out.result.access = direction::read_write;
  }
  for (unsigned n = 0; n < std::min(count_encoded_sources(d.get_definition()), 2U); ++n) {
    operand& source = d.out.sources.at(n);
    source.select = decode_sdwa_select(d, 48 + 8 * n);
    if (has_sign_modifiers(d, n)) {
      set_sign_modifiers(d, n, d.test_bit(52 + 8 * n), d.test_bit(53 + 8 * n));
    } else {
      source.sext = d.test_bit(51 + 8 * n);
    }
    d.require(source.dwords() == 1 && (source.has_lanes() || source.index != scalar_id::literal));
  }
  d.require(!d.get_definition().has(is_gfx9 ? no_sdwa | accumulates : no_sdwa));
  d.require(!has_double_result(d));
}

bool is_dpp_control(const decoder& d, unsigned control) {
  const bool is_broadcast = control >> 4 == 0x15 && d.has_feature(feature::gfx90a_instructions);
  if (d.get_definition().sources[0].dwords() > 1 || has_double_result(d)) return is_broadcast;
  const bool shifts_rows = control > 0x100 && control < 0x130 && control % 16 != 0;
  const bool shifts_wave = control >> 4 == 0x13 && control % 4 == 0;
  return control < 0x100 || shifts_rows || shifts_wave || (control >= 0x140 && control <= 0x143) || is_broadcast;
}

void decode_dpp(decoder& d) {
  vector_modifiers& modifiers = d.out.vector;
  modifiers.form = vector_form::dpp;
  decode_short_operands(d, 256 + d.get_field(39, 32), 256 + d.get_field(16, 9));
  modifiers.dpp_control = d.get_field(48, 40);
  modifiers.bound_control = d.test_bit(51);
  modifiers.bank_mask = d.get_field_u8(59, 56);
  modifiers.row_mask = d.get_field_u8(63, 60);
  for (unsigned n = 0; n < std::min(count_encoded_sources(d.get_definition()), 2U); ++n)
    set_sign_modifiers(d, n, d.test_bit(52 + 2 * n), d.test_bit(53 + 2 * n));
  d.require(!d.get_definition().has(no_dpp) && is_dpp_control(d, modifiers.dpp_control));
}

void decode_long_sources(decoder& d) {
  for (unsigned n = 0; n < count_encoded_sources(d.get_definition()); ++n) {
    const unsigned id = d.get_field(40 + 9 * n, 32 + 9 * n);
    d.out.sources.at(n) = d.decode_source(id, get_source_type(d, n));
    d.require(id != scalar_id::literal && (id < 256 || !is_condition(get_source_type(d, n))));
  }
}

void decode_vop3(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  const bool has_carry_field = static_cast<bool>(definition.flag);
  vector_modifiers& modifiers = d.out.vector;
  modifiers.form = vector_form::vop3;
  modifiers.clamp = d.is_si() ? !has_carry_field && d.test_bit(11) : d.test_bit(15);
  modifiers.omod = d.get_field_u8(60, 59);
  if (definition.has(has_op_sel) && d.has_feature(feature::gfx9_instructions))
    modifiers.op_sel = d.get_field_u8(14, 11);
  decode_results(d, d.get_field(7, 0), has_carry_field ? d.get_field(14, 8) : d.get_field(7, 0));
  decode_long_sources(d);
  for (unsigned n = 0; n < count_encoded_sources(definition); ++n)
    set_sign_modifiers(d, n, d.test_bit(61 + n), !has_carry_field && d.test_bit(8 + n));
}

void decode_matrix(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  vector_modifiers& modifiers = d.out.vector;
  const bool uses_accumulators = !d.has_feature(feature::unified_vector_registers) || d.test_bit(15);
  modifiers.cbsz = d.get_field_u8(10, 8);
  modifiers.abid = d.get_field_u8(14, 11);
  modifiers.blgp = d.get_field_u8(63, 61);
  d.set_result(d.decode_vector_register(d.get_field(7, 0), definition.result, uses_accumulators));
  for (unsigned n = 0; n < 3; ++n) {
    const unsigned id = d.get_field(40 + 9 * n, 32 + 9 * n);
    operand& source = d.out.sources.at(n) = d.decode_source(id, definition.sources.at(n));
    const bool is_addend = n == 2 && !definition.has(excluded);
    if (source.has_lanes() && (n < 2 ? d.test_bit(59 + n) : is_addend && uses_accumulators))
      source.kind = operand_kind::accumulator;
    d.require(source.has_lanes() || (is_addend && id >= scalar_id::zero && id < scalar_id::lds_direct));
  }
}

void decode_vop3p(decoder& d) {
  vector_modifiers& modifiers = d.out.vector;
  modifiers.form = vector_form::vop3;
  if (d.get_definition().matrix.size != 0) {
    decode_matrix(d);
    return;
  }
  modifiers.neg_hi = d.get_field_u8(10, 8);
  modifiers.op_sel = d.get_field_u8(13, 11);
  modifiers.op_sel_hi = static_cast<u8>(d.get_field(14, 14) << 2 | d.get_field(60, 59));
  modifiers.clamp = d.test_bit(15);
  modifiers.neg_lo = d.get_field_u8(63, 61);
  decode_results(d, d.get_field(7, 0), 0);
  decode_long_sources(d);
}

}  // namespace

unsigned count_encoded_sources(const instruction_definition& definition) {
  unsigned count = 0;
  while (count < definition.sources.size() && definition.sources.at(count)) ++count;
  return count - (definition.has(accumulates) ? 1 : 0);
}

bool has_op_sel_syntax(const instruction_definition& definition) {
  return definition.format == encoding::vop3 && definition.has(has_op_sel) &&
         definition.has(preserves_other_half | accumulates);
}

void decode_vector_alu(decoder& d, encoding format) {
  const instruction_definition& definition = d.get_definition();
  const unsigned first = d.get_field(8, 0);
  if (format == encoding::vop3p) {
    decode_vop3p(d);
  } else if (format == encoding::vop3) {
    decode_vop3(d);
  } else if (first == scalar_id::sdwa && d.out.dwords == 2) {
    decode_sdwa(d);
  } else if (first == scalar_id::dpp && d.out.dwords == 2) {
    decode_dpp(d);
  } else {
    decode_short_operands(d, first, get_second_source_id(d));
  }

  if (definition.has(accumulates)) {
    d.tie_result_to_source();
    d.out.sources[2].select = sdwa_select::dword;
  }
  if (definition.has(from_accumulator | swaps)) d.require(d.out.sources[0].has_lanes());
  if (definition.has(from_accumulator)) d.out.sources[0].kind = operand_kind::accumulator;
  if (definition.has(swaps)) d.out.result.access = d.out.sources[0].access = direction::read_write;
  for (const operand& source : d.out.sources) {
    d.require(source.dwords() <= 2 || source.has_lanes() || definition.matrix.size != 0);
  }
}

}  // namespace wave64::isa
