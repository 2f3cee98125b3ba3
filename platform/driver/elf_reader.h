// Decodes the tables of a little-endian ELF64 file. Every function is safe for any contents.
#pragma once

#include "byte_range.h"

enum {
  ELF_SECTION_SYMBOLS = 2,
  ELF_SECTION_RELA = 4,
  ELF_SECTION_NOTES = 7,
  ELF_SECTION_NO_BITS = 8,
  ELF_SECTION_REL = 9,
  ELF_SECTION_DYNAMIC_SYMBOLS = 11,
  ELF_SECTION_RELR = 19,
  ELF_SECTION_ANDROID_REL = 0x60000001,
  ELF_SECTION_ANDROID_RELA = 0x60000002,
  ELF_SYMBOL_UNDEFINED = 0,
  ELF_SYMBOL_ABSOLUTE = 0xfff1,
};

/// A segment that is not loadable is empty.
struct elf_segment {
  bool is_loadable;
  uint64_t address;
  uint64_t size;  ///< In memory, zero-filled past `bytes`
  struct wave64_bytes bytes;
};

struct elf_section {
  uint32_t type;
  uint32_t link;
  bool is_allocated;
  struct wave64_bytes bytes;
};

struct elf_symbol_table {
  struct wave64_bytes entries;
  struct wave64_bytes strings;
};

struct elf_symbol {
  struct wave64_bytes name_onwards;  ///< The string table from the name's first character
  uint32_t section;
  uint64_t value;
};

uint32_t wave64_elf_get_segment_count(struct wave64_bytes file);
uint32_t wave64_elf_get_section_count(struct wave64_bytes file);

/// Each returns false if the index is invalid, or the header or contents are outside the file.
bool wave64_elf_read_segment(struct wave64_bytes file, uint32_t index, struct elf_segment* segment);
bool wave64_elf_read_section(struct wave64_bytes file, uint32_t index, struct elf_section* section);
/// Also returns false if the section is not a symbol table.
bool wave64_elf_read_symbol_table(struct wave64_bytes file, uint32_t index, struct elf_symbol_table* table);
bool wave64_elf_read_symbol(const struct elf_symbol_table* table, uint64_t index, struct elf_symbol* symbol);
