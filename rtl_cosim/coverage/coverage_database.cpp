#include <algorithm>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/coverage/coverage_database.h>

namespace wave64::cosim {

void coverage_total::add(const coverage_group& group) {
  for (const coverage_bin& bin : group.bins) {
    ++(bin.exclusion_reason.empty() ? total : excluded);
    if (bin.hits != 0) ++covered;
  }
}

double coverage_total::get_percent() const {
  const u64 per_mille = total == 0 ? 1000 : 1000 * covered / total;
  return static_cast<double>(per_mille) / 10;
}

coverage_total sum_coverage(const std::vector<coverage_group>& groups) {
  coverage_total total;
  for (const coverage_group& group : groups) total.add(group);
  return total;
}

void merge_coverage(coverage_database& sum, const coverage_database& addend) {
  const auto have_same_bins = [](const coverage_group& first, const coverage_group& second) {
    return first.name == second.name &&
           std::ranges::equal(first.bins, second.bins, {}, &coverage_bin::name, &coverage_bin::name);
  };
  for (const auto& [unit, kinds] : addend) {
    for (const auto& [kind, groups] : kinds) {
      const auto [entry, is_new] = sum[unit].try_emplace(kind, groups);
      if (is_new) continue;
      if (!std::ranges::equal(entry->second, groups, have_same_bins))
        throw input_error("the {} coverage of {} has other bins than in an earlier run", kind, unit);
      for (std::size_t group = 0; group < groups.size(); ++group) {
        for (std::size_t bin = 0; bin < groups[group].bins.size(); ++bin)
          entry->second[group].bins[bin].hits += groups[group].bins[bin].hits;
      }
    }
  }
}

std::string format_coverage_total(std::string_view name, const coverage_total& total) {
  return fmt::format("  {:<49}{:>5} of {:<5}{:>5.1f}%{}\n", name, total.covered, total.total, total.get_percent(),
                     total.excluded == 0 ? "" : fmt::format(", {} excluded", total.excluded));
}

std::string format_functional_coverage(const std::vector<coverage_group>& groups) {
  constexpr unsigned max_reported_holes = 3;
  std::string text;
  for (const coverage_group& group : groups) {
    text += format_coverage_total(group.name, sum_coverage({group}));
    unsigned hole_count = 0;
    for (const coverage_bin& bin : group.bins) {
      if (bin.is_hole() && hole_count++ < max_reported_holes) text += fmt::format("    missed: {}\n", bin.name);
    }
  }
  return text + format_coverage_total("functional coverage", sum_coverage(groups));
}

}  // namespace wave64::cosim
