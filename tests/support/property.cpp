#include <sstream>

#include <gtest/gtest-spi.h>
#include <rapidcheck.h>

#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

struct generated_case {
  std::any value;
  const std::function<std::string(const std::any&)>* format;
};

std::ostream& operator<<(std::ostream& out, const generated_case& test_case) {
  return out << (*test_case.format)(test_case.value);
}

}  // namespace

// RapidCheck scales ranges by a size that starts at 0. A fixed size lets every case reach the edges of its ranges.
u64 draw_below(u64 bound) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<u64>(0, bound)); }
u64 draw_bits() { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<u64>()); }

std::vector<std::any> detail::draw_any_sequence(unsigned max_length, const any_generator& generate) {
  return *rc::gen::resize(static_cast<int>(max_length),
                          rc::gen::container<std::vector<std::any>>(rc::gen::exec([=] { return generate(); })));
}

void detail::check_any_property(unsigned case_count, const any_generator& generate,
                                const std::function<std::string(const std::any&)>& format,
                                const std::function<void(const std::any&)>& check) {
  const auto cases = rc::gen::exec([&] { return generated_case{generate(), &format}; }).as("case");
  const auto property = [&] {
    const generated_case test_case = *cases;
    testing::TestPartResultArray results;
    const testing::ScopedFakeTestPartResultReporter interceptor(
        testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &results);
    check(test_case.value);
    if (results.size() != 0) RC_FAIL(testing::PrintToString(results.GetTestPartResult(0)));
  };
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = static_cast<int>((u64{case_count} * static_cast<u64>(parameters.maxSuccess) + 99) / 100);
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

}  // namespace wave64::test
