// A linked AMDHSA code object: its kernels, and its image in GPU memory. The driver validates and relocates it.
#pragma once

#include <span>

#include <wave64/platform/loader/elf_file.h>
#include <wave64/platform/loader/kernel.h>

namespace wave64 {

inline constexpr u64 max_image_bytes = WAVE64_MAX_IMAGE_BYTES;

class code_object {
public:
  /// Throws an input_error if `file` is not loadable.
  explicit code_object(elf_file file);

  const elf_file& elf() const { return elf_; }
  isa::target target() const { return elf_.target; }
  /// Sorted by name.
  const std::vector<kernel>& kernels() const { return kernels_; }

  u64 image_size() const { return code_.image_bytes; }
  /// Writes the image into `memory`, which is zeroed, relocated for the page-aligned GPU address `base`.
  void load(std::span<std::byte> memory, u64 base) const;

private:
  void find_kernels();
  kernel_descriptor read_descriptor(const elf_symbol& symbol) const;

  elf_file elf_;
  wave64_code code_{};  ///< Refers to `elf_.storage`
  std::vector<kernel> kernels_;
};

/// An input_error starts with `file_name`.
std::vector<code_object> create_code_objects(std::vector<elf_file> files, std::string_view file_name);

struct kernel_location {
  std::size_t object_index = 0;
  const kernel* definition = nullptr;
};

/// Also accepts a C++ kernel's source name, if only one kernel has it. The input_error lists the kernels.
kernel_location find_kernel(std::span<const code_object> objects, std::string_view name);

/// Returns `name` unchanged if it is not a mangled C++ name.
std::string demangle(const std::string& name);

}  // namespace wave64
