// Parses the example in a program's --help output.
#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace wave64::test {

/// The arguments that the example passes to `program`, or none if there is no example.
inline std::vector<std::string> parse_help_example(const std::string& help, const std::string& program) {
  const std::string heading = "Example:\n  " + program + " ";
  const std::size_t heading_offset = help.find(heading);
  if (heading_offset == std::string::npos) return {};
  const std::size_t start = heading_offset + heading.size();
  std::istringstream words(help.substr(start, help.find('\n', start) - start));
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace wave64::test
