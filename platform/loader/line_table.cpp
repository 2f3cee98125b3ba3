#include <elfutils/libdw.h>

#include <fmt/core.h>

#include <wave64/platform/loader/line_table.h>

namespace wave64 {

struct line_table::tables {
  explicit tables(std::string& bytes) : elf(elf_memory(bytes.data(), bytes.size()), elf_end) {}

  std::unique_ptr<Elf, decltype(&elf_end)> elf;
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr), dwarf_end};
};

std::string line_table::find_location(std::string& bytes, u64 address) {
  if (!tables_) tables_ = std::make_shared<tables>(bytes);
  const auto& dwarf = tables_->dwarf;
  Dwarf_CU* unit = nullptr;
  // Clang emits no address range table for the compilation units.
  for (Dwarf_Die root; dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    Dwarf_Line* const found = dwarf_getsrc_die(&root, address);
    const char* const name = dwarf_linesrc(found, nullptr, nullptr);
    int line = 0;
    int column = 0;
    if (name == nullptr || dwarf_lineno(found, &line) != 0 || line == 0) continue;
    dwarf_linecol(found, &column);
    return column == 0 ? fmt::format("{}:{}", name, line) : fmt::format("{}:{}:{}", name, line, column);
  }
  return {};
}

}  // namespace wave64
