#pragma once

#include <string>
#include <string_view>

namespace wave64 {

/// Converts ASCII letters only, whatever the locale.
inline std::string to_lower_case(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return result;
}

}  // namespace wave64
