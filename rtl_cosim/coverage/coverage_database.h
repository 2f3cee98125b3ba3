// The hit counts of a run or a regression: functional bins, and the RTL's line and toggle points.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::cosim {

struct coverage_bin {
  std::string name;
  u64 hits = 0;
  std::string exclusion_reason{};  ///< Only a bin without hits has one

  bool is_hole() const { return hits == 0 && exclusion_reason.empty(); }
};

struct coverage_group {
  std::string name;
  std::vector<coverage_bin> bins;
};

struct coverage_total {
  u64 covered = 0;
  u64 total = 0;  ///< Without the excluded bins
  u64 excluded = 0;

  void add(const coverage_group& group);
  /// Rounded down to a tenth, so that 100.0 means every bin.
  double get_percent() const;
};

coverage_total sum_coverage(const std::vector<coverage_group>& groups);

inline constexpr std::array<const char*, 3> coverage_kinds{"functional", "line", "toggle"};

/// The groups by unit name and by one of `coverage_kinds`.
using coverage_database = std::map<std::string, std::map<std::string, std::vector<coverage_group>>>;

/// Adds the hits of `addend`. Throws an input_error if both have groups of a kind and their bins differ.
void merge_coverage(coverage_database& sum, const coverage_database& addend);

/// One line with `name`, the counts and the percentage.
std::string format_coverage_total(std::string_view name, const coverage_total& total);
/// A line for each group, with its first holes, and the total.
std::string format_functional_coverage(const std::vector<coverage_group>& groups);

}  // namespace wave64::cosim
