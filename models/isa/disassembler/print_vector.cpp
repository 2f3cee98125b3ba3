#include <fmt/core.h>

#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {
namespace {

std::string_view get_form_suffix(const printer& p) {
  const instruction_definition& definition = p.get_definition();
  const bool has_e32_and_e64 = definition.get_encoding(p.out.machine) < encoding::vop3 && !definition.has(no_vop3);
  switch (p.out.vector.form) {
  case vector_form::plain: return has_e32_and_e64 || definition.has(packed) ? "_e32" : "";
  case vector_form::vop3: return has_e32_and_e64 ? "_e64" : "";
  case vector_form::sdwa:
    return definition.format == encoding::vopc && !p.has_feature(feature::gfx9_instructions) ? "" : "_sdwa";
  default: return "_dpp";
  }
}

void append_bit_list(printer& p, std::string_view name, unsigned bits, unsigned count, unsigned default_bits = 0) {
  if (((bits ^ default_bits) & ((1U << count) - 1)) == 0) return;
  std::string list;
  for (unsigned n = 0; n < count; ++n) list += (bits >> n & 1) != 0 ? ",1" : ",0";
  p.append_modifier(fmt::format("{}:[{}]", name, list.substr(1)));
}

void print_sdwa_options(printer& p) {
  const auto append_select = [&](std::string_view name, const operand& asm_operand) {
    constexpr std::array select_names{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
    if (asm_operand)
      p.append_modifier(fmt::format("{}_sel:{}", name, select_names.at(static_cast<std::size_t>(asm_operand.select))));
  };
  p.append_clamp_and_omod();
  if (p.out.result.has_lanes() && !p.get_definition().has(no_result_select)) {
    constexpr std::array unused_names{"PAD", "SEXT", "PRESERVE"};
    append_select("dst", p.out.result);
    p.append_modifier(
        fmt::format("dst_unused:UNUSED_{}", unused_names.at(static_cast<std::size_t>(p.out.vector.dst_unused))));
  }
  append_select("src0", p.out.sources[0]);
  append_select("src1", p.out.sources[1]);
}

std::string format_dpp_control(unsigned control) {
  const unsigned low = control % 16;
  switch (control >> 4) {
  case 0x10: return fmt::format("row_shl:{}", low);
  case 0x11: return fmt::format("row_shr:{}", low);
  case 0x12: return fmt::format("row_ror:{}", low);
  case 0x13: return std::array{"wave_shl:1", "wave_rol:1", "wave_shr:1", "wave_ror:1"}.at(low / 4);
  case 0x14: return std::array{"row_mirror", "row_half_mirror", "row_bcast:15", "row_bcast:31"}.at(low);
  case 0x15: return fmt::format("row_newbcast:{}", low);
  default: return fmt::format("quad_perm:[{},{},{},{}]", low & 3, low >> 2, control >> 4 & 3, control >> 6);
  }
}

void print_dpp_options(printer& p) {
  const vector_modifiers& modifiers = p.out.vector;
  p.append_modifier(fmt::format("{} row_mask:{:#x} bank_mask:{:#x}", format_dpp_control(modifiers.dpp_control),
                                modifiers.row_mask, modifiers.bank_mask));
  p.append_modifier("bound_ctrl:1", modifiers.bound_control);
}

void print_matrix_options(printer& p) {
  const vector_modifiers& modifiers = p.out.vector;
  p.append_numeric_modifier("cbsz", modifiers.cbsz);
  p.append_numeric_modifier("abid", modifiers.abid);
  if (p.has_feature(feature::gfx940_instructions) && p.get_definition().result.bits == 64) {
    append_bit_list(p, "neg", modifiers.blgp, 3);
  } else {
    p.append_numeric_modifier("blgp", modifiers.blgp);
  }
}

void print_packed_options(printer& p) {
  const vector_modifiers& modifiers = p.out.vector;
  const bool is_mixed = p.get_definition().has(mixed);
  const unsigned count = count_encoded_sources(p.get_definition());
  if (p.get_definition().has(from_accumulator | to_accumulator)) return;
  append_bit_list(p, "op_sel", modifiers.op_sel, count);
  append_bit_list(p, "op_sel_hi", modifiers.op_sel_hi, count, is_mixed ? 0 : 7);
  if (!is_mixed) {
    append_bit_list(p, "neg_lo", modifiers.neg_lo, count);
    append_bit_list(p, "neg_hi", modifiers.neg_hi, count);
  }
  p.append_clamp_and_omod();
}

void print_vop3_options(printer& p) {
  // The destination's bit follows those of the sources. Accumulating instructions list all four.
  const unsigned count = p.get_definition().has(accumulates) ? 3 : count_encoded_sources(p.get_definition());
  const unsigned op_sel = has_op_sel_syntax(p.get_definition()) ? p.out.vector.op_sel : 0;
  append_bit_list(p, "op_sel", (op_sel & ((1U << count) - 1)) | op_sel >> 3 << count, count + 1);
  p.append_clamp_and_omod();
}

void append_vector_source(printer& p, unsigned n) {
  const instruction_definition& definition = p.get_definition();
  operand source = p.out.sources.at(n);
  if (definition.has(mixed)) {
    source.neg = (p.out.vector.neg_lo >> n & 1) != 0;
    source.abs = (p.out.vector.neg_hi >> n & 1) != 0;
    if (source.kind == operand_kind::constant) {
      source.type = {number::real, 16};
      source.value = get_inline_constant(source.index, source.type);
    }
  }
  if ((n == 1 && definition.has(literal_second)) || (n == 2 && definition.has(literal_third))) {
    p.append_operand(fmt::format("{:#x}", source.value));
  } else {
    p.append_operand(source);
  }
}

}  // namespace

void print_vector_alu(printer& p) {
  const instruction_definition& definition = p.get_definition();
  if (!p.out.result) {  // v_nop and v_clrexcp have no suffix
    if (p.out.vector.form == vector_form::dpp) print_dpp_options(p);
    return;
  }
  p.text += get_form_suffix(p);
  p.append_operand(p.out.result);
  p.append_operand(p.out.flag);
  for (unsigned n = 0; n < count_encoded_sources(definition); ++n) append_vector_source(p, n);

  if (p.out.vector.form == vector_form::sdwa) {
    print_sdwa_options(p);
  } else if (p.out.vector.form == vector_form::dpp) {
    print_dpp_options(p);
  } else if (definition.matrix.size != 0) {
    print_matrix_options(p);
  } else if (definition.format == encoding::vop3p) {
    print_packed_options(p);
  } else {
    print_vop3_options(p);
  }
}

}  // namespace wave64::isa
