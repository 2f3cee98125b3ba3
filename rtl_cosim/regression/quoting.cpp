#include <algorithm>
#include <cctype>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/rtl_cosim/regression/quoting.h>

namespace wave64::cosim {

std::string format_shell_command(const std::vector<std::string>& arguments) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string command;
  for (const std::string& argument : arguments) {
    if (!command.empty()) command += ' ';
    if (!argument.empty() && std::ranges::all_of(argument, is_plain)) {
      command += argument;
      continue;
    }
    command += '\'';
    for (const char c : argument) command += c == '\'' ? std::string("'\\''") : std::string(1, c);
    command += '\'';
  }
  return command;
}

std::string escape_markup(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
  // The JSON writer replaces invalid UTF-8.
  const std::string valid_text =
      is_ascii ? std::string(text) : document::from_json(quote_json(text), "text").as_string();
  std::string escaped;
  for (const char c : escape_control_chars(valid_text)) {
    switch (c) {
    case '&': escaped += "&amp;"; break;
    case '<': escaped += "&lt;"; break;
    case '>': escaped += "&gt;"; break;
    case '"': escaped += "&quot;"; break;
    default: escaped += c;
    }
  }
  return escaped;
}

}  // namespace wave64::cosim
