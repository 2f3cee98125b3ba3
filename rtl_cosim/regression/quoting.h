// Keeps names from RTL and from the command line as text in shell commands, XML and HTML.
#pragma once

#include <string>
#include <vector>

namespace wave64::cosim {

/// A POSIX shell splits the result into `arguments` again.
std::string format_shell_command(const std::vector<std::string>& arguments);

/// For an element's text or a quoted attribute. Invalid UTF-8 and control characters, which XML forbids, are replaced.
std::string escape_markup(std::string_view text);

}  // namespace wave64::cosim
