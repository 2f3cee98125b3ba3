#include <fmt/core.h>

#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/models/isa/values/vector_form.h>

namespace wave64::test {
namespace {

constexpr std::array select_names{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};

std::string format_mask_register(unsigned index) { return index == vcc ? "vcc" : format_registers('s', index, 2); }

std::string format_source(const source_form& source, value_type type, unsigned dword_count) {
  if (type.is_mask()) return format_mask_register(source.index);
  std::string text = source.kind == source_kind::vgpr   ? format_registers('v', source.index, dword_count)
                     : source.kind == source_kind::sgpr ? format_registers('s', source.index, dword_count)
                                                        : source.spelling;
  if (source.sext) text = "sext(" + text + ")";
  if (source.abs) text = "abs(" + text + ")";
  return source.neg ? "neg(" + text + ")" : text;
}

std::string format_bit_list(const char* name, unsigned bits, std::size_t count) {
  std::string text = fmt::format(" {}:", name);
  for (unsigned n = 0; n < count; ++n) text += fmt::format("{}{}", n == 0 ? '[' : ',', bits >> n & 1);
  return text + "]";
}

std::string format_dpp_control(unsigned control) {
  const unsigned n = control % 16;
  if (control < 0x100) return fmt::format("quad_perm:[{},{},{},{}]", n & 3, n >> 2, control >> 4 & 3, control >> 6);
  if (control >= 0x150) return fmt::format("row_newbcast:{}", n);
  if (control >= 0x140) return std::array{"row_mirror", "row_half_mirror", "row_bcast:15", "row_bcast:31"}.at(n);
  if (control >= 0x130) return std::array{"wave_shl:1", "wave_rol:1", "wave_shr:1", "wave_ror:1"}.at(n / 4);
  return fmt::format("{}:{}", std::array{"row_shl", "row_shr", "row_ror"}.at(control / 16 % 16), n);
}

std::string format_selects(const vector_operation& operation, const vector_form& form) {
  const std::size_t count = operation.roles.find_last_not_of("cD") + 1;
  std::string text;
  if (form.kind == form_kind::sdwa) {
    if (!operation.result.is_mask() && !operation.mnemonic.ends_with('8')) {
      text = fmt::format(" dst_sel:{} dst_unused:UNUSED_{}", select_names.at(form.destination_select),
                         std::array{"PAD", "SEXT", "PRESERVE"}.at(form.dst_unused));
    }
    for (unsigned n = 0; n < count; ++n)
      text += fmt::format(" src{}_sel:{}", n, select_names.at(form.sources[n].select));
  } else if (form.kind == form_kind::vop3p) {
    if (operation.mixed || form.op_sel != 0 || form.op_sel_hi != make_mask(static_cast<unsigned>(form.sources.size())))
      text = format_bit_list("op_sel", form.op_sel, count) + format_bit_list("op_sel_hi", form.op_sel_hi, count);
    if ((form.neg_lo | form.neg_hi) != 0)
      text += format_bit_list("neg_lo", form.neg_lo, count) + format_bit_list("neg_hi", form.neg_hi, count);
  } else if (form.op_sel != 0) {
    const std::size_t destination_bit = operation.mnemonic.starts_with("v_cvt_sr") ? 3 : count;
    text = format_bit_list("op_sel", (form.op_sel & 7) | (form.op_sel >> 3) << destination_bit, destination_bit + 1);
  }
  return text;
}

}  // namespace

std::string format_assembly(const vector_operation& operation, const vector_form& form) {
  std::string text =
      operation.mnemonic + std::array{"_e32 ", "_e64 ", " ", "_sdwa ", "_dpp "}.at(static_cast<u8>(form.kind));
  text += operation.result.is_mask()
              ? format_mask_register(form.mask_destination)
              : format_registers('v', form.destination, operation.get_dword_count(operation.result));
  if (operation.has_carry) text += ", " + format_mask_register(form.mask_destination);
  for (unsigned n = 0; n < form.sources.size() && operation.roles[n] != 'D'; ++n) {
    text +=
        ", " + format_source(form.sources[n], operation.sources[n], operation.get_dword_count(operation.sources[n]));
  }
  const std::string output =
      std::string(form.clamp ? " clamp" : "") + std::array{"", " mul:2", " mul:4", " div:2"}.at(form.omod);
  text += form.kind == form_kind::sdwa ? output + format_selects(operation, form)
                                       : format_selects(operation, form) + output;
  if (form.kind == form_kind::dpp) {
    text += fmt::format(" {} row_mask:{} bank_mask:{}{}", format_dpp_control(form.dpp_control), form.row_mask,
                        form.bank_mask, form.bound_control ? " bound_ctrl:1" : "");
  }
  return text;
}

}  // namespace wave64::test
