// Validation, target check, segments and relocations. The constants are from LLVM's AMDGPUUsage, "ELF Code Object".
#include <wave64/models/memory/page_table.h>

#include "elf_reader.h"

enum { ELF_HEADER_BYTES = 64, ELF_TYPE_SHARED = 3, ELF_MACHINE_AMDGPU = 224, ELF_OSABI_HSA = 64, RELA_BYTES = 24 };
/// Each kernel's lookup searches the segments. A linker emits about ten.
enum { MAX_SEGMENTS = 256 };
enum { FEATURE_OFF = 2, FEATURE_ON = 3 };
enum {
  RELOCATION_NONE = 0,
  RELOCATION_ABS32_LO = 1,
  RELOCATION_ABS32_HI = 2,
  RELOCATION_ABS64 = 3,
  RELOCATION_ABS32 = 6,
  RELOCATION_RELATIVE64 = 13,
};

/// The bytes that a relocation writes.
struct relocation_patch {
  uint64_t offset;
  uint64_t value;
  uint32_t size;
};

static struct wave64_bytes get_symbol_name(const struct elf_symbol* symbol) {
  struct wave64_bytes name = {symbol->name_onwards.data, 0};
  while (name.size < symbol->name_onwards.size && name.data[name.size] != 0) ++name.size;
  return name;
}

static enum wave64_result compute_patch(struct wave64_code* code, struct wave64_bytes entry,
                                        const struct elf_symbol_table* symbols, uint64_t base,
                                        struct relocation_patch* patch) {
  const uint64_t offset = read_integer(entry, 0, 8);
  const uint64_t type = read_integer(entry, 8, 4);
  const uint64_t symbol_index = read_integer(entry, 12, 4);
  const uint64_t addend = read_integer(entry, 16, 8);
  code->error_value = offset;
  struct elf_symbol symbol = {0};
  if (symbol_index != 0 && !wave64_elf_read_symbol(symbols, symbol_index, &symbol)) return WAVE64_BAD_RELOCATION;
  if (symbol.section == ELF_SYMBOL_UNDEFINED) {
    code->error_symbol = get_symbol_name(&symbol);
    if (code->error_symbol.size != 0) return WAVE64_UNDEFINED_SYMBOL;
  }
  const bool is_absolute = symbol.section == ELF_SYMBOL_ABSOLUTE || symbol.section == ELF_SYMBOL_UNDEFINED;
  const uint64_t target = symbol.value + addend + (is_absolute ? 0 : base);
  switch (type) {
  case RELOCATION_NONE: *patch = (struct relocation_patch){offset, 0, 0}; break;
  case RELOCATION_ABS32:
  case RELOCATION_ABS32_LO: *patch = (struct relocation_patch){offset, target, 4}; break;
  case RELOCATION_ABS32_HI: *patch = (struct relocation_patch){offset, target >> 32, 4}; break;
  case RELOCATION_ABS64: *patch = (struct relocation_patch){offset, target, 8}; break;
  case RELOCATION_RELATIVE64: *patch = (struct relocation_patch){offset, base + addend, 8}; break;
  default: code->error_value = type; return WAVE64_UNSUPPORTED_RELOCATION;
  }
  return offset > code->image_bytes || patch->size > code->image_bytes - offset ? WAVE64_BAD_RELOCATION : WAVE64_OK;
}

static bool is_packed_or_implicit_addend_table(uint32_t type) {
  return type == ELF_SECTION_REL || type == ELF_SECTION_RELR || type == ELF_SECTION_ANDROID_REL ||
         type == ELF_SECTION_ANDROID_RELA;
}

/// Only validates them if `image.pointer` is null.
static enum wave64_result apply_relocations(struct wave64_code* code, struct wave64_memory image) {
  struct elf_section section;
  for (uint32_t index = 0; wave64_elf_read_section(code->file, index, &section); ++index) {
    if (!section.is_allocated || section.bytes.size == 0) continue;
    if (is_packed_or_implicit_addend_table(section.type)) {
      code->error_value = section.type;
      return WAVE64_UNSUPPORTED_RELOCATION;
    }
    if (section.type != ELF_SECTION_RELA) continue;
    struct elf_symbol_table symbols = {0};
    wave64_elf_read_symbol_table(code->file, section.link, &symbols);
    for (struct wave64_bytes entry; take_prefix(&section.bytes, RELA_BYTES, &entry);) {
      struct relocation_patch patch;
      const enum wave64_result result = compute_patch(code, entry, &symbols, image.address, &patch);
      if (result != WAVE64_OK) return result;
      if (image.pointer != NULL) write_integer((char*)image.pointer + (size_t)patch.offset, patch.value, patch.size);
    }
  }
  return WAVE64_OK;
}

static enum wave64_result check_elf_header(struct wave64_code* code) {
  const struct wave64_bytes file = code->file;
  if (!has_prefix(file, "\177ELF")) return WAVE64_NOT_CODE_OBJECT;
  if (file.size < ELF_HEADER_BYTES) return WAVE64_TRUNCATED_FILE;
  // ELFCLASS64 and ELFDATA2LSB follow the magic number.
  if (!has_prefix(file, "\177ELF\2\1") || read_integer(file, 18, 2) != ELF_MACHINE_AMDGPU)
    return WAVE64_NOT_CODE_OBJECT;
  if (read_integer(file, 7, 1) == ELF_OSABI_HSA) code->version = (uint32_t)read_integer(file, 8, 1) + 2;
  if (code->version < 4 || code->version > 6) return WAVE64_UNSUPPORTED_VERSION;
  return read_integer(file, 16, 2) == ELF_TYPE_SHARED ? WAVE64_OK : WAVE64_NOT_LINKED;
}

static enum wave64_result compute_image_size(struct wave64_code* code) {
  if (wave64_elf_get_segment_count(code->file) > MAX_SEGMENTS) return WAVE64_BAD_SEGMENTS;
  for (uint32_t index = 0; index < wave64_elf_get_segment_count(code->file); ++index) {
    struct elf_segment segment;
    if (!wave64_elf_read_segment(code->file, index, &segment)) return WAVE64_TRUNCATED_FILE;
    if (!segment.is_loadable) continue;
    if (segment.address > WAVE64_MAX_IMAGE_BYTES || segment.size > WAVE64_MAX_IMAGE_BYTES - segment.address)
      return WAVE64_IMAGE_TOO_LARGE;
    if (segment.address < code->image_bytes) return WAVE64_BAD_SEGMENTS;
    code->image_bytes = segment.address + segment.size;
  }
  return WAVE64_OK;
}

static enum wave64_result check_sections(struct wave64_bytes file) {
  const uint32_t section_count = wave64_elf_get_section_count(file);
  uint64_t total_bytes = 0;
  for (uint32_t index = 0; index < section_count; ++index) {
    struct elf_section section;
    if (!wave64_elf_read_section(file, index, &section)) return WAVE64_TRUNCATED_FILE;
    // Otherwise a small file could cause the same table to be read many times.
    total_bytes += section.bytes.size;
    const bool is_symbol_table = section.type == ELF_SECTION_SYMBOLS || section.type == ELF_SECTION_DYNAMIC_SYMBOLS;
    if (total_bytes > file.size || (is_symbol_table && section.link >= section_count)) return WAVE64_BAD_SECTIONS;
  }
  return WAVE64_OK;
}

enum wave64_result wave64_code_open(struct wave64_code* code, const void* file, size_t file_bytes) {
  *code = (struct wave64_code){.file = {file, file_bytes}};
  enum wave64_result result = check_elf_header(code);
  if (result == WAVE64_OK) result = compute_image_size(code);
  if (result == WAVE64_OK) result = check_sections(code->file);
  if (result == WAVE64_OK) result = apply_relocations(code, (struct wave64_memory){NULL, 0});
  // The other calls then see an empty file, even if the caller ignores the result.
  if (result != WAVE64_OK) code->file.size = 0;
  return result;
}

bool wave64_code_is_compatible(const struct wave64_code* code, uint32_t target, bool sram_ecc) {
  // EF_AMDGPU_MACH of each target, and of its generic target if it has one.
  static const struct {
    uint16_t target;
    uint8_t machine;
  } machines[] = {{0x701, 0x23}, {0x803, 0x2a}, {0x900, 0x2c}, {0x900, 0x51}, {0x906, 0x2f},
                  {0x906, 0x51}, {0x908, 0x30}, {0x90a, 0x3f}, {0x942, 0x4c}, {0x942, 0x5f}};
  const uint32_t flags = (uint32_t)read_integer(code->file, 48, 4);
  // The GPU does not replay faulting instructions, which xnack+ requires.
  if ((flags >> 8 & 3) == FEATURE_ON || (flags >> 10 & 3) == (sram_ecc ? FEATURE_OFF : FEATURE_ON)) return false;
  for (size_t n = 0; n < sizeof machines / sizeof machines[0]; ++n) {
    if (machines[n].target == target && machines[n].machine == (flags & 0xff)) return true;
  }
  return false;
}

void wave64_code_write_image(const struct wave64_code* code, struct wave64_memory image) {
  struct elf_segment segment;
  for (uint32_t index = 0; wave64_elf_read_segment(code->file, index, &segment); ++index) {
    if (segment.bytes.size != 0) copy_bytes((char*)image.pointer + (size_t)segment.address, segment.bytes);
  }
  struct wave64_code validated = *code;
  apply_relocations(&validated, image);
}

enum wave64_result wave64_code_load(struct wave64_code* code, struct wave64_device* device, struct wave64_memory image,
                                    size_t capacity) {
  if (code->file.size == 0 || image.pointer == NULL || image.address % WAVE64_PAGE_BYTES != 0)
    return WAVE64_BAD_ARGUMENT;
  const bool sram_ecc = WAVE64_GET(FEATURES_SRAM_ECC, wave64_read(device, WAVE64_REG_FEATURES)) != 0;
  if (!wave64_code_is_compatible(code, device->target, sram_ecc)) return WAVE64_WRONG_TARGET;
  if (code->image_bytes > capacity) return WAVE64_NO_MEMORY;
  zero_bytes(image.pointer, (size_t)code->image_bytes);
  wave64_code_write_image(code, image);
  wave64_invalidate_code(device);
  code->address = image.address;
  code->is_loaded = true;
  return WAVE64_OK;
}
