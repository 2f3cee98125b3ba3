#include <algorithm>

#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/rtl_cosim/regression/regression_summary.h>

namespace wave64::cosim {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --good: #1a7f37; --bad: #cf222e; --line: #8884; --shade: #8882; }
@media (prefers-color-scheme: dark) { :root { --good: #3fb950; --bad: #ff7b72; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 1.6em; border-bottom: 1px solid var(--line); }
.good { color: var(--good); } .bad { color: var(--bad); }
table { border-collapse: collapse; margin: .5em 0; }
th, td { text-align: left; vertical-align: top; padding: .25em 1.4em .25em 0; border-bottom: 1px solid var(--line); }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.group { min-width: 22em; }
meter { width: 10em; }
summary { cursor: pointer; padding: .2em 0; }
details > :not(summary) { margin-left: 1.2em; }
pre, code { font: 13px/1.45 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { background: var(--shade); padding: .6em .8em; white-space: pre-wrap; }
pre.command { user-select: all; border-left: 3px solid var(--line); }
code.bin { display: inline-block; background: var(--shade); padding: 0 .4em; margin: 1px 3px 1px 0; }
</style>
)";

std::string format_bin(const std::string& name) {
  return fmt::format("<code class=\"bin\">{}</code>", escape_markup(name));
}

std::string format_section(const char* heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", heading, body);
}

std::string format_failures(const regression_summary& summary) {
  std::string html;
  for (const std::vector<const test_case*>& group : summary.group_failures()) {
    const test_case& first = *group.front();
    html += fmt::format("<details open><summary><b>{}: {}</b>, {} of {} seeds</summary>\n",
                        first.unit.empty() ? "no verdict" : escape_markup(first.unit), escape_markup(first.signature),
                        group.size(), summary.request.seed_count);
    for (const test_case* entry : group) {
      const bool is_first = entry == &first;
      html += fmt::format(
          "<details{}><summary>Seed {}</summary><pre>{}</pre><pre class=\"command\">{}</pre></details>\n",
          is_first ? " open" : "", entry->seed, escape_markup(entry->message), escape_markup(entry->command));
      if (is_first && group.size() > 1) html += "<details><summary>The other seeds</summary>\n";
    }
    html += group.size() > 1 ? "</details></details>\n" : "</details>\n";
  }
  return format_section("Failures", html);
}

std::string format_goals(const regression_summary& summary) {
  std::string html = R"(<p>Merged from the tests that passed.</p>
<table><tr><th>Unit<th>Kind<th><th class="number">Percent<th class="number">Bins hit<th class="number">Excluded<th>Minimum
)";
  for (const coverage_goal& goal : summary.goals) {
    const std::string minimum =
        !goal.min_percent ? ""
                          : fmt::format(R"(<span class="{}">{}%, {}</span>)", goal.is_short() ? "bad" : "good",
                                        *goal.min_percent, goal.is_short() ? "not reached" : "reached");
    html += fmt::format(R"(<tr><td>{0}<td>{1}<td><meter max="100" value="{2:.1f}"></meter><td class="number">{2:.1f}%)"
                        R"(<td class="number">{3} of {4}<td class="number">{5}<td>{6})"
                        "\n",
                        escape_markup(goal.unit), escape_markup(goal.kind), goal.total.get_percent(),
                        goal.total.covered, goal.total.total, goal.total.excluded, minimum);
  }
  return format_section("Coverage", html + "</table>\n");
}

std::string format_hole_rows(const std::vector<coverage_group>& groups) {
  std::string rows;
  for (const coverage_group& group : groups) {
    std::string bins;
    for (const coverage_bin& bin : group.bins) bins += bin.is_hole() ? format_bin(bin.name) : "";
    if (!bins.empty())
      rows += fmt::format("<tr><td class=\"group\"><code>{}</code><td>{}\n", escape_markup(group.name), bins);
  }
  return rows;
}

std::string format_holes(const regression_summary& summary) {
  constexpr u64 max_expanded_holes = 40;
  std::string html;
  for (const coverage_goal& goal : summary.goals) {
    const u64 hole_count = goal.total.total - goal.total.covered;
    if (hole_count == 0) continue;
    html +=
        fmt::format("<details{}><summary><b>{}/{}</b>, {} not hit</summary><table>\n{}</table></details>\n",
                    hole_count <= max_expanded_holes ? " open" : "", escape_markup(goal.unit), escape_markup(goal.kind),
                    hole_count, format_hole_rows(summary.merged.coverage.at(goal.unit).at(goal.kind)));
  }
  return format_section("Holes", html);
}

std::string format_exclusions(const regression_summary& summary) {
  std::string html;
  for (const exclusion& entry : summary.request.exclusions) {
    std::string bins;
    for (const std::string& name : entry.excluded_bins) bins += format_bin(name);
    html += fmt::format("<details><summary><code>{}</code>, {}: {}</summary><p>{}</p></details>\n",
                        escape_markup(entry.pattern),
                        bins.empty() ? R"(<span class="bad">matches no hole</span>)"
                                     : fmt::format("{} excluded", entry.excluded_bins.size()),
                        escape_markup(entry.reason), bins);
  }
  return format_section("Exclusions", html);
}

}  // namespace

std::string format_html_report(const regression_summary& summary) {
  const regression_request& request = summary.request;
  u64 transaction_count = 0;
  for (const unit_outcome& outcome : summary.merged.outcomes) transaction_count += outcome.transaction_count;
  const bool is_short = std::ranges::any_of(summary.goals, &coverage_goal::is_short);
  return fmt::format(R"({0}<title>wave64 regression {1}</title>
<h1>Regression <span class="{2}">{1}</span></h1>
<p>Seeds {3} to {4}: {5}.{6} RTL and model agreed on {7} transactions.</p>
<pre class="command">{8} --seed {3}</pre>
{9}{10}{11}{12}</html>
)",
                     page_head, summary.has_passed() ? "passed" : "failed", summary.has_passed() ? "good" : "bad",
                     request.first_seed, request.first_seed + request.seed_count - 1, summary.format_seed_counts(),
                     is_short ? " Coverage is below its minimum." : "", transaction_count,
                     escape_markup(request.seed_command), format_failures(summary), format_goals(summary),
                     format_holes(summary), format_exclusions(summary));
}

}  // namespace wave64::cosim
