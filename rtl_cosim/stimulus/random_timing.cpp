#include <wave64/rtl_cosim/stimulus/random_timing.h>

namespace wave64::cosim {
namespace {

/// With one channel stalled at a time, the unit's queues behind it fill up.
channel_set draw_channels(random_generator& random) {
  return random.next_bool(40) ? every_channel : static_cast<channel_set>(1 + random.next_below(every_channel));
}

u16 draw_delay_limit(random_generator& random, unsigned max_cycles) {
  return static_cast<u16>(random.next_bool(50) ? max_cycles : random.next_log_uniform(max_cycles));
}

}  // namespace

bench_timing draw_timing(random_generator& random, const timing_limits& limits) {
  constexpr std::array<u8, 8> stall_percents{0, 0, 0, 5, 10, 20, 40, 70};
  constexpr std::array latencies{1U, 1U, 1U, 2U, 2U, 3U, 5U, 12U};
  bench_timing timing{.seed = random() | 1};
  if (limits.max_stall != 0) {
    timing.stall_percent = stall_percents.at(random.next_below(stall_percents.size()));
    timing.stalled_channels = draw_channels(random);
    timing.max_stall = static_cast<u16>(limits.max_stall);
    if (random.next_bool(12)) timing.max_stall_burst = draw_delay_limit(random, limits.max_stall);
    if (random.next_bool(limits.ready_waits_percent)) timing.waiting_channels = draw_channels(random);
  }
  timing.max_latency =
      static_cast<u16>(std::min(latencies.at(random.next_below(latencies.size())), limits.max_latency));
  if (random.next_bool(6)) timing.max_latency_spike = draw_delay_limit(random, limits.max_latency);
  timing.tags = limits.tags.value_or(all_tag_orders.at(random.next_below(all_tag_orders.size())));
  timing.has_lookalike_noise = random.next_bool(40);
  timing.accepts_write_data_first = random.next_bool(limits.write_data_first_percent);
  return timing;
}

void draw_gaps(random_generator& random, const timing_limits& limits, std::vector<transaction>& transactions) {
  if (limits.max_gap == 0 || !random.next_bool(40)) return;
  for (transaction& txn : transactions) {
    // A gap precedes each beat, so a long one is affordable only before a few lanes.
    const bool is_long = txn.lanes.size() <= 4 && random.next_bool(3);
    txn.idle_cycles = static_cast<u16>(is_long ? random.next_log_uniform(limits.max_gap)
                                               : std::min(random.next_below(6), limits.max_gap));
  }
}

}  // namespace wave64::cosim
