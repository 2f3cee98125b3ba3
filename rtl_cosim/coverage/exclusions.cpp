#include <fnmatch.h>

#include <wave64/platform/os/document.h>
#include <wave64/rtl_cosim/coverage/exclusions.h>

namespace wave64::cosim {
namespace {

/// The brackets of a toggle bin are not a character class.
std::string to_glob(const std::string& pattern) {
  std::string glob;
  for (const char c : pattern) glob += c == '*' ? std::string{c} : std::string{'\\', c};
  return glob;
}

void exclude_holes(coverage_group& group, const std::string& prefix, exclusion& entry) {
  const std::string glob = to_glob(entry.pattern);
  for (coverage_bin& bin : group.bins) {
    if (!bin.is_hole() || fnmatch(glob.c_str(), (prefix + bin.name).c_str(), 0) != 0) continue;
    bin.exclusion_reason = entry.reason;
    entry.excluded_bins.push_back(prefix + bin.name);
  }
}

}  // namespace

std::vector<exclusion> read_exclusions(const std::filesystem::path& path) {
  std::vector<exclusion> exclusions;
  for (const document& entry : document::from_json_file(path).get_elements()) {
    entry.check_allowed_keys({"bins", "reason"});
    const document reason = entry.at("reason");
    if (reason.as_string().find_first_not_of(" \t\r\n") == std::string::npos)
      reason.fail("is empty; expected why the bins need no hit");
    exclusions.push_back({entry.at("bins").as_string(), reason.as_string()});
  }
  return exclusions;
}

void apply_exclusions(coverage_database& coverage, std::vector<exclusion>& exclusions) {
  for (auto& [unit, kinds] : coverage) {
    for (auto& [kind, groups] : kinds) {
      for (coverage_group& group : groups) {
        const std::string prefix = fmt::format("{}/{}/{}/", unit, kind, group.name);
        for (exclusion& entry : exclusions) exclude_holes(group, prefix, entry);
      }
    }
  }
}

}  // namespace wave64::cosim
