#include <fmt/core.h>

#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {
namespace {

void print_image(printer& p) {
  const instruction& decoded = p.out;
  p.append_operand(decoded.result ? decoded.result : decoded.sources[1]);
  for (const unsigned n : {0U, 2U, 3U}) p.append_operand(decoded.sources.at(n));
  p.append_modifier(fmt::format("dmask:{:#x}", p.get_field(11, 8)), p.get_field(11, 8) != 0);
  p.append_modifier("unorm", p.test_bit(12));
  p.append_cache_modifiers(decoded.memory.cache);
  p.append_modifier(p.has_feature(feature::gfx9_instructions) ? "a16" : "r128", p.test_bit(15));
  p.append_modifier("tfe", decoded.memory.tfe);
  p.append_modifier("lwe", p.test_bit(17));
  p.append_modifier("da", p.test_bit(14));
  p.append_modifier("d16", !p.is_si() && p.test_bit(63));
}

std::string format_export_target(unsigned id) {
  if (id < 8) return fmt::format("mrt{}", id);
  if (id < 10) return id == 8 ? "mrtz" : "null";
  if (id >= 12 && id < 16) return fmt::format("pos{}", id - 12);
  return id >= 32 ? fmt::format("param{}", id - 32) : fmt::format("invalid_target_{}", id);
}

void print_export(printer& p) {
  p.append_modifier(format_export_target(p.get_field(9, 4)));
  for (const operand& source : p.out.sources) p.append_operand_or_off(source);
  p.append_modifier("done", p.test_bit(11));
  p.append_modifier("compr", p.test_bit(10));
  p.append_modifier("vm", p.test_bit(12));
}

void print_interpolation(printer& p) {
  const bool is_vop3 = p.out.dwords == 2;
  const bool is_f16 = p.get_definition().has(has_f16_attribute);
  const unsigned parameter = is_vop3 ? p.get_field(49, 41) : p.get_field(7, 0);
  if (!p.is_si() && !is_f16) p.text += is_vop3 ? "_e64" : "_e32";
  p.append_operand(p.out.result);
  if (p.out.sources[0]) {
    p.append_operand(p.out.sources[0]);
  } else {
    p.append_operand(parameter < 3 ? std::array{"p10", "p20", "p0"}.at(parameter)
                                   : fmt::format("invalid_param_{}", parameter));
  }
  p.append_operand(fmt::format("attr{}.{}", is_vop3 ? p.get_field(37, 32) : p.get_field(15, 10),
                               "xyzw"[is_vop3 ? p.get_field(39, 38) : p.get_field(9, 8)]));
  p.append_operand(p.out.sources[1]);
  p.append_modifier("high", is_f16 && p.test_bit(40));
  p.append_clamp_and_omod();
}

}  // namespace

void print_graphics(printer& p) {
  switch (p.get_definition().format) {
  case encoding::mimg: return print_image(p);
  case encoding::exp: return print_export(p);
  default: return print_interpolation(p);
  }
}

}  // namespace wave64::isa
