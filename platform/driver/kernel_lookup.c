// Finds a kernel's metadata, symbol and descriptor.
#include "elf_reader.h"
#include "metadata_reader.h"

enum { NOTE_HEADER_BYTES = 12, NOTE_AMDGPU_METADATA = 32 };
enum { DESCRIPTOR_BYTES = 64, PROPERTY_DISPATCH_POINTER = 1 << 1, PROPERTY_DYNAMIC_STACK = 1 << 11 };
enum { MIN_KERNARG_ALIGNMENT = 16, MAX_WORKGROUP = 1024 };

/// Removes `size` bytes and their padding, which the last field of a section may lack.
static bool take_note_field(struct wave64_bytes* notes, uint64_t size, struct wave64_bytes* field) {
  struct wave64_bytes padding;
  if (!take_prefix(notes, size, field)) return false;
  if (!take_prefix(notes, -size & 3, &padding)) notes->size = 0;
  return true;
}

enum wave64_result wave64_code_visit_kernels(const struct wave64_code* code, wave64_kernel_visitor* visit,
                                             void* context) {
  struct elf_section section;
  for (uint32_t index = 0; wave64_elf_read_section(code->file, index, &section); ++index) {
    if (section.type != ELF_SECTION_NOTES) continue;
    // There is one metadata note for each object that was linked in.
    for (struct wave64_bytes header, owner, note; take_prefix(&section.bytes, NOTE_HEADER_BYTES, &header);) {
      if (!take_note_field(&section.bytes, read_integer(header, 0, 4), &owner) ||
          !take_note_field(&section.bytes, read_integer(header, 4, 4), &note)) {
        return WAVE64_BAD_METADATA;
      }
      if (read_integer(header, 8, 4) != NOTE_AMDGPU_METADATA || !has_prefix(owner, "AMDGPU")) continue;
      if (!wave64_metadata_visit_kernels(note, code->version, visit, context)) return WAVE64_BAD_METADATA;
    }
  }
  return WAVE64_OK;
}

static bool get_descriptor_bytes(struct wave64_bytes file, uint64_t offset, struct wave64_bytes* descriptor) {
  struct elf_segment segment;
  for (uint32_t index = 0; wave64_elf_read_segment(file, index, &segment); ++index) {
    if (get_subrange(segment.bytes, offset - segment.address, DESCRIPTOR_BYTES, descriptor)) return true;
  }
  return false;
}

enum wave64_result wave64_code_read_descriptor(const struct wave64_code* code, uint64_t offset,
                                               struct wave64_kernel* kernel) {
  struct wave64_bytes descriptor;
  if (!get_descriptor_bytes(code->file, offset, &descriptor)) return WAVE64_BAD_DESCRIPTOR;
  const uint64_t properties = read_integer(descriptor, 56, 2);
  kernel->is_loaded = code->is_loaded;
  kernel->descriptor_address = code->address + offset;
  kernel->entry_address = kernel->descriptor_address + read_integer(descriptor, 16, 8);
  kernel->lds_bytes = (uint32_t)read_integer(descriptor, 0, 4);
  kernel->scratch_bytes = (uint32_t)read_integer(descriptor, 4, 4);
  kernel->has_dynamic_stack |= (properties & PROPERTY_DYNAMIC_STACK) != 0;
  if (!kernel->has_metadata) {
    kernel->kernarg_bytes = (uint32_t)read_integer(descriptor, 8, 4);
    kernel->max_workgroup = MAX_WORKGROUP;
    kernel->supports_partial_workgroups = true;
  }
  // The dispatch packet has the work-group size, which assembly may assume to be uniform.
  if (!kernel->has_language && (properties & PROPERTY_DISPATCH_POINTER) != 0)
    kernel->supports_partial_workgroups = false;
  if (kernel->max_workgroup > MAX_WORKGROUP) kernel->max_workgroup = MAX_WORKGROUP;
  if (kernel->kernarg_alignment < MIN_KERNARG_ALIGNMENT) kernel->kernarg_alignment = MIN_KERNARG_ALIGNMENT;
  return WAVE64_OK;
}

static bool has_symbol_name(const struct elf_symbol* symbol, struct wave64_bytes stem, struct wave64_bytes suffix) {
  struct wave64_bytes rest = symbol->name_onwards;
  struct wave64_bytes part;
  return take_prefix(&rest, stem.size, &part) && has_prefix_bytes(part, stem) &&
         take_prefix(&rest, suffix.size, &part) && has_prefix_bytes(part, suffix) && read_integer(rest, 0, 1) == 0;
}

/// Finds the defined symbol whose name is `stem` followed by `suffix`.
static bool find_symbol(struct wave64_bytes file, struct wave64_bytes stem, const char* suffix, uint64_t* value) {
  for (uint32_t section = 0; section < wave64_elf_get_section_count(file); ++section) {
    struct elf_symbol_table table;
    struct elf_symbol symbol;
    if (!wave64_elf_read_symbol_table(file, section, &table)) continue;
    for (uint64_t index = 0; wave64_elf_read_symbol(&table, index, &symbol); ++index) {
      *value = symbol.value;
      if (symbol.section != ELF_SYMBOL_UNDEFINED && has_symbol_name(&symbol, stem, make_string(suffix))) return true;
    }
  }
  return false;
}

struct kernel_search {
  const char* name;
  struct wave64_kernel match;
};

static void match_kernel(void* context, struct wave64_bytes name, const struct wave64_kernel* kernel) {
  struct kernel_search* search = context;
  if (equals_string(name, search->name)) search->match = *kernel;
}

enum wave64_result wave64_code_find_kernel(const struct wave64_code* code, const char* name,
                                           struct wave64_kernel* kernel) {
  *kernel = (struct wave64_kernel){0};
  struct kernel_search search = {.name = name};
  enum wave64_result result = wave64_code_visit_kernels(code, match_kernel, &search);
  if (result != WAVE64_OK) return result;
  uint64_t offset = 0;
  if (search.match.has_metadata) {
    if (!find_symbol(code->file, search.match.symbol, "", &offset)) return WAVE64_BAD_DESCRIPTOR;
  } else if (!find_symbol(code->file, make_string(name), ".kd", &offset)) {
    return WAVE64_NO_KERNEL;
  }
  result = wave64_code_read_descriptor(code, offset, &search.match);
  if (result == WAVE64_OK) *kernel = search.match;
  return result;
}
