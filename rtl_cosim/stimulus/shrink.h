// Minimises failing traffic.
#pragma once

#include <functional>

#include <wave64/rtl_cosim/stimulus/replay.h>

namespace wave64::cosim {

/// The traffic that led to a failure.
struct traffic_history {
  u64 episode_count = 0;
  /// Returns the last `count` episodes, or all if there are fewer.
  std::function<replay(u64 count)> get_last_episodes;
  /// A `final` block that requires a minimum of traffic would fail every candidate, and so hide an earlier failure.
  final_blocks at_end = final_blocks::skip;
};

struct shrunk_failure {
  replay traffic;
  std::optional<bench_failure> failure;  ///< Of that traffic. Empty if not even the whole history fails again
};

/// Drops episodes, transactions, lanes, stalls and resets until no single one can be removed, or a budget of cycles is
/// exhausted. The RTL prints nothing meanwhile. If `run` has waves, they show the result.
shrunk_failure shrink_failure(const rtl_run& run, const traffic_history& history);

}  // namespace wave64::cosim
