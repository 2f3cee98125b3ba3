#include <cstring>
#include <gelf.h>
#include <memory>

#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/soc/firmware.h>
#include <wave64/platform/soc/memory_map.h>

namespace wave64 {
namespace {

void load_segment(const GElf_Phdr& segment, const std::string& file, std::span<std::byte> ram) {
  if (segment.p_offset > file.size() || segment.p_filesz > file.size() - segment.p_offset ||
      segment.p_filesz > segment.p_memsz) {
    throw input_error("a segment is truncated: p_offset is {}, p_filesz {} and p_memsz {} in a file of {} bytes",
                      segment.p_offset, segment.p_filesz, segment.p_memsz, file.size());
  }
  const u64 offset = segment.p_paddr - WAVE64_SOC_RAM;
  if (offset >= ram.size() || segment.p_memsz > ram.size() - offset) {
    throw input_error("the segment of {} bytes at {:#x} is outside the RAM, which has {} MiB at {:#x}", segment.p_memsz,
                      segment.p_paddr, ram.size() >> 20, WAVE64_SOC_RAM);
  }
  std::memcpy(&ram[offset], &file[segment.p_offset], segment.p_filesz);
}

std::unique_ptr<Elf, decltype(&elf_end)> open_elf(std::string& file) {
  elf_version(EV_CURRENT);
  return {elf_memory(file.data(), file.size()), elf_end};
}

firmware_entry load_executable(std::string& file, std::span<std::byte> ram) {
  const auto elf = open_elf(file);
  GElf_Ehdr header;
  if (!elf || gelf_getehdr(elf.get(), &header) == nullptr) throw input_error("this is not an ELF file");
  if (header.e_machine != EM_RISCV || header.e_type != ET_EXEC || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    throw input_error("this is not a statically linked, little-endian RISC-V executable");
  }
  for (int index = 0; index < header.e_phnum; ++index) {
    GElf_Phdr segment;
    if (gelf_getphdr(elf.get(), index, &segment) == nullptr) {
      throw input_error("the file is truncated: cannot read program header {}", index);
    }
    if (segment.p_type == PT_LOAD && segment.p_memsz != 0) load_segment(segment, file, ram);
  }
  return {header.e_entry, header.e_ident[EI_CLASS] == ELFCLASS64};
}

bool is_in_section(Elf* elf, std::size_t section_index, u64 address) {
  GElf_Shdr header;
  return gelf_getshdr(elf_getscn(elf, section_index), &header) != nullptr && (header.sh_flags & SHF_ALLOC) != 0 &&
         address - header.sh_addr < header.sh_size;
}

struct firmware_symbol {
  std::string name;
  u64 address = 0;
};

/// The nearest function or assembly label at or before `address`, in the same section.
std::optional<firmware_symbol> find_symbol(Elf* elf, u64 address) {
  std::optional<firmware_symbol> nearest;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol) != nullptr; ++index) {
      if (symbol.st_value > address || (nearest && symbol.st_value <= nearest->address)) continue;
      const char* const text = elf_strptr(elf, header.sh_link, symbol.st_name);
      const std::string_view name = text != nullptr ? text : "";
      // Mapping symbols start with $, and the compiler's local labels with .L.
      if (name.empty() || name.starts_with('$') || name.starts_with(".L")) continue;
      if (is_in_section(elf, symbol.st_shndx, address)) nearest = {std::string(name), symbol.st_value};
    }
  }
  return nearest;
}

}  // namespace

firmware_image::firmware_image(const std::filesystem::path& path, std::span<std::byte> ram)
    : file_(read_file(path)), entry_(with_error_context(path.string(), [&] { return load_executable(file_, ram); })) {}

std::string firmware_image::format_location(u64 address, bool is_return_address) {
  const u64 instruction_address = address - (is_return_address ? 1 : 0);
  const std::optional<firmware_symbol> symbol = find_symbol(open_elf(file_).get(), instruction_address);
  const std::string line = lines_.find_location(file_, instruction_address);
  if (!symbol) return escape_control_chars(line);
  return escape_control_chars(
      fmt::format("{}+{:#x}{}{}", demangle(symbol->name), address - symbol->address, line.empty() ? "" : ", ", line));
}

}  // namespace wave64
