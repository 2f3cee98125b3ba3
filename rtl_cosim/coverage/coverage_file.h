// The JSON file of `cosim --coverage`, and a regression's coverage.json. docs/regressions.md describes the format.
#pragma once

#include <filesystem>
#include <optional>

#include <wave64/rtl_cosim/coverage/coverage_database.h>
#include <wave64/rtl_cosim/testbench/rtl_failure.h>

namespace wave64::cosim {

/// The outcome of one seed on one unit.
struct unit_outcome {
  std::string unit;
  u64 seed = 0;
  u64 transaction_count = 0;
  std::optional<bench_failure> failure{};
  std::string replay{};  ///< The path of the failure's replay file
};

struct coverage_file {
  std::vector<unit_outcome> outcomes;
  coverage_database coverage;
  std::vector<u64> seeds_without_verdict;
};

std::string serialize_coverage_file(const coverage_file& contents);
/// Throws an input_error with the JSON path of an invalid value. It reads what `cosim` writes.
coverage_file read_coverage_file(const std::filesystem::path& path);

}  // namespace wave64::cosim
