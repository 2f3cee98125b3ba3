// DMA in approximately timed mode.
#include <wave64/tests/system/platform/strict_platform.h>

namespace wave64::test {
namespace {

double time_copy(machine& host, u64 destination, u64 source, u64 size) {
  wave64_queue queue = create_dma_queue(host);
  EXPECT_EQ(wave64_dma_copy(&queue, destination, source, size), WAVE64_OK);
  EXPECT_TRUE(run_until_idle(host));
  return sc_core::sc_time_stamp().to_seconds();
}

TEST(TimedDma, IsBoundByTheBuiltInDram) {
  constexpr u64 size = 4 << 20;
  gpu_config config = make_platform_config(timing_style::approximate);
  config.timing.dram_gb_per_second = 10;
  machine host("host", config);
  const double seconds = time_copy(host, host.allocate(size).address, host.allocate(size).address, size);
  EXPECT_NEAR(seconds, 2 * size / 10e9, seconds / 20);
}

TEST(TimedDma, IsBoundByThePlatformsMemory) {
  constexpr u64 size = u64{128} * 1024;
  strict_platform platform(make_platform_config(timing_style::approximate));
  platform.memory.interval = {10, sc_core::SC_NS};
  const double seconds = time_copy(platform.host, platform.data_address + size, platform.data_address, size);
  EXPECT_NEAR(seconds, 2 * size / 64.0 * 10e-9, seconds / 10);
}

TEST(TimedDma, WritesUpToAnUnmappedPageAndReportsIt) {
  strict_platform platform(make_platform_config(timing_style::approximate));
  const u64 end = platform.data_address + platform.data_bytes;
  time_copy(platform.host, end - 5, platform.data_address, 100);
  const queue_stop stop = platform.host.gpu.last_stop(1);
  EXPECT_EQ(stop.cause, WAVE64_STOP_QUEUE_MEMORY);
  EXPECT_EQ(stop.fault.address, end);
  EXPECT_EQ(stop.fault.access, access_kind::write);
  EXPECT_TRUE(std::ranges::equal(std::span(platform.memory.bytes).first(5), std::span(platform.memory.bytes).last(5)));
}

TEST(TimedDma, StartsNoAccessAfterAReset) {
  strict_platform platform(make_platform_config(timing_style::approximate));
  unsigned request_count = 0;
  platform.memory.on_request = [&](const ::tlm::tlm_generic_payload& /*payload*/) {
    if (++request_count == 1500) platform.host.gpu.reset();
  };
  time_copy(platform.host, platform.data_address + 131'072, platform.data_address, 131'072);
  EXPECT_EQ(request_count, 1500U);
}

}  // namespace
}  // namespace wave64::test
