#pragma once

#include <charconv>
#include <string>

#include <wave64/platform/os/input_error.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// The value of `option`. The parser's own conversion wraps negative numbers around.
inline u64 parse_unsigned(std::string_view option, const std::string& text, u64 min) {
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || *end != '\0' || number < min) {
    throw input_error("{}: expected an integer from {} to 2^64 - 1, found \"{}\"", option, min, text);
  }
  return number;
}

}  // namespace wave64
