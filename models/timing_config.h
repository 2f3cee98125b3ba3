// The parameters of approximately-timed mode. docs/timing.md gives the source of each card's values.
#pragma once

#include <string_view>

#include <wave64/models/isa/target.h>
#include <wave64/tlm/timing_style.h>

namespace wave64 {

/// The defaults describe a Radeon RX Vega 64.
struct timing_config {
  timing_style style = timing_style::loose;

  // Load-to-use latencies in cycles, by the level that holds the data.
  unsigned lds_latency = 46;
  unsigned scalar_latency = 46;
  unsigned l1_latency = 128;
  unsigned l2_latency = 336;
  unsigned dram_latency = 695;

  unsigned instruction_cache_bytes = 32 << 10;
  unsigned scalar_cache_bytes = 16 << 10;
  unsigned l1_bytes = 16 << 10;
  unsigned l2_bytes = 4 << 20;  ///< Per die
  unsigned l2_channels = 16;    ///< Per die
  unsigned dies = 1;            ///< Each die has an L2; the L2s are not mutually coherent

  // Sustained rates.
  unsigned lds_bytes_per_cycle = 100;
  unsigned l1_bytes_per_cycle = 52;
  unsigned l2_channel_bytes_per_cycle = 46;
  unsigned dram_gb_per_second = 387;

  unsigned l1_misses = 128;    ///< Maximum outstanding line requests per L1
  unsigned l2_misses = 256;    ///< Maximum outstanding line requests per L2 channel
  unsigned atomic_cycles = 2;  ///< Per lane that collides in an LDS bank or on an L2 word

  /// A non-zero seed adds random delays, which expose other event orderings.
  unsigned seed = 0;
  /// Never request DMI, so that the platform's memory times every access instead of the built-in DRAM model.
  bool external_memory = false;
  /// Insert a `lane_checker` on every timed lane socket.
  bool check_protocol = false;
};

/// Returns the parameters of the typical card for `target`.
timing_config timing_for(isa::target target);

/// A numeric member of `timing_config`.
struct timing_parameter {
  std::string_view name;
  unsigned timing_config::* member;
  unsigned min_value;
  unsigned max_value;
  bool is_power_of_two = false;
};
array_view<const timing_parameter> get_timing_parameters();

/// Throws std::invalid_argument, which names the parameter.
void validate(const timing_config& config);

}  // namespace wave64
