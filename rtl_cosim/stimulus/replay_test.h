// Plays a replay file's traffic through one unit, and draws the timing that a recording lacks.
#pragma once

#include <wave64/rtl_cosim/stimulus/random_test.h>

namespace wave64::cosim {

struct replay_run {
  test_run run;
  u64 transaction_count = 0;  ///< In one pass
  u64 skipped_count = 0;      ///< Transactions whose operation the unit lacks
  u64 pass_count = 1;         ///< A short recording is played several times, each with other timing
  bool has_drawn_timing = false;
};

/// Uses the seed, the timing limits and `is_cancelled` of `test`. Throws an input_error if an address is too wide for
/// the unit.
replay_run run_replay_test(rtl_design& design, replay traffic, const random_test& test);

}  // namespace wave64::cosim
