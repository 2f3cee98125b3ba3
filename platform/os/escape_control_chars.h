#pragma once

#include <string>

#include <fmt/core.h>

namespace wave64 {

/// `text` with its control characters escaped as `\x1b`, so that a name in a file cannot inject terminal commands.
inline std::string escape_control_chars(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    const bool is_control = (code < ' ' && c != '\n' && c != '\t') || code == 0x7f;
    escaped += is_control ? fmt::format("\\x{:02x}", code) : std::string(1, c);
  }
  return escaped;
}

}  // namespace wave64
