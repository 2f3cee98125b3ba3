// Loads a RISC-V executable into the SoC's RAM, and symbolises its addresses.
#pragma once

#include <filesystem>
#include <span>

#include <wave64/platform/loader/line_table.h>

namespace wave64 {

struct firmware_entry {
  u64 address = 0;
  bool is_64_bit = true;
};

class firmware_image {
public:
  /// `ram` is zeroed and mapped at WAVE64_SOC_RAM. Throws an input_error if the file is not an executable for that
  /// range.
  firmware_image(const std::filesystem::path& path, std::span<std::byte> ram);

  firmware_entry get_entry() const { return entry_; }
  /// `main+0x1c, main.c:12:3`, as far as the file has symbols and line tables for `address`. A return address is
  /// attributed to the call that precedes it.
  std::string format_location(u64 address, bool is_return_address = false);

private:
  std::string file_;
  firmware_entry entry_;
  line_table lines_;
};

}  // namespace wave64
