// A machine whose data is in a `strict_memory`.
#pragma once

#include <gmock/gmock.h>

#include <wave64/platform/host_queue.h>
#include <wave64/tests/support/bare_kernel.h>
#include <wave64/tests/support/strict_memory.h>

namespace wave64::test {

inline gpu_config make_platform_config(timing_style style, const bus_config& bus = {}) {
  gpu_config config;
  config.compute_units = 2;
  config.timing.style = style;
  config.bus = bus;
  return config;
}

inline auto get_timing_styles() { return testing::Values(timing_style::loose, timing_style::approximate); }

/// Returns false if the GPU is still busy after `seconds`.
inline bool run_until_idle(machine& host, double seconds = 1) {
  const sc_core::sc_time deadline = get_deadline({seconds, sc_core::SC_SEC});
  for (;;) {
    const run_end end = host.run(deadline - sc_core::sc_time_stamp());
    if (end != run_end::interrupt) return end == run_end::idle;
    wave64_acknowledge(&host.device());
    for (wave64_event event{}; wave64_take_event(&host.device(), &event);) continue;
  }
}

inline wave64_queue create_dma_queue(machine& host) {
  constexpr u32 ring_bytes = 1024;
  wave64_queue queue{};
  EXPECT_EQ(wave64_queue_create(&queue, &host.space(), 1, WAVE64_QUEUE_TYPE_DMA,
                                host.allocate(ring_bytes + WAVE64_QUEUE_HEADER_BYTES).memory(), ring_bytes),
            WAVE64_OK);
  return queue;
}

inline wave64_dispatch_packet load_kernel(machine& host, const std::string& assembly, u64 kernarg_address = 0) {
  return load_bare_kernel(host.allocate(4096, code_permissions), assembly, kernarg_address);
}

struct strict_platform {
  static constexpr u64 data_address = 0x100000;
  static constexpr u64 data_bytes = u64{256} * 1024;

  machine host;
  strict_memory memory{"memory", data_bytes};

  explicit strict_platform(const gpu_config& config) : host("host", config) {
    memory.limits = config.bus;
    host.bus.map(0, data_bytes, memory.socket);
    std::mt19937 random(1);
    std::ranges::generate(memory.bytes, [&] { return static_cast<u8>(random()); });
    EXPECT_EQ(wave64_map(&host.space(), data_address, 0, data_bytes, WAVE64_MAP_READ | WAVE64_MAP_WRITE), WAVE64_OK);
  }
};

}  // namespace wave64::test
