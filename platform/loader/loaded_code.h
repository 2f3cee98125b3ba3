// Symbolises addresses in loaded code.
#pragma once

#include <functional>

#include <wave64/platform/loader/elf_file.h>

namespace wave64 {

struct loaded_code {
  const elf_file* file = nullptr;  ///< Null for code outside any code object
  u64 base = 0;                    ///< The GPU address of the file's address 0

  /// The demangled name, or the address if there is no symbol.
  std::string get_kernel_name(u64 descriptor_address) const;
  /// `saxpy+0x1c`, or empty if no function starts at or before `pc`.
  std::string format_function_offset(u64 pc) const;
  /// The PC, with its function offset and source line if they are known.
  std::string format_location(u64 pc) const;
  /// The two dwords at `pc`, or zeros.
  std::array<u32, 2> read_instruction_words(u64 pc) const;
};

/// Returns the code object that contains a GPU address.
using code_lookup = std::function<loaded_code(u64 address)>;

}  // namespace wave64
