// Bounds-checked reads from the bytes of a kernel or a module.
#pragma once

#include <cstring>
#include <elf.h>
#include <optional>
#include <string_view>

#include <wave64/platform/os/input_error.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::qemu {

inline std::string_view get_byte_range(std::string_view bytes, u64 offset, u64 size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw input_error("the file is truncated: it has {} bytes, expected {} at offset {}", bytes.size(), size, offset);
  return bytes.substr(offset, size);
}

template <class Value>
Value read_value(std::string_view bytes, u64 offset) {
  Value value;
  const std::string_view range = get_byte_range(bytes, offset, sizeof value);
  std::memcpy(&value, range.data(), range.size());
  return value;
}

/// The text from `offset` up to a null character or the end.
inline std::string_view read_c_string(std::string_view bytes, u64 offset) {
  const std::string_view rest = bytes.substr(std::min<u64>(offset, bytes.size()));
  return rest.substr(0, rest.find('\0'));
}

/// The file offset of the header of an ELF file's section.
inline std::optional<u64> find_elf_section_header(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with(ELFMAG)) throw input_error("it is not an ELF file");
  const auto header = read_value<Elf64_Ehdr>(bytes, 0);
  if (header.e_machine != EM_X86_64) throw input_error("it is not for x86-64: e_machine is {}", header.e_machine);
  const auto get_offset = [&](u64 index) { return header.e_shoff + index * sizeof(Elf64_Shdr); };
  const u64 names_offset = read_value<Elf64_Shdr>(bytes, get_offset(header.e_shstrndx)).sh_offset;
  for (u64 index = 0; index < header.e_shnum; ++index) {
    const u64 name_offset = names_offset + read_value<Elf64_Shdr>(bytes, get_offset(index)).sh_name;
    if (read_c_string(bytes, name_offset) == name) return get_offset(index);
  }
  return std::nullopt;
}

/// The contents of an ELF file's section, which are empty if it has none called `name`.
inline std::string_view find_elf_section(std::string_view bytes, std::string_view name) {
  const std::optional<u64> header_offset = find_elf_section_header(bytes, name);
  if (!header_offset) return {};
  const auto section = read_value<Elf64_Shdr>(bytes, *header_offset);
  return get_byte_range(bytes, section.sh_offset, section.sh_size);
}

}  // namespace wave64::qemu
