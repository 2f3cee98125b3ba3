// One of a unit's valid/ready outputs: drives its `ready`, and checks that it is stable while it waits.
#pragma once

#include <wave64/rtl_cosim/testbench/bench_state.h>

namespace wave64::cosim {

template <class Payload>
class output_channel {
public:
  /// `signals` and `ready_signal` are names for messages.
  output_channel(channel port, std::string_view signals, std::string_view ready_signal)
      : port_(port), signals_(signals), ready_signal_(ready_signal) {}

  void reset() { stall_cycles_ = burst_cycles_ = 0; }
  bool is_stalled() const { return stall_cycles_ != 0; }

  void start_episode(auto& bench) { draw_burst(bench); }

  u8 draw_ready(auto& bench) {
    if (bench.no_backpressure) return 1;
    const bench_timing& timing = bench.timing;
    const bool is_low = has_channel(timing.stalled_channels, port_) && bench.random.next_bool(timing.stall_percent);
    if (timing.max_stall != 0 && stall_cycles_ >= timing.max_stall) return 1;
    if (burst_cycles_ != 0) {
      --burst_cycles_;
      return 0;
    }
    return is_low || (has_channel(timing.waiting_channels, port_) && !is_stalled()) ? 0 : 1;
  }

  /// Call it after each edge. Returns whether there was a transfer. `get_payload` is called only around a stall.
  bool check_transfer(auto& bench, bool valid, bool ready, const auto& get_payload) {
    if (bench.no_backpressure) return valid;
    if (is_stalled() && (!valid || get_payload() != held_)) {
      fail_rtl(fmt::format("unstable {}", signals_), "it changed {} while it waited for {}", signals_, ready_signal_);
    }
    if (!valid) return false;
    if (ready) {
      finish_transfer(bench);
      return true;
    }
    if (stall_cycles_++ == 0) {
      held_ = get_payload();
      event_number_ = 0;
    }
    event_number_ = bench.events.add({event_kind::stall, ready_signal_, bench.cycles - stall_cycles_, stall_cycles_},
                                     event_number_);
    ++bench.stall_count;
    bench.is_delaying = true;
    return false;
  }

private:
  void finish_transfer(auto& bench) {
    bench.has_transfer = true;
    if (bench.has_coverage())
      bench.coverage->sample_transfer(port_, stall_cycles_, has_channel(bench.timing.waiting_channels, port_));
    stall_cycles_ = 0;
    draw_burst(bench);
  }

  /// Bursts start only after a transfer, or those of three channels would leave few cycles without a stall.
  void draw_burst(auto& bench) {
    const bench_timing& timing = bench.timing;
    const bool starts_burst = timing.max_stall_burst != 0 && has_channel(timing.stalled_channels, port_) &&
                              bench.random.next_bool(long_delay_percent);
    burst_cycles_ = starts_burst ? bench.random.next_log_uniform(timing.max_stall_burst) : 0;
  }

  channel port_;
  std::string_view signals_;
  std::string_view ready_signal_;
  unsigned stall_cycles_ = 0;
  unsigned burst_cycles_ = 0;
  u64 event_number_ = 0;
  Payload held_{};
};

}  // namespace wave64::cosim
