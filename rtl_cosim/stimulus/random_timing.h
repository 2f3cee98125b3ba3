// Draws the timing of an episode. Short delays are common and long ones rare, in each power of two up to the limit.
#pragma once

#include <optional>

#include <wave64/rtl_cosim/testbench/traffic.h>

namespace wave64::cosim {

struct timing_limits {
  unsigned max_stall = 2048;  ///< 0 keeps every `ready` high
  unsigned max_latency = 2048;
  unsigned max_gap = 2048;
  unsigned ready_waits_percent = 15;      ///< Of the episodes
  unsigned reset_percent = 25;            ///< Of the episodes outside the long run
  unsigned write_data_first_percent = 0;  ///< Of the episodes
  std::optional<tag_order> tags{};        ///< By default each episode draws one
};

/// It has no reset.
bench_timing draw_timing(random_generator& random, const timing_limits& limits);
/// Sets the `idle_cycles` of each transaction.
void draw_gaps(random_generator& random, const timing_limits& limits, std::vector<transaction>& transactions);

}  // namespace wave64::cosim
