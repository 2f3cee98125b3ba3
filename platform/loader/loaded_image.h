// Reads the dynamic symbols of a code object from the GPU memory into which ROCm has loaded it.
#pragma once

#include <wave64/models/control/queue_report.h>
#include <wave64/platform/loader/loaded_code.h>

namespace wave64 {

struct loaded_image {
  elf_file file;  ///< Has only symbols
  u64 base = 0;

  loaded_code get_code() const { return {&file, base}; }
};

/// Returns false unless it has read all of `bytes`. The memory's contents are not trusted.
using gpu_memory_reader = std::function<bool(u64 address, std::span<std::byte> bytes)>;

/// Returns the image that contains `address`.
std::optional<loaded_image> find_loaded_image(u64 address, const gpu_memory_reader& read);

/// Adds the name of the kernel that stopped, and its PC's offset in `code`, to `description`.
std::string add_kernel_to_message(const std::string& description, const queue_stop& stop, const loaded_code& code);

}  // namespace wave64
