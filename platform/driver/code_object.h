// The driver's loader for AMDHSA code objects, versions 4 to 6. The file is untrusted. See docs/bring-up.md.
#pragma once

#include <wave64/platform/driver/driver.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WAVE64_MAX_IMAGE_BYTES (UINT64_C(1) << 32)
#define WAVE64_MAX_KERNARG_BYTES (UINT32_C(1) << 20)

/// A range of the file. Strings have no terminator.
struct wave64_bytes {
  const char* data;
  size_t size;
};

/// Refers to the file, which must stay unchanged while this object or one of its kernels is in use.
struct wave64_code {
  struct wave64_bytes file;
  uint32_t version;
  uint64_t image_bytes;  ///< The memory that `wave64_code_load` needs
  uint64_t address;      ///< Of the image, once `is_loaded`
  bool is_loaded;
  // After a failed `wave64_code_open`: the unsupported relocation's type or the invalid one's offset, and the name of
  // the undefined symbol.
  uint64_t error_value;
  struct wave64_bytes error_symbol;
};

struct wave64_kernel {
  uint64_t descriptor_address;  ///< An offset in the image, unless `is_loaded`
  uint64_t entry_address;
  bool is_loaded;
  uint32_t lds_bytes;      ///< Static, for each work-group
  uint32_t scratch_bytes;  ///< Static, for each work-item
  uint32_t kernarg_bytes;  ///< Hidden arguments included
  uint32_t kernarg_alignment;
  uint32_t max_workgroup;
  uint32_t required_workgroup[3];  ///< Zeros if there is no requirement
  bool has_metadata;
  bool has_language;  ///< False for most assembly
  bool has_dynamic_stack;
  bool supports_partial_workgroups;  ///< False if it is unknown
  struct wave64_bytes symbol;        ///< The descriptor's, if `has_metadata`
  struct wave64_bytes parameters;    ///< A sequence of MessagePack maps
};

/// Validates the file's headers, segments and relocations. `file` needs no alignment.
enum wave64_result wave64_code_open(struct wave64_code* code, const void* file, size_t file_bytes);
/// Checks that the code runs on `device`, writes its relocated image and invalidates the instruction cache. `image` is
/// page-aligned, has `capacity` bytes, and is mapped readable and executable; also writable if the code has variables.
enum wave64_result wave64_code_load(struct wave64_code* code, struct wave64_device* device, struct wave64_memory image,
                                    size_t capacity);
/// Call it after `wave64_code_load`. A C++ kernel has its mangled name.
enum wave64_result wave64_code_find_kernel(const struct wave64_code* code, const char* name,
                                           struct wave64_kernel* kernel);

// The steps of those calls, for a runtime that selects the target and indexes the kernels itself.

/// `target` is as in `wave64_device`.
bool wave64_code_is_compatible(const struct wave64_code* code, uint32_t target, bool sram_ecc);
/// `image.pointer` has `code->image_bytes` zeroed bytes.
void wave64_code_write_image(const struct wave64_code* code, struct wave64_memory image);

typedef void wave64_kernel_visitor(void* context, struct wave64_bytes name, const struct wave64_kernel* kernel);
/// Visits each kernel that the metadata describes. Copy it, and complete it with `wave64_code_read_descriptor`.
enum wave64_result wave64_code_visit_kernels(const struct wave64_code* code, wave64_kernel_visitor* visit,
                                             void* context);
/// Completes a visited kernel, or a zeroed one that has no metadata, from the descriptor at `offset` in the image.
enum wave64_result wave64_code_read_descriptor(const struct wave64_code* code, uint64_t offset,
                                               struct wave64_kernel* kernel);

#ifdef __cplusplus
}
#endif
