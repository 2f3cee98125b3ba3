#include <stdexcept>

#include <fmt/core.h>

#include <wave64/models/isa/device_lookup.h>
#include <wave64/models/timing_config.h>

namespace wave64 {
namespace {

// mt4g reads the clock before and after a load, so its figures include the issue of the first read and, for vector
// loads, of a second `s_waitcnt`.
constexpr unsigned clock_read_cycles = 4;
constexpr unsigned clock_read_and_wait_cycles = 8;

constexpr unsigned max_latency = 100'000;

}  // namespace

timing_config timing_for(isa::target target) {
  const device_description& device = isa::get_device(target);
  return {.lds_latency = device.latencies.lds - clock_read_cycles,
          .scalar_latency = device.latencies.scalar - clock_read_cycles,
          .l1_latency = device.latencies.l1 - clock_read_and_wait_cycles,
          .l2_latency = device.latencies.l2 - clock_read_and_wait_cycles,
          .dram_latency = device.latencies.dram - clock_read_and_wait_cycles,
          .l1_bytes = device.geometry.l1_kib << 10,
          .l2_bytes = device.geometry.l2_mib << 20,
          .l2_channels = device.geometry.l2_channels,
          .dies = device.geometry.dies,
          .l1_bytes_per_cycle = device.rates.l1_bytes_per_cycle,
          .l2_channel_bytes_per_cycle = device.rates.l2_channel_bytes_per_cycle,
          .dram_gb_per_second = device.rates.dram_gb_per_second};
}

array_view<const timing_parameter> get_timing_parameters() {
  using c = timing_config;
  static constexpr auto parameters = std::to_array<timing_parameter>({
      {"lds_latency", &c::lds_latency, 1, max_latency},
      {"scalar_latency", &c::scalar_latency, 1, max_latency},
      {"l1_latency", &c::l1_latency, 1, max_latency},
      {"l2_latency", &c::l2_latency, 1, max_latency},
      {"dram_latency", &c::dram_latency, 1, max_latency},
      {"instruction_cache_bytes", &c::instruction_cache_bytes, 1 << 10, 1 << 20, true},
      {"scalar_cache_bytes", &c::scalar_cache_bytes, 1 << 10, 1 << 20, true},
      {"l1_bytes", &c::l1_bytes, 1 << 10, 1 << 20, true},
      {"l2_bytes", &c::l2_bytes, 1 << 16, 1 << 26, true},
      {"l2_channels", &c::l2_channels, 1, 128, true},
      {"dies", &c::dies, 1, 16},
      {"lds_bytes_per_cycle", &c::lds_bytes_per_cycle, 1, 128},
      {"l1_bytes_per_cycle", &c::l1_bytes_per_cycle, 1, 1024},
      {"l2_channel_bytes_per_cycle", &c::l2_channel_bytes_per_cycle, 1, 1024},
      {"dram_gb_per_second", &c::dram_gb_per_second, 1, 100'000},
      {"l1_misses", &c::l1_misses, 1, 4096},
      {"l2_misses", &c::l2_misses, 1, 4096},
      {"atomic_cycles", &c::atomic_cycles, 1, 1000},
      {"seed", &c::seed, 0, ~0U},
  });
  return parameters;
}

void validate(const timing_config& config) {
  for (const timing_parameter& parameter : get_timing_parameters()) {
    const unsigned value = config.*parameter.member;
    if (value < parameter.min_value || value > parameter.max_value ||
        (parameter.is_power_of_two && !std::has_single_bit(value))) {
      throw std::invalid_argument(fmt::format("{} is {}, but must be {}from {} to {}", parameter.name, value,
                                              parameter.is_power_of_two ? "a power of two " : "", parameter.min_value,
                                              parameter.max_value));
    }
  }
  if (config.l1_latency > config.l2_latency || config.l2_latency > config.dram_latency) {
    throw std::invalid_argument(
        fmt::format("l1_latency, l2_latency and dram_latency are {}, {} and {}, but must be non-decreasing",
                    config.l1_latency, config.l2_latency, config.dram_latency));
  }
}

}  // namespace wave64
