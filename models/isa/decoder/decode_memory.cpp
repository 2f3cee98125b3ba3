#include <wave64/models/isa/decoder/decoder.h>

namespace wave64::isa {
namespace {

i32 sign_extend(u32 value, unsigned bit_count) {
  return static_cast<i32>(value << (32 - bit_count)) >> (32 - bit_count);
}

bool is_atomic(const decoder& d) { return d.get_definition().memory.access.command == lane_command::atomic; }

/// An atomic has a result only if GLC is set.
operand_type get_result_type(const decoder& d) {
  return is_atomic(d) && !d.out.memory.cache.glc ? operand_type{} : d.get_definition().result;
}

/// gfx90a's ACC bit moves a memory instruction's data to the AccVGPRs.
operand decode_data_register(decoder& d, unsigned index, operand_type type, unsigned acc_bit) {
  return d.decode_vector_register(index, type, d.has_feature(feature::unified_vector_registers) && d.test_bit(acc_bit));
}

void set_load_result(decoder& d, operand result) {
  d.set_result(result);
  if (result && d.get_definition().memory.half != half_select::none) d.out.result.access = direction::read_write;
}

void decode_smrd(decoder& d) {
  memory_modifiers& modifiers = d.out.memory;
  d.set_result(d.decode_scalar_register(d.get_field(21, 15), d.get_definition().result));
  d.out.sources[0] = d.decode_scalar_register(2U * d.get_field(14, 9), d.get_definition().sources[0]);
  modifiers.has_offset = d.out.sources[0] && (d.test_bit(8) || d.out.dwords == 2);
  if (modifiers.has_offset) {
    modifiers.offset = static_cast<i32>(d.test_bit(8) ? d.get_field(7, 0) : d.out.words[1]);
  } else if (d.out.sources[0]) {
    d.out.sources[2] = d.decode_scalar_register(d.get_field(7, 0), make_untyped(1));
  }
}

void decode_smem(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  memory_modifiers& modifiers = d.out.memory;
  const bool is_gfx9 = d.has_feature(feature::gfx9_instructions);
  modifiers.cache.glc = d.test_bit(16);
  d.set_result(d.decode_scalar_register(d.get_field(12, 6), get_result_type(d)));
  d.out.sources[0] = d.decode_scalar_register(2U * d.get_field(5, 0), definition.sources[0]);
  d.out.sources[1] = d.decode_scalar_register(d.get_field(12, 6), definition.sources[1]);
  modifiers.has_offset = d.out.sources[0] && d.test_bit(17);
  if (!d.out.sources[0]) return;
  if (modifiers.has_offset) {
    modifiers.offset = is_gfx9 ? sign_extend(d.get_field_u32(52, 32), 21) : static_cast<i32>(d.get_field_u32(51, 32));
  }
  if (is_gfx9 && d.test_bit(14)) {
    d.out.sources[2] = d.decode_scalar_register(d.get_field(63, 57), make_untyped(1));
  } else if (!modifiers.has_offset) {
    d.out.sources[2] = d.decode_scalar_register(d.get_field(38, 32), make_untyped(1));
  }
}

void decode_ds(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  d.out.memory.offset = d.get_field(15, 0);
  d.out.memory.gds = d.test_bit(d.is_si() ? 17 : 16);
  set_load_result(d, decode_data_register(d, d.get_field(63, 56), definition.result, 25));
  // GWS instructions encode their data in the address field.
  d.out.sources[0] = definition.has(excluded) ? decode_data_register(d, d.get_field(39, 32), definition.sources[0], 25)
                                              : d.decode_vector_register(d.get_field(39, 32), definition.sources[0]);
  d.out.sources[1] = decode_data_register(d, d.get_field(47, 40), definition.sources[1], 25);
  d.out.sources[2] = decode_data_register(d, d.get_field(55, 48), definition.sources[2], 25);
}

void decode_flat(decoder& d) {
  constexpr unsigned no_scalar_address = 0x7f;
  const instruction_definition& definition = d.get_definition();
  memory_modifiers& modifiers = d.out.memory;
  const bool has_scalar = definition.format != encoding::flat && d.get_field(54, 48) != no_scalar_address;
  modifiers.cache = {d.test_bit(16), d.test_bit(17), d.has_feature(feature::gfx90a_instructions) && d.test_bit(25)};
  if (d.has_feature(feature::gfx9_instructions)) {
    modifiers.offset = definition.format == encoding::flat ? d.get_field(11, 0) : sign_extend(d.get_field(12, 0), 13);
  }
  modifiers.lds = definition.memory.to_lds;
  if (d.has_feature(feature::gfx9_instructions) && !d.has_feature(feature::gfx940_instructions) && d.test_bit(13)) {
    d.require(definition.format != encoding::flat && definition.result.dwords() == 1 && !is_atomic(d) &&
              definition.memory.half == half_select::none);
    modifiers.lds = true;
  }

  unsigned vector_dwords = has_scalar ? 1 : 2;
  if (definition.format == encoding::scratch)
    vector_dwords = (d.has_feature(feature::gfx940_instructions) ? d.test_bit(13) : !has_scalar) ? 1 : 0;
  if (!modifiers.lds) set_load_result(d, decode_data_register(d, d.get_field(63, 56), get_result_type(d), 55));
  d.out.sources[0] = d.decode_vector_register(d.get_field(39, 32), make_untyped(vector_dwords));
  d.out.sources[1] = decode_data_register(d, d.get_field(47, 40), definition.sources[1], 55);
  if (has_scalar)
    d.out.sources[2] =
        d.decode_scalar_register(d.get_field(54, 48), make_untyped(definition.format == encoding::global ? 2 : 1));
}

/// gfx9 packs two D16 components in a register.
operand_type get_buffer_data_type(const decoder& d, operand_type type) {
  const memory_form& form = d.get_definition().memory;
  if (!type) return type;
  const bool is_packed =
      form.component_count != 0 && form.half != half_select::none && d.has_feature(feature::packed_d16);
  return make_untyped((is_packed ? (form.component_count + 1U) / 2 : type.dwords()) + (d.out.memory.tfe ? 1 : 0));
}

void decode_buffer(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  memory_modifiers& modifiers = d.out.memory;
  const bool is_typed = definition.format == encoding::mtbuf;
  modifiers.cache = {d.test_bit(14), d.test_bit(d.is_si() || is_typed ? 54 : 17),
                     d.has_feature(feature::gfx90a_instructions) && d.test_bit(is_typed ? 53 : 15)};
  if (!definition.sources[2]) {
    const bool has_scope = d.has_feature(feature::scope_bits) && definition.fence.has_scope_bits;
    modifiers.cache = {has_scope && d.test_bit(14), false, has_scope && d.test_bit(15)};
    return;
  }

  modifiers.offset = d.get_field(11, 0);
  modifiers.offen = d.test_bit(12);
  modifiers.idxen = d.test_bit(13);
  modifiers.addr64 = d.is_si() && d.test_bit(15);
  modifiers.lds = !is_typed && d.test_bit(16);
  modifiers.tfe = !d.has_feature(feature::gfx90a_instructions) && d.test_bit(55);
  if (is_typed) {
    modifiers.data_format = d.get_field_u8(22, 19);
    modifiers.number_format = d.get_field_u8(25, 23);
  }
  d.require(!modifiers.addr64 || !(modifiers.offen || modifiers.idxen));
  const bool can_load_to_lds =
      definition.result.dwords() == 1 && !is_atomic(d) && definition.memory.half == half_select::none;
  d.require(definition.memory.to_lds ? modifiers.lds : !modifiers.lds || can_load_to_lds);

  const unsigned address_dwords = modifiers.addr64 ? 2 : unsigned{modifiers.offen} + unsigned{modifiers.idxen};
  if (!modifiers.lds)
    set_load_result(d, decode_data_register(d, d.get_field(47, 40), get_buffer_data_type(d, get_result_type(d)), 55));
  d.out.sources[0] = d.decode_vector_register(d.get_field(39, 32), make_untyped(address_dwords));
  d.out.sources[1] = decode_data_register(d, d.get_field(47, 40), get_buffer_data_type(d, definition.sources[1]), 55);
  d.out.sources[2] = d.decode_scalar_register(4U * d.get_field(52, 48), definition.sources[2]);
  d.out.sources[3] = d.decode_source(d.get_field(63, 56), make_untyped(1));
  d.require(d.out.sources[3].index < scalar_id::lds_direct);
}

}  // namespace

void decode_memory(decoder& d) {
  switch (d.get_definition().format) {
  case encoding::smem: return d.is_si() ? decode_smrd(d) : decode_smem(d);
  case encoding::ds: return decode_ds(d);
  case encoding::mubuf:
  case encoding::mtbuf: return decode_buffer(d);
  default: return decode_flat(d);
  }
}

}  // namespace wave64::isa
