#include <cstring>
#include <elf.h>
#include <map>

#include <fmt/core.h>

#include <wave64/platform/loader/loaded_image.h>

namespace wave64 {
namespace {

constexpr u64 image_page_bytes = 4096;
// ROCm's largest libraries stay below a tenth of these.
constexpr u64 max_image_bytes = u64{1} << 31;
constexpr u64 max_table_bytes = u64{1} << 27;
constexpr u64 max_symbol_name_bytes = u64{1} << 16;

template <class T>
std::vector<T> read_array(const gpu_memory_reader& read, u64 address, u64 count) {
  std::vector<T> elements(count <= max_table_bytes / sizeof(T) ? count : 0);
  if (!read(address, std::as_writable_bytes(std::span(elements)))) elements.clear();
  return elements;
}

/// The dynamic segment's entries, by tag.
std::map<i64, u64> read_dynamic_entries(const gpu_memory_reader& read, u64 base, const Elf64_Ehdr& header) {
  std::map<i64, u64> entries;
  const auto segments = read_array<Elf64_Phdr>(read, base + header.e_phoff, header.e_phnum);
  const auto dynamic = std::ranges::find(segments, u32{PT_DYNAMIC}, &Elf64_Phdr::p_type);
  if (dynamic == segments.end()) return entries;
  for (const Elf64_Dyn& entry : read_array<Elf64_Dyn>(read, base + dynamic->p_vaddr, dynamic->p_memsz / sizeof(Elf64_Dyn)))
    entries.emplace(entry.d_tag, entry.d_un.d_val);
  return entries;
}

loaded_image read_image(const gpu_memory_reader& read, u64 base, const Elf64_Ehdr& header) {
  std::map<i64, u64> entries = read_dynamic_entries(read, base, header);
  const std::vector<char> names = read_array<char>(read, base + entries[DT_STRTAB], entries[DT_STRSZ]);
  loaded_image image{.file = {}, .base = base};
  image.file.storage = std::make_shared<std::string>(names.begin(), names.end());
  // The hash table's second word is the symbol count.
  const std::vector<u32> hash_header = read_array<u32>(read, base + entries[DT_HASH], 2);
  for (const Elf64_Sym& symbol : read_array<Elf64_Sym>(read, base + entries[DT_SYMTAB], hash_header.empty() ? 0 : hash_header[1])) {
    if (symbol.st_name >= names.size()) continue;
    const std::string_view name = std::string_view(*image.file.storage).substr(symbol.st_name, max_symbol_name_bytes);
    image.file.symbols.push_back({name.substr(0, name.find('\0')), symbol.st_value, symbol.st_size, symbol.st_shndx,
                                  static_cast<u8>(ELF64_ST_TYPE(symbol.st_info))});
  }
  return image;
}

}  // namespace

/// An image is page-aligned, and starts with the ELF header.
std::optional<loaded_image> find_loaded_image(u64 address, const gpu_memory_reader& read) {
  Elf64_Ehdr header;
  for (u64 base = address / image_page_bytes * image_page_bytes;
       address - base < max_image_bytes && read(base, std::as_writable_bytes(std::span(&header, 1))); base -= image_page_bytes) {
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AMDGPU) return read_image(read, base, header);
  }
  return std::nullopt;
}

std::string add_kernel_to_message(const std::string& description, const queue_stop& stop, const loaded_code& code) {
  if (stop.kernel_object == 0) return description;
  if (code.file == nullptr) return fmt::format("kernel at {:#x}: {}", stop.kernel_object, description);
  const std::string pc_note = fmt::format("\n  The PC is at {:#x} in its code object.", stop.fault.location.pc - code.base);
  return fmt::format("kernel {}: {}{}", code.get_kernel_name(stop.kernel_object), description, stop.has_wave ? pc_note : "");
}

}  // namespace wave64
