#include <algorithm>

#include <fmt/core.h>

#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/rtl_cosim/regression/regression_summary.h>

namespace wave64::cosim {
namespace {

/// A failed test's bins still count towards the total.
void clear_hits(std::map<std::string, std::vector<coverage_group>>& groups_by_kind) {
  for (auto& [kind, groups] : groups_by_kind) {
    for (coverage_group& group : groups) {
      for (coverage_bin& bin : group.bins) bin.hits = 0;
    }
  }
}

void add_seed(regression_summary& summary, const seed_job& job, u64 seed) {
  seed_result result = read_seed_result(job, seed);
  if (!result.error.empty()) {
    summary.cases.push_back({seed, "", test_case::status::no_verdict, result.seconds, result.error,
                             fmt::format("{}\n{}", result.error, result.log_tail),
                             fmt::format("{} --seed {}", summary.request.seed_command, seed)});
    summary.merged.seeds_without_verdict.push_back(seed);
    return;
  }
  bool has_failure = false;
  for (unit_outcome& outcome : result.contents.outcomes) {
    const double seconds = result.seconds / static_cast<double>(result.contents.outcomes.size());
    test_case& entry = summary.cases.emplace_back(test_case{seed, outcome.unit, test_case::status::passed, seconds});
    if (outcome.failure) {
      has_failure = true;
      clear_hits(result.contents.coverage[outcome.unit]);
      entry.result = test_case::status::failed;
      entry.signature = outcome.failure->signature;
      entry.message = outcome.failure->message;
      // The directory may have been moved since the seed ran.
      const std::filesystem::path replay =
          job.get_seed_directory(seed) / std::filesystem::path(outcome.replay).filename();
      entry.command = fmt::format("{} {}", summary.request.replay_command, format_shell_command({"--replay", replay}));
      outcome.replay = replay.lexically_relative(job.directory.parent_path());
    }
    summary.merged.outcomes.push_back(std::move(outcome));
  }
  ++(has_failure ? summary.failed_seed_count : summary.passed_seed_count);
  merge_coverage(summary.merged.coverage, result.contents.coverage);
}

}  // namespace

bool coverage_goal::is_short() const {
  return min_percent && 100 * static_cast<double>(total.covered) < *min_percent * static_cast<double>(total.total);
}

bool regression_summary::has_passed() const {
  return passed_seed_count == request.seed_count && std::ranges::none_of(goals, &coverage_goal::is_short);
}

std::vector<std::vector<const test_case*>> regression_summary::group_failures() const {
  std::map<std::pair<std::string, std::string>, std::vector<const test_case*>> cases_by_signature;
  for (const test_case& entry : cases) {
    if (entry.result != test_case::status::passed) cases_by_signature[{entry.unit, entry.signature}].push_back(&entry);
  }
  std::vector<std::vector<const test_case*>> groups;
  groups.reserve(cases_by_signature.size());
  for (auto& [signature, group] : cases_by_signature) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.size(); });
  return groups;
}

std::string regression_summary::format_seed_counts() const {
  const u64 missing_count = merged.seeds_without_verdict.size();
  return fmt::format("{} passed, {} failed{}", passed_seed_count, failed_seed_count,
                     missing_count == 0 ? "" : fmt::format(", {} without a verdict", missing_count));
}

regression_summary summarize_regression(const seed_job& job, regression_request request) {
  regression_summary summary;
  summary.request = std::move(request);
  for (u64 index = 0; index < summary.request.seed_count; ++index)
    add_seed(summary, job, summary.request.first_seed + index);
  apply_exclusions(summary.merged.coverage, summary.request.exclusions);
  const std::map<std::string, double>& minimums = summary.request.min_percent_by_kind;
  for (const auto& [unit, kinds] : summary.merged.coverage) {
    for (const auto& [kind, groups] : kinds) {
      summary.goals.push_back({unit, kind, sum_coverage(groups),
                               minimums.contains(kind) ? std::optional(minimums.at(kind)) : std::nullopt});
    }
  }
  return summary;
}

}  // namespace wave64::cosim
