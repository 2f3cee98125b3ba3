#include <bit>

#include <fmt/core.h>

#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {
namespace {

/// An atomic that returns to its data registers names them once.
const operand& get_data_operand(const instruction& decoded) {
  return decoded.sources[1] ? decoded.sources[1] : decoded.result;
}

void print_smem(printer& p) {
  const instruction& decoded = p.out;
  const i32 offset = decoded.memory.offset;
  const std::string offset_text =
      p.is_si() ? fmt::format("{:#x}", static_cast<u32>(offset)) : fmt::format("{:#x}", offset);
  if (p.get_definition().operation == operation_kind::probe_translation)
    p.append_operand(p.format_dword(p.get_field(12, 6)));
  p.append_operand(get_data_operand(decoded));
  p.append_operand(decoded.sources[0]);
  p.append_operand(decoded.sources[2]);
  if (decoded.memory.has_offset && decoded.sources[2]) {
    p.append_modifier("offset:" + offset_text);
  } else if (decoded.memory.has_offset) {
    p.append_operand(offset_text);
  }
  if (decoded.sources[0] && get_data_operand(decoded)) p.append_cache_modifiers(decoded.memory.cache);
}

std::string format_swizzle(unsigned pattern) {
  if (pattern >> 8 == 0x80) {
    return fmt::format("swizzle(QUAD_PERM,{},{},{},{})", pattern & 3, pattern >> 2 & 3, pattern >> 4 & 3,
                       pattern >> 6 & 3);
  }
  if (pattern >> 15 != 0) return std::to_string(pattern);
  const unsigned and_mask = pattern & 31, or_mask = pattern >> 5 & 31, xor_mask = pattern >> 10;
  const unsigned group_size = 32 - and_mask;
  if (and_mask == 31 && or_mask == 0 && std::has_single_bit(xor_mask)) return fmt::format("swizzle(SWAP,{})", xor_mask);
  if (and_mask == 31 && or_mask == 0 && xor_mask != 0 && std::has_single_bit(xor_mask + 1))
    return fmt::format("swizzle(REVERSE,{})", xor_mask + 1);
  if (group_size > 1 && std::has_single_bit(group_size) && or_mask < group_size && xor_mask == 0)
    return fmt::format("swizzle(BROADCAST,{},{})", group_size, or_mask);
  // The transformation of each bit of the lane index: 0, preserved, inverted or 1.
  const unsigned from_zeros = or_mask ^ xor_mask, from_ones = (and_mask | or_mask) ^ xor_mask;
  std::string bits;
  for (unsigned n = 5; n-- > 0;) bits += "0pi1"[2 * (from_zeros >> n & 1) + (from_ones >> n & 1)];
  return fmt::format("swizzle(BITMASK_PERM,\"{}\")", bits);
}

void print_ds(printer& p) {
  const auto offset = static_cast<unsigned>(p.out.memory.offset);
  p.append_operand(p.out.result);
  for (const operand& source : p.out.sources) p.append_operand(source);
  if (p.get_definition().memory.offset_unit != 0) {
    p.append_numeric_modifier("offset0", offset & 0xff);
    p.append_numeric_modifier("offset1", offset >> 8);
  } else if (offset != 0 && p.get_definition().operation == operation_kind::swizzle) {
    p.append_modifier("offset:" + format_swizzle(offset));
  } else {
    p.append_numeric_modifier("offset", offset);
  }
  p.append_modifier(
      "gds", p.out.memory.gds && (!p.has_feature(feature::gfx90a_instructions) || p.get_definition().has(excluded)));
}

void print_flat(printer& p) {
  const instruction& decoded = p.out;
  p.append_operand(decoded.result);
  p.append_operand_or_off(decoded.sources[0]);
  p.append_operand(decoded.sources[1]);
  if (p.get_definition().format != encoding::flat) p.append_operand_or_off(decoded.sources[2]);
  p.append_numeric_modifier("offset", decoded.memory.offset);
  p.append_cache_modifiers(decoded.memory.cache);
  p.append_modifier("lds", decoded.memory.lds && !p.get_definition().memory.to_lds);
}

void print_buffer_format(printer& p) {
  constexpr std::array data_formats{"INVALID",     "8",        "16",          "8_8",        "32",      "16_16",
                                    "10_11_11",    "11_11_10", "10_10_10_2",  "2_10_10_10", "8_8_8_8", "32_32",
                                    "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"};
  const std::array number_formats{
      "UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", p.is_si() ? "SNORM_OGL" : "RESERVED_6", "FLOAT"};
  const memory_modifiers& modifiers = p.out.memory;
  std::string list;
  if (modifiers.data_format != 1) list += fmt::format(",BUF_DATA_FORMAT_{}", data_formats.at(modifiers.data_format));
  if (modifiers.number_format != 0)
    list += fmt::format(",BUF_NUM_FORMAT_{}", number_formats.at(modifiers.number_format));
  if (!list.empty()) p.append_modifier(fmt::format("format:[{}]", list.substr(1)));
}

void print_buffer(printer& p) {
  const instruction& decoded = p.out;
  const memory_modifiers& modifiers = decoded.memory;
  const bool from_lds = p.get_definition().memory.to_lds;
  p.append_operand(get_data_operand(decoded));
  if (decoded.sources[2] && !from_lds) p.append_operand_or_off(decoded.sources[0]);
  p.append_operand(decoded.sources[2]);
  p.append_operand(decoded.sources[3]);
  if (p.get_definition().format == encoding::mtbuf) print_buffer_format(p);
  p.append_modifier("idxen", modifiers.idxen);
  p.append_modifier("offen", modifiers.offen);
  p.append_modifier("addr64", modifiers.addr64);
  p.append_numeric_modifier("offset", modifiers.offset);
  p.append_modifier("lds", from_lds);
  p.append_cache_modifiers(modifiers.cache);
  p.append_modifier("lds", modifiers.lds && !from_lds);
  p.append_modifier("tfe", modifiers.tfe);
}

}  // namespace

void print_memory(printer& p) {
  switch (p.get_definition().format) {
  case encoding::smem: return print_smem(p);
  case encoding::ds: return print_ds(p);
  case encoding::mubuf:
  case encoding::mtbuf: return print_buffer(p);
  default: return print_flat(p);
  }
}

}  // namespace wave64::isa
