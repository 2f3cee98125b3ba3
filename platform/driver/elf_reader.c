// The field offsets are those of Elf64_Ehdr, Elf64_Phdr, Elf64_Shdr and Elf64_Sym.
#include "elf_reader.h"

enum { SEGMENT_HEADER_BYTES = 56, SECTION_HEADER_BYTES = 64, SYMBOL_BYTES = 24 };
enum { SEGMENT_TYPE_LOAD = 1, SECTION_FLAG_ALLOCATED = 2 };

uint32_t wave64_elf_get_segment_count(struct wave64_bytes file) { return (uint32_t)read_integer(file, 56, 2); }
uint32_t wave64_elf_get_section_count(struct wave64_bytes file) { return (uint32_t)read_integer(file, 60, 2); }

static bool get_table_entry(struct wave64_bytes file, uint64_t table_offset, uint32_t entry_count, uint32_t entry_bytes,
                            uint32_t index, struct wave64_bytes* entry) {
  struct wave64_bytes table;
  return get_subrange(file, table_offset, (uint64_t)entry_count * entry_bytes, &table) &&
         get_subrange(table, (uint64_t)index * entry_bytes, entry_bytes, entry);
}

bool wave64_elf_read_segment(struct wave64_bytes file, uint32_t index, struct elf_segment* segment) {
  struct wave64_bytes header;
  if (!get_table_entry(file, read_integer(file, 32, 8), wave64_elf_get_segment_count(file), SEGMENT_HEADER_BYTES, index,
                       &header)) {
    return false;
  }
  *segment = (struct elf_segment){.is_loadable = read_integer(header, 0, 4) == SEGMENT_TYPE_LOAD};
  if (!segment->is_loadable) return true;
  const uint64_t file_bytes = read_integer(header, 32, 8);
  const uint64_t memory_bytes = read_integer(header, 40, 8);
  segment->address = read_integer(header, 16, 8);
  segment->size = memory_bytes > file_bytes ? memory_bytes : file_bytes;
  return get_subrange(file, read_integer(header, 8, 8), file_bytes, &segment->bytes);
}

bool wave64_elf_read_section(struct wave64_bytes file, uint32_t index, struct elf_section* section) {
  struct wave64_bytes header;
  if (!get_table_entry(file, read_integer(file, 40, 8), wave64_elf_get_section_count(file), SECTION_HEADER_BYTES, index,
                       &header)) {
    return false;
  }
  *section = (struct elf_section){.type = (uint32_t)read_integer(header, 4, 4),
                                  .link = (uint32_t)read_integer(header, 40, 4),
                                  .is_allocated = (read_integer(header, 8, 8) & SECTION_FLAG_ALLOCATED) != 0,
                                  .bytes = {file.data, 0}};
  return section->type == ELF_SECTION_NO_BITS ||
         get_subrange(file, read_integer(header, 24, 8), read_integer(header, 32, 8), &section->bytes);
}

bool wave64_elf_read_symbol_table(struct wave64_bytes file, uint32_t index, struct elf_symbol_table* table) {
  struct elf_section symbols;
  struct elf_section strings;
  if (!wave64_elf_read_section(file, index, &symbols) ||
      (symbols.type != ELF_SECTION_SYMBOLS && symbols.type != ELF_SECTION_DYNAMIC_SYMBOLS) ||
      !wave64_elf_read_section(file, symbols.link, &strings)) {
    return false;
  }
  *table = (struct elf_symbol_table){symbols.bytes, strings.bytes};
  return true;
}

bool wave64_elf_read_symbol(const struct elf_symbol_table* table, uint64_t index, struct elf_symbol* symbol) {
  struct wave64_bytes entry;
  if (!get_subrange(table->entries, index * SYMBOL_BYTES, SYMBOL_BYTES, &entry)) return false;
  *symbol = (struct elf_symbol){.section = (uint32_t)read_integer(entry, 6, 2), .value = read_integer(entry, 8, 8)};
  const uint64_t name_offset = read_integer(entry, 0, 4);
  // A name outside the string table is empty.
  get_subrange(table->strings, name_offset, table->strings.size - name_offset, &symbol->name_onwards);
  return true;
}
