// Coverage holes that the user accepts, each with a reason. docs/regressions.md describes the file.
#pragma once

#include <filesystem>

#include <wave64/rtl_cosim/coverage/coverage_database.h>

namespace wave64::cosim {

struct exclusion {
  std::string pattern;  ///< For `UNIT/KIND/GROUP/BIN`. Only * is special
  std::string reason;
  std::vector<std::string> excluded_bins{};  ///< Their full names
};

/// Throws an input_error with the JSON path of an invalid value.
std::vector<exclusion> read_exclusions(const std::filesystem::path& path);

/// Each hole takes the first exclusion that matches it. A bin with hits is never excluded.
void apply_exclusions(coverage_database& coverage, std::vector<exclusion>& exclusions);

}  // namespace wave64::cosim
