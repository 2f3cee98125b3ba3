// The driver's calls that order one queue against another.
#include <wave64/tests/platform/driver/driver_fixture.h>

namespace wave64::test {
namespace {

class DriverOrderingTiming : public testing::TestWithParam<timing_style> {};
INSTANTIATE_TEST_SUITE_P(Style, DriverOrderingTiming, testing::Values(timing_style::loose, timing_style::approximate));

TEST_P(DriverOrderingTiming, AlternatesCopiesAndKernelsWithoutAnInterrupt) {
  gpu_config gpu;
  gpu.timing.style = GetParam();
  driver_fixture fixture(gpu);
  const wave64_kernel kernel =
      fixture.load_kernel(compile_text("k.cl", "kernel void k(global uint* x) { x[get_global_id(0)] *= 3; }"), "k");
  constexpr u32 count = 16384, round_count = 3;
  const wave64_memory staging = fixture.allocate(4 * count), device = fixture.allocate(4 * count);
  for (u32 n = 0; n < count; ++n) get_dwords(staging)[n] = n;
  for (u32 round = 0; round < round_count; ++round) {
    const u64 copied = fixture.create_signal(1).address, computed = fixture.create_signal(1).address;
    wave64_launch_config config = fixture.make_config(count, 256, {wave64_buffer_argument(device.address)});
    config.completion_signal = computed;
    ASSERT_EQ(wave64_barrier_and(&fixture.compute_queue, &copied, 1, 0), WAVE64_OK);
    ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
    ASSERT_EQ(wave64_dma_copy(&fixture.dma_queue, device.address, staging.address, 4 * count), WAVE64_OK);
    ASSERT_EQ(wave64_dma_decrement_signal(&fixture.dma_queue, copied), WAVE64_OK);
    ASSERT_EQ(wave64_dma_wait_signal(&fixture.dma_queue, computed), WAVE64_OK);
    ASSERT_EQ(wave64_dma_copy(&fixture.dma_queue, staging.address, device.address, 4 * count), WAVE64_OK);
  }
  ASSERT_TRUE(fixture.run_without_interrupt());
  for (u32 n = 0; n < count; ++n) ASSERT_EQ(get_dwords(staging)[n], 27 * n);
}

TEST(DriverOrdering, PollHoldsAFenceUntilItsComparisonIsTrue) {
  driver_fixture fixture;
  const wave64_memory memory = fixture.allocate(8);
  // For each comparison with 5: a value that fails, and one that passes.
  const std::tuple<wave64_poll_comparison, u32, u32> cases[] = {
      {WAVE64_POLL_LESS, 5, 4},      {WAVE64_POLL_LESS_OR_EQUAL, 6, 5},    {WAVE64_POLL_EQUAL, 4, 5},
      {WAVE64_POLL_NOT_EQUAL, 5, 4}, {WAVE64_POLL_GREATER_OR_EQUAL, 4, 5}, {WAVE64_POLL_GREATER, 5, 6}};
  for (const auto& [comparison, failing, passing] : cases) {
    get_dwords(memory)[0] = 0x100 | failing;
    get_dwords(memory)[1] = 0;
    ASSERT_EQ(wave64_dma_poll(&fixture.dma_queue, memory.address, 0xff, comparison, 5), WAVE64_OK);
    ASSERT_EQ(wave64_dma_fence(&fixture.dma_queue, memory.address + 4, 77), WAVE64_OK);
    EXPECT_FALSE(fixture.run_without_interrupt()) << comparison;
    EXPECT_EQ(get_dwords(memory)[1], 0U);
    get_dwords(memory)[0] = 0x100 | passing;
    EXPECT_TRUE(fixture.run_without_interrupt()) << comparison;
    EXPECT_EQ(get_dwords(memory)[1], 77U);
  }
}

TEST(DriverOrdering, DmaSignalsHaveSixtyFourBits) {
  driver_fixture fixture;
  const wave64_memory signal = fixture.create_signal(i64{1} << 32);
  ASSERT_EQ(wave64_dma_decrement_signal(&fixture.dma_queue, signal.address), WAVE64_OK);
  ASSERT_TRUE(fixture.run_without_interrupt());
  EXPECT_EQ(wave64_signal_value(signal), 0xffffffff);
  ASSERT_EQ(wave64_dma_wait_signal(&fixture.dma_queue, signal.address), WAVE64_OK);
  for (const i64 value : {i64{1} << 32, i64{1}, i64{0}}) {
    wave64_signal_create(signal, value, 0);
    EXPECT_EQ(fixture.run_without_interrupt(), value == 0);
  }
}

TEST(DriverOrdering, BarriersWaitForAnyOrAllSignals) {
  driver_fixture fixture;
  std::array<u64, 5> signals{};
  for (u64& signal : signals) signal = fixture.create_signal(1).address;
  const wave64_memory completed = fixture.create_signal(2);
  ASSERT_EQ(wave64_barrier_or(&fixture.compute_queue, signals.data(), 5, completed.address), WAVE64_OK);
  ASSERT_EQ(wave64_barrier_and(&fixture.compute_queue, signals.data(), 5, completed.address), WAVE64_OK);
  std::vector<i64> values;
  for (const u64 signal : signals) {
    EXPECT_FALSE(fixture.run_without_interrupt());
    values.push_back(wave64_signal_value(completed));
    ASSERT_EQ(wave64_dma_decrement_signal(&fixture.dma_queue, signal), WAVE64_OK);
  }
  EXPECT_TRUE(fixture.run_without_interrupt());
  EXPECT_THAT(values, testing::ElementsAre(2, 1, 1, 1, 1));
  EXPECT_EQ(wave64_signal_value(completed), 0);
}

TEST(DriverOrdering, RejectsInvalidArguments) {
  driver_fixture fixture;
  wave64_queue* const compute = &fixture.compute_queue;
  wave64_queue* const dma = &fixture.dma_queue;
  const u64 signals[] = {64, 64, 64, 64, 64, 64, 0};
  const wave64_result results[] = {wave64_barrier_and(compute, signals, 6, 0),
                                   wave64_barrier_and(compute, signals + 5, 2, 0),
                                   wave64_barrier_and(compute, signals, 1, 8),
                                   wave64_barrier_or(compute, signals, 0, 0),
                                   wave64_barrier_or(dma, signals, 1, 0),
                                   wave64_dma_fence(dma, 2, 0),
                                   wave64_dma_fence(compute, 4, 0),
                                   wave64_dma_poll(dma, 2, 0, WAVE64_POLL_EQUAL, 0),
                                   wave64_dma_wait_signal(dma, 0),
                                   wave64_dma_decrement_signal(dma, 8)};
  EXPECT_THAT(results, testing::Each(WAVE64_BAD_ARGUMENT));
  EXPECT_TRUE(wave64_queue_drained(compute) && wave64_queue_drained(dma));
}

}  // namespace
}  // namespace wave64::test
