#include <filesystem>
#include <sstream>

#include <fmt/core.h>

#include <wave64/rtl_cosim/coverage/code_coverage.h>

namespace wave64::cosim {
namespace {

/// A constant bit can toggle twice: to its random power-up value, and from there to the constant.
constexpr u64 power_up_toggles = 2;

/// A point is `C '\1key\2value\1key\2value' count`.
std::string get_field(const std::string& line, std::string_view key) {
  const std::string marker = fmt::format("\1{}\2", key);
  const std::size_t offset = line.find(marker);
  if (offset == std::string::npos) return "";
  const std::size_t start = offset + marker.size();
  return line.substr(start, std::min(line.find('\1', start), line.rfind('\'')) - start);
}

/// Shorter names first, so that [9] precedes [10].
struct by_length {
  bool operator()(const std::string& first, const std::string& second) const {
    return first.size() != second.size() ? first.size() < second.size() : first < second;
  }
};

}  // namespace

coverage_database parse_code_coverage(const std::string& text) {
  std::map<std::array<std::string, 3>, std::map<std::string, u64, by_length>> hits_by_group;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("C '")) continue;
    const std::string hierarchy = get_field(line, "h");
    const std::string unit = hierarchy.substr(0, hierarchy.find('.'));
    const std::string page = get_field(line, "page");
    // Verilator appends __ and the parameter values to a module's name.
    const std::size_t module_start = page.find('/') + 1;
    const std::string module_name = page.substr(module_start, page.find("__", module_start) - module_start);
    const std::string comment = get_field(line, "o");
    const u64 hits = std::stoull(line.substr(line.rfind(' ')));
    if (page.starts_with("v_toggle/")) {
      const std::size_t suffix = std::min(comment.find_first_of("[:"), comment.size());
      hits_by_group[{unit, "toggle", module_name + "." + comment.substr(0, suffix)}]
                   [suffix == comment.size() ? "[0]" : comment.substr(suffix)] +=
          hits - std::min(hits, power_up_toggles);
    } else {
      const std::string file = std::filesystem::path(get_field(line, "f")).filename();
      hits_by_group[{unit, "line", module_name}]
                   [fmt::format("{}:{}:{} {}", file, get_field(line, "l"), get_field(line, "n"), comment)] += hits;
    }
  }

  coverage_database database;
  for (const auto& [key, hits_by_bin] : hits_by_group) {
    coverage_group group{key[2], {}};
    for (const auto& [name, hits] : hits_by_bin) group.bins.push_back({name, hits});
    database[key[0]][key[1]].push_back(std::move(group));
  }
  return database;
}

}  // namespace wave64::cosim
