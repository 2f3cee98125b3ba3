#include <utility>

#include <fmt/core.h>

#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {
namespace {

std::string format_register_range(std::string_view file, unsigned first, unsigned dword_count) {
  return dword_count == 1 ? fmt::format("{}{}", file, first)
                          : fmt::format("{}[{}:{}]", file, first, first + dword_count - 1);
}

bool is_inline_integer(i64 value) { return value >= -16 && value <= 64; }

/// Empty if no inline constant of `type` has these bits.
std::string_view format_inline_float(target t, u64 bits, operand_type type) {
  constexpr std::array<std::string_view, 9> names{"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                                  "-2.0", "4.0",  "-4.0", "0.15915494"};
  for (unsigned id = scalar_id::first_float; id <= get_last_float_constant(t); ++id) {
    if (get_inline_constant(id, type) != bits) continue;
    return id == scalar_id::inverse_two_pi && type.bits == 64 ? "0.15915494309189532"
                                                              : names.at(id - scalar_id::first_float);
  }
  return {};
}

std::string format_number(target t, i64 value, u64 bits, operand_type type, u64 literal) {
  if (is_inline_integer(value)) return std::to_string(value);
  const std::string_view float_text = format_inline_float(t, bits, type);
  return float_text.empty() ? fmt::format("{:#x}", literal) : std::string(float_text);
}

}  // namespace

void printer::append_operand(std::string_view token) {
  text += std::exchange(has_operand_, true) ? ", " : " ";
  text += token;
}

void printer::append_operand(const operand& asm_operand) {
  if (asm_operand && !asm_operand.implicit) append_operand(format_operand(asm_operand));
}

void printer::append_operand_or_off(const operand& asm_operand) {
  append_operand(asm_operand ? format_operand(asm_operand) : "off");
}

void printer::append_modifier(std::string_view token, bool is_present) {
  if (is_present) (text += ' ') += token;
}

void printer::append_numeric_modifier(std::string_view name, i64 value) {
  if (value != 0) append_modifier(fmt::format("{}:{}", name, value));
}

void printer::append_cache_modifiers(cache_policy cache) {
  const bool has_scope_bits = has_feature(feature::scope_bits) && get_definition().format != encoding::smem;
  append_modifier(has_scope_bits ? "sc0" : "glc", cache.glc);
  append_modifier(has_scope_bits ? "nt" : "slc", cache.slc);
  append_modifier(has_scope_bits ? "sc1" : "scc", cache.scc);
}

void printer::append_clamp_and_omod() {
  append_modifier("clamp", out.vector.clamp);
  append_modifier(std::array{"", "mul:2", "mul:4", "div:2"}.at(out.vector.omod), out.vector.omod != 0);
}

std::string printer::format_dword(u32 bits) const {
  return format_number(out.machine, static_cast<i32>(bits), bits, make_untyped(1), bits);
}

std::string printer::format_constant(const operand& constant) const {
  const operand_type type = constant.type;
  const bool is_literal = constant.index == scalar_id::literal;
  const auto low = static_cast<u32>(constant.value);
  if (!is_literal && constant.index < scalar_id::first_float) return format_dword(low);
  if (type.bits == 64) {
    const u64 bits = is_literal && !type.is_real() ? low : constant.value;
    return format_number(out.machine, static_cast<i64>(bits), bits, type, out.words[1]);
  }
  if (type.bits != 16 || (!type.is_real() && (type.elements == 2 || get_definition().sources[0].is_real())))
    return format_dword(low);
  if (type.elements == 2) return format_number(out.machine, static_cast<i32>(low), low, type, low);
  if (type.is_real()) return format_number(out.machine, static_cast<i16>(low), low & 0xffff, type, low & 0xffff);
  // LLVM's disassembler gives a 16-bit integer operand the bits of an f16.
  if (!is_literal) return fmt::format("{:#x}", get_inline_constant(constant.index, {number::real, 16}));
  return format_number(out.machine, static_cast<i32>(low), low, type, low & 0xffff);
}

std::string printer::format_scalar_register(unsigned first, unsigned dword_count) const {
  constexpr std::array apertures{"src_shared_base", "src_shared_limit", "src_private_base", "src_private_limit",
                                 "src_pops_exiting_wave_id"};
  constexpr std::array conditions{"src_vccz", "src_execz", "src_scc", "src_lds_direct"};
  constexpr std::array pairs{"flat_scratch", "xnack_mask", "vcc", "tba", "tma"};
  constexpr unsigned first_pair = scalar_id::vcc - 4;
  const unsigned first_temporary = scalar_id::get_first_trap_temporary(out.machine);

  if (first >= scalar_id::vccz) return conditions.at(first - scalar_id::vccz);
  if (first >= scalar_id::shared_base) return apertures.at(first - scalar_id::shared_base);
  if (first == scalar_id::m0) return "m0";
  if (first >= first_temporary && first < scalar_id::m0)
    return format_register_range("ttmp", first - first_temporary, dword_count);
  if (first < scalar_id::flat_scratch(out.machine) || dword_count > 2)
    return format_register_range("s", first, dword_count);

  const std::string pair = first >= scalar_id::exec            ? "exec"
                           : is_si() && first < scalar_id::vcc ? pairs[0]
                                                               : pairs.at((first - first_pair) / 2);
  return dword_count == 2 ? pair : pair + (first % 2 == 0 ? "_lo" : "_hi");
}

std::string printer::format_operand(const operand& asm_operand) const {
  const bool is_constant = asm_operand.kind == operand_kind::constant;
  std::string token = is_constant ? format_constant(asm_operand)
                      : asm_operand.has_lanes()
                          ? format_register_range(asm_operand.kind == operand_kind::vector ? "v" : "a",
                                                  asm_operand.index, asm_operand.dwords())
                          : format_scalar_register(asm_operand.index, asm_operand.dwords());
  if (asm_operand.sext) return fmt::format("sext({})", token);
  if (asm_operand.abs) token = fmt::format("|{}|", token);
  if (!asm_operand.neg) return token;
  return is_constant && !asm_operand.abs ? fmt::format("neg({})", token) : "-" + token;
}

}  // namespace wave64::isa
