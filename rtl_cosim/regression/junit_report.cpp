#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/rtl_cosim/regression/regression_summary.h>

namespace wave64::cosim {
namespace {

class junit_suite {
public:
  /// `element` is `failure`, `error`, or empty for a pass.
  void add_case(const std::string& class_name, const std::string& name, double seconds, std::string_view element,
                const std::string& message, const std::string& details) {
    ++test_count_;
    failure_count_ += element == "failure" ? 1U : 0U;
    error_count_ += element == "error" ? 1U : 0U;
    seconds_ += seconds;
    cases_ += fmt::format(R"(    <testcase classname="wave64.{}" name="{}" time="{:.3f}")", escape_markup(class_name),
                          escape_markup(name), seconds);
    cases_ += element.empty() ? "/>\n"
                              : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n", element,
                                            escape_markup(message), escape_markup(details));
  }

  std::string format_document() const {
    const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", test_count_,
                                           failure_count_, error_count_, seconds_);
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite name="wave64 regress" {0}>
{1}  </testsuite>
</testsuites>
)",
                       counts, cases_);
  }

private:
  std::string cases_;
  u64 test_count_ = 0, failure_count_ = 0, error_count_ = 0;
  double seconds_ = 0;
};

}  // namespace

std::string format_junit_report(const regression_summary& summary) {
  junit_suite suite;
  for (const test_case& entry : summary.cases) {
    suite.add_case(entry.unit.empty() ? "task" : entry.unit, fmt::format("seed {}", entry.seed), entry.seconds,
                   std::array{"", "failure", "error"}.at(static_cast<std::size_t>(entry.result)), entry.signature,
                   fmt::format("{}\n\nTo reproduce it:\n{}", entry.message, entry.command));
  }
  for (const coverage_goal& goal : summary.goals) {
    if (!goal.min_percent) continue;
    const std::string message =
        fmt::format("{:.1f}%; expected at least {}%", goal.total.get_percent(), *goal.min_percent);
    suite.add_case(goal.unit, goal.kind + " coverage", 0, goal.is_short() ? "failure" : "", message, message);
  }
  return suite.format_document();
}

}  // namespace wave64::cosim
