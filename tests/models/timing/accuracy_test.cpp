#include <numeric>

#include <gtest/gtest.h>

#include <wave64/tests/models/timing/microbenchmarks.h>

namespace wave64::test {
namespace {

void expect_within(const std::vector<comparison>& comparisons, double relative_tolerance) {
  for (const auto& [name, published, measured] : comparisons)
    EXPECT_NEAR(measured, published, relative_tolerance * published) << name;
}

class Card : public testing::TestWithParam<std::string> {};

TEST_P(Card, HasTheLatenciesThatMt4gMeasured) { expect_within(microbenchmarks(GetParam()).measure_latencies(), 0.1); }

INSTANTIATE_TEST_SUITE_P(ParamInfo, Card, testing::Values("mi100", "mi210", "mi300x"),
                         [](const auto& param_info) { return param_info.param; });

TEST(Accuracy, Mi210HasTheBandwidthsOfItsRoofline) {
  expect_within(microbenchmarks("mi210").measure_bandwidths(), 0.15);
}

TEST(Accuracy, LdsReadsSlowDownByTheBankConflictDegree) {
  microbenchmarks vega("vega64");
  const double base_cycles = vega.measure_lds_reads(1).cycles;
  for (const unsigned stride : {0U, 2U, 3U, 4U, 6U, 8U, 16U, 24U, 31U, 32U}) {
    const unsigned conflict_degree = stride == 0 ? 1 : std::gcd(stride, 32U);
    const auto [cycles, conflicts] = vega.measure_lds_reads(stride);
    EXPECT_NEAR(cycles / base_cycles, conflict_degree, 0.15 * conflict_degree) << stride;
    EXPECT_EQ(conflicts, 2 * (conflict_degree - 1)) << stride;
  }
}

TEST(Accuracy, TheDefaultConfigurationMatchesVega64) {
  const timing_config defaults;
  const timing_config vega = gpu_named("vega64")->timing;
  for (const timing_parameter& parameter : get_timing_parameters())
    EXPECT_EQ(defaults.*parameter.member, vega.*parameter.member) << parameter.name;
}

}  // namespace
}  // namespace wave64::test
