// Distinguishes the time slices in which a wave only waits from those in which it makes progress.
#pragma once

#include <algorithm>
#include <limits>

#include <wave64/models/compute_unit/loop_analyzer.h>

namespace wave64 {

/// Consecutive time slices in which waves only polled or slept.
struct idle_interval {
  static constexpr u64 never = std::numeric_limits<u64>::max();

  std::size_t workgroup_count = 0;
  /// The minimum of those waves' clocks.
  u64 min_wave_cycle = never;
  /// Before this cycle, no wave's sleep or timeout expires.
  u64 min_wake_cycle = never;

  void add_wave(u64 wave_cycle, u64 wake_cycle) {
    min_wave_cycle = std::min(min_wave_cycle, wave_cycle);
    min_wake_cycle = std::min(min_wake_cycle, wake_cycle);
  }
};

/// One for each host thread of a dispatch.
class wait_tracker {
public:
  wait_tracker(const clock_domain& clock, u64 clock_offset_ns) : analyzer_(clock, clock_offset_ns) {}

  idle_interval idle;
  /// Counts the time slices that were not idle.
  u64 progress_count = 0;
  /// How often a wave polls before it yields. It grows while only an outside write can end any wave's wait.
  unsigned polls_per_time_slice = 1;

  /// Recording costs time, so until a wave polls or sleeps only 1/16 of each long-running wave is sampled.
  bool should_record(const isa::wave& w) const { return has_waiting_wave_ || w.instructions / 8192 % 16 == 1; }

  /// For a time slice that ended at `cycle` on the wave's clock, and that `detector` recorded or `s_sleep` ended.
  /// `has_polled` is whether the detector ended it. Returns whether the wave waits for an event outside its
  /// work-group.
  bool classify_time_slice(const isa::wave& w, poll_detector* detector, bool has_polled, isa::code_cache& code,
                           u64 cycle);

private:
  void update_analysis(const isa::wave& w, poll_detector::polling_loop& loop, isa::code_cache& code, u64 cycle);

  loop_analyzer analyzer_;
  bool has_waiting_wave_ = false;
};

}  // namespace wave64
