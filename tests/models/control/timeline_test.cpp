// Tests of simulated time: per-queue local time, and SystemC's time resolution.
#include <wave64/platform/host_queue.h>
#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {
namespace {

/// 150,000 instructions of 4 cycles.
constexpr const char* long_kernel = R"(
  s_mov_b32 s8, 74998
loop:
  s_sub_u32 s8, s8, 1
  s_cbranch_scc0 loop
  s_endpgm)";

gpu_config make_config(timing_style style) {
  gpu_config config = gpu_for(isa::target::gfx900);
  config.compute_units = 2;
  config.timing.style = style;
  return config;
}

class Timelines : public testing::TestWithParam<timing_style>, private gpu_observer {
protected:
  Timelines() { host.gpu.add_observer(*this); }

  wave64_dispatch_packet load_kernel(const std::string& assembly) {
    return load_bare_kernel(host.allocate(4096, code_permissions), assembly);
  }
  void run_until_idle() {
    while (host.run(microseconds(1e6)) != run_end::idle) {
      wave64_acknowledge(&host.device());
      for (wave64_event event{}; wave64_take_event(&host.device(), &event);) continue;
    }
  }

  machine host{"host", make_config(GetParam())};
  std::vector<double> dispatch_seconds;

private:
  void dispatch_ended(const dispatch_record& record) override {
    dispatch_seconds.push_back((record.end - record.start).to_seconds());
  }
};

INSTANTIATE_TEST_SUITE_P(Styles, Timelines, testing::Values(timing_style::loose, timing_style::approximate));

TEST_P(Timelines, AConcurrentQueueDoesNotChangeAKernelsDuration) {
  host_queue first(host, 0), second(host, 1);
  const wave64_dispatch_packet packet = load_kernel(long_kernel);
  first.dispatch(packet);
  run_until_idle();
  first.dispatch(packet);
  second.dispatch(packet);
  run_until_idle();
  ASSERT_EQ(dispatch_seconds.size(), 3U);
  EXPECT_THAT(dispatch_seconds, testing::Each(testing::DoubleNear(dispatch_seconds[0], dispatch_seconds[0] / 100)));
}

TEST_P(Timelines, AConcurrentKernelDoesNotChangeACopysDuration) {
  constexpr u32 copy_bytes = 1 << 20, ring_bytes = 1024;
  host_queue kernels(host, 0);
  wave64_queue copies{};
  ASSERT_EQ(wave64_queue_create(&copies, &host.space(), 1, WAVE64_QUEUE_TYPE_DMA,
                                host.allocate(ring_bytes + WAVE64_QUEUE_HEADER_BYTES).memory(), ring_bytes),
            WAVE64_OK);
  const device_buffer source = host.allocate(copy_bytes), destination = host.allocate(copy_bytes);
  const auto time_copy = [&] {
    const double start_seconds = sc_core::sc_time_stamp().to_seconds();
    EXPECT_EQ(wave64_dma_copy(&copies, destination.address, source.address, copy_bytes), WAVE64_OK);
    while (!wave64_queue_drained(&copies)) host.run(microseconds(0.1));
    return sc_core::sc_time_stamp().to_seconds() - start_seconds;
  };
  const double seconds_alone = time_copy();
  EXPECT_NEAR(seconds_alone, copy_bytes / 32.0 / 1546e6, 1e-6);

  kernels.dispatch(load_kernel("spin: s_branch spin"));
  host.run(microseconds(5));
  EXPECT_NEAR(time_copy(), seconds_alone, seconds_alone / 5);
}

/// The expected time comes from the cycle count and the clock's nominal frequency.
void expect_nominal_clock(timing_style style) {
  machine host("host", make_config(style));
  host_queue queue(host);
  queue.dispatch(
      load_bare_kernel(host.allocate(4096, code_permissions), "s_memrealtime s[8:9]\n" + std::string(long_kernel)));
  ASSERT_EQ(queue.wait(), wait_end::done);
  const auto cycles = static_cast<double>(host.gpu.counters(0).execution.cycles);
  EXPECT_GE(cycles, 600'000);
  EXPECT_NEAR(sc_core::sc_time_stamp().to_seconds() * 1546e6, cycles, cycles / 100);
}

TEST(TimeResolution, OneNanosecondPreservesTheLooselyTimedClock) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  expect_nominal_clock(timing_style::loose);
}

TEST(TimeResolution, OneNanosecondPreservesTheApproximatelyTimedClock) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  expect_nominal_clock(timing_style::approximate);
}

TEST(TimeResolution, OneFemtosecondPreservesTheClock) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_FS);
  expect_nominal_clock(timing_style::approximate);
}

TEST(TimeResolution, OneMicrosecondSupportsOnlyLooseTiming) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_US);
  EXPECT_THAT([] { gpu<>("rejected", make_config(timing_style::approximate)); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("time resolution is 1 us")));
  expect_nominal_clock(timing_style::loose);
}

}  // namespace
}  // namespace wave64::test
