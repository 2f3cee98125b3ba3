// Writes the JSON of replays and reports, with one element on each line.
#pragma once

#include <string>

namespace wave64::cosim {

/// `brackets` is "[]" or "{}".
template <class Items, class Formatter>
std::string format_json_lines(std::string_view brackets, const Items& items, std::size_t indent,
                              Formatter format_item) {
  std::string text(1, brackets.front());
  for (const auto& item : items)
    text.append(text.size() == 1 ? "\n" : ",\n").append(indent, ' ').append(format_item(item));
  return text + brackets.back();
}

}  // namespace wave64::cosim
