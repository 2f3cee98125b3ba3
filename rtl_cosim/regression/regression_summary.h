// The merged results of a regression, from which its reports are written.
#pragma once

#include <wave64/rtl_cosim/coverage/exclusions.h>
#include <wave64/rtl_cosim/regression/seed_runner.h>

namespace wave64::cosim {

/// One unit's test with one seed, or a seed that has no verdict.
struct test_case {
  enum class status : u8 { passed, failed, no_verdict };

  u64 seed = 0;
  std::string unit;  ///< Empty without a verdict
  status result = status::passed;
  double seconds = 0;
  std::string signature{};
  std::string message{};
  std::string command{};  ///< A shell command that reproduces it, unless it passed
};

/// The coverage of one kind on one unit, against its minimum.
struct coverage_goal {
  std::string unit;
  std::string kind;
  coverage_total total;
  std::optional<double> min_percent;

  bool is_short() const;
};

struct regression_request {
  u64 first_seed = 0;
  u64 seed_count = 0;
  std::vector<exclusion> exclusions;
  std::map<std::string, double> min_percent_by_kind;
  /// Shell commands, to which a seed or a replay is appended.
  std::string seed_command, replay_command;
};

struct regression_summary {
  regression_request request;
  std::vector<test_case> cases;
  u64 passed_seed_count = 0, failed_seed_count = 0;
  /// Its coverage has the hits of the tests that passed.
  coverage_file merged;
  std::vector<coverage_goal> goals;

  bool has_passed() const;
  /// The cases that did not pass, by unit and signature, with the largest group first.
  std::vector<std::vector<const test_case*>> group_failures() const;
  /// "198 passed, 1 failed, 1 without a verdict"
  std::string format_seed_counts() const;
};

regression_summary summarize_regression(const seed_job& job, regression_request request);

std::string format_junit_report(const regression_summary& summary);
std::string format_html_report(const regression_summary& summary);

}  // namespace wave64::cosim
