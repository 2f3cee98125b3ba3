// `set_clock_frequency` while a kernel runs.
#include <wave64/tests/system/platform/strict_platform.h>

namespace wave64::test {
namespace {

/// 250,000 instructions of 4 cycles: 1 ms at 1 GHz. It stores both counters at its start and its end.
constexpr const char* timed_kernel = R"(
  s_memtime s[8:9]
  s_memrealtime s[10:11]
  s_mov_b32 s7, 124999
loop:
  s_sub_u32 s7, s7, 1
  s_cbranch_scc0 loop
  s_memtime s[12:13]
  s_memrealtime s[14:15]
  s_waitcnt lgkmcnt(0)
  s_store_dwordx4 s[8:11], s[4:5], 0
  s_store_dwordx4 s[12:15], s[4:5], 16
  s_dcache_wb
  s_endpgm)";

class Clock : public testing::TestWithParam<timing_style> {
protected:
  Clock() {
    host.gpu.set_clock_frequency(1'000'000'000);
    counters = host.allocate(32);
    queue.emplace(host).dispatch(load_kernel(host, timed_kernel, counters.address));
  }
  void expect_duration(double seconds) {
    ASSERT_EQ(queue->wait(), wait_end::done);
    const auto* const values = reinterpret_cast<const u64*>(counters.bytes.data());
    EXPECT_NEAR(sc_core::sc_time_stamp().to_seconds(), seconds, seconds / 20);
    EXPECT_NEAR(static_cast<double>(values[2] - values[0]), 1e6, 5e4);
    EXPECT_NEAR(static_cast<double>(values[3] - values[1]) * 10e-9, seconds, seconds / 20);
  }

  machine host{"host", make_platform_config(GetParam())};
  device_buffer counters;
  std::optional<host_queue> queue;
};

INSTANTIATE_TEST_SUITE_P(Styles, Clock, get_timing_styles());

TEST_P(Clock, ALowerFrequencyStretchesTheRestOfAKernel) {
  ASSERT_FALSE(run_until_idle(host, 0.5e-3));
  host.gpu.set_clock_frequency(250'000'000);
  EXPECT_EQ(wave64_read(&host.device(), WAVE64_REG_CLOCK_MHZ), 250U);
  expect_duration(2.5e-3);
}

TEST_P(Clock, AHigherFrequencyShortensIt) {
  ASSERT_FALSE(run_until_idle(host, 0.5e-3));
  host.gpu.set_clock_frequency(2'000'000'000);
  expect_duration(0.75e-3);
}

TEST_P(Clock, ZeroSuspendsAKernelWithoutPendingEvents) {
  ASSERT_FALSE(run_until_idle(host, 0.5e-3));
  host.gpu.set_clock_frequency(0);
  EXPECT_TRUE(run_until_idle(host, 0.1e-3));
  sc_core::sc_start(sc_core::sc_time(2.5, sc_core::SC_MS) - sc_core::sc_time_stamp());
  EXPECT_EQ(wave64_queue_state(&host.device(), 0), WAVE64_QUEUE_RUNNING);
  host.gpu.set_clock_frequency(1'000'000'000);
  expect_duration(3e-3);
}

TEST_P(Clock, AResetWhileItIsStoppedLeavesAWorkingGpu) {
  ASSERT_FALSE(run_until_idle(host, 0.1e-3));
  host.gpu.set_clock_frequency(0);
  host.gpu.reset();
  queue.reset();
  wave64_reset(&host.device());
  wave64_space_attach(&host.space());
  queue.emplace(host).dispatch(load_kernel(host, timed_kernel, counters.address));
  EXPECT_TRUE(run_until_idle(host, 0.1e-3));
  host.gpu.set_clock_frequency(10'000'000);
  expect_duration(100e-3);
}

TEST(ClockRange, IsChecked) {
  machine host("host", {});
  EXPECT_THROW(host.gpu.set_clock_frequency(10'000'000'001), std::invalid_argument);
  EXPECT_EQ(host.gpu.get_clock_frequency(), 1'546'000'000U);
}

}  // namespace
}  // namespace wave64::test
