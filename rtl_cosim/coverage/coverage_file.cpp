#include <wave64/platform/os/document.h>
#include <wave64/rtl_cosim/coverage/coverage_file.h>
#include <wave64/rtl_cosim/json_text.h>

namespace wave64::cosim {
namespace {

std::string serialize_outcome(const unit_outcome& outcome) {
  const std::string failure =
      !outcome.failure
          ? ""
          : fmt::format(R"(, "signature": {}, "message": {}, "replay": {})", quote_json(outcome.failure->signature),
                        quote_json(outcome.failure->message), quote_json(outcome.replay));
  return fmt::format(R"({{"unit": {}, "seed": {}, "passed": {}, "transactions": {}{}}})", quote_json(outcome.unit),
                     outcome.seed, !outcome.failure, outcome.transaction_count, failure);
}

std::string serialize_groups(const std::vector<coverage_group>& groups) {
  std::vector<std::string> exclusions;
  const std::string hits = format_json_lines("{}", groups, 6, [&](const coverage_group& group) {
    return fmt::format(
        "{}: {{{}}}", quote_json(group.name), format_list(group.bins, [&](const coverage_bin& bin) {
          if (!bin.exclusion_reason.empty()) {
            exclusions.push_back(fmt::format(R"({{"group": {}, "bin": {}, "reason": {}}})", quote_json(group.name),
                                             quote_json(bin.name), quote_json(bin.exclusion_reason)));
          }
          return fmt::format("{}: {}", quote_json(bin.name), bin.hits);
        }));
  });
  const coverage_total total = sum_coverage(groups);
  return fmt::format(R"({{"covered": {}, "total": {}, "percent": {:.1f}, "excluded": {}, "groups": {}}})",
                     total.covered, total.total, total.get_percent(),
                     format_json_lines("[]", exclusions, 6, std::identity{}), hits);
}

}  // namespace

std::string serialize_coverage_file(const coverage_file& contents) {
  const auto serialize_kind = [](const auto& entry) {
    return fmt::format("{}: {}", quote_json(entry.first), serialize_groups(entry.second));
  };
  const auto serialize_unit = [&](const auto& entry) {
    return fmt::format("{}: {}", quote_json(entry.first), format_json_lines("{}", entry.second, 4, serialize_kind));
  };
  return fmt::format(
      "{{\"format\": \"wave64-coverage\", \"version\": 1,\n \"results\": {},\n \"seeds_without_verdict\": {},\n "
      "\"units\": {}}}\n",
      format_json_lines("[]", contents.outcomes, 2, serialize_outcome),
      format_json_lines("[]", contents.seeds_without_verdict, 2, [](u64 seed) { return std::to_string(seed); }),
      format_json_lines("{}", contents.coverage, 2, serialize_unit));
}

coverage_file read_coverage_file(const std::filesystem::path& path) {
  const document file = document::from_json_file(path);
  coverage_file contents;
  for (const document& result : file.at("results").get_elements()) {
    unit_outcome outcome{result.at("unit").as_string(), result.at("seed").as_unsigned(),
                         result.at("transactions").as_unsigned()};
    if (!result.at("passed").as_bool())
      outcome.failure = {result.at("signature").as_string(), result.at("message").as_string()};
    if (outcome.failure) outcome.replay = result.at("replay").as_string();
    contents.outcomes.push_back(std::move(outcome));
  }
  for (const document& unit : file.at("units").get_members()) {
    for (const document& kind : unit.get_members()) {
      std::vector<coverage_group>& groups = contents.coverage[unit.key()][kind.key()];
      for (const document& group : kind.at("groups").get_members()) {
        groups.push_back({group.key(), {}});
        for (const document& bin : group.get_members()) groups.back().bins.push_back({bin.key(), bin.as_unsigned()});
      }
    }
  }
  return contents;
}

}  // namespace wave64::cosim
