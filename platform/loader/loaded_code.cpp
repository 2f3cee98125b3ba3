#include <elf.h>

#include <fmt/core.h>

#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/loader/loaded_code.h>

namespace wave64 {

std::string loaded_code::get_kernel_name(u64 descriptor_address) const {
  for (const elf_symbol& symbol : file != nullptr ? std::span(file->symbols) : std::span<const elf_symbol>()) {
    if (base + symbol.address == descriptor_address && symbol.name.ends_with(".kd"))
      return demangle(std::string(symbol.name.substr(0, symbol.name.size() - 3)));
  }
  return fmt::format("{:#x}", descriptor_address);
}

std::string loaded_code::format_function_offset(u64 pc) const {
  if (file == nullptr) return {};
  const u64 offset = pc - base;
  const elf_symbol* nearest = nullptr;
  for (const elf_symbol& symbol : file->symbols) {
    const bool is_nearer = symbol.address <= offset && (nearest == nullptr || symbol.address > nearest->address);
    if (symbol.type == STT_FUNC && is_nearer) nearest = &symbol;
  }
  return nearest != nullptr ? fmt::format("{}+{:#x}", nearest->name, offset - nearest->address) : "";
}

std::string loaded_code::format_location(u64 pc) const {
  const std::string function = format_function_offset(pc);
  if (function.empty()) return fmt::format("PC {:#x}", pc);
  const std::string line = file->segments.empty() ? "" : file->get_source_location(pc - base);
  return fmt::format("PC {:#x} ({}){}{}", pc, function, line.empty() ? "" : ", ", line);
}

std::array<u32, 2> loaded_code::read_instruction_words(u64 pc) const {
  std::array<u32, 2> result{};
  if (file == nullptr) return result;
  for (const elf_code_section& section : file->code) {
    const u64 offset = pc - base - section.address;
    if (offset < section.bytes.size())
      section.bytes.copy(reinterpret_cast<char*>(result.data()), sizeof result, offset);
  }
  return result;
}

}  // namespace wave64
