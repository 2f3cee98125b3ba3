// Bad input or usage, which the programs report with exit status 2.
#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace wave64 {

class input_error : public std::runtime_error {
public:
  template <class... Args>
  explicit input_error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Calls `action`, and prepends `context` to the message of any input_error that it throws.
template <class Action>
decltype(auto) with_error_context(std::string_view context, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const input_error& error) {
    throw input_error("{}: {}", context, error.what());
  }
}

/// "a, b, c", for messages that list the valid values.
template <class Range, class Name>
std::string format_list(const Range& items, Name format_item) {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : ", ").append(format_item(item));
  return list.empty() ? "none" : list;
}

}  // namespace wave64
