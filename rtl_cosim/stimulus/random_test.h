// Random traffic through one unit, in lock-step with the model.
#pragma once

#include <wave64/rtl_cosim/stimulus/shrink.h>
#include <wave64/rtl_cosim/stimulus/stimulus.h>

namespace wave64::cosim {

struct random_test {
  u64 seed = 1;
  u64 transaction_count = 100000;  ///< Excludes those that a reset aborts
  /// How many of them, at the end, have no reset. The default is 70%.
  std::optional<u64> long_run_count{};
  timing_limits timing{};
  /// Polled between episodes. True ends the test early.
  bool (*is_cancelled)() = [] { return false; };
};

struct test_run {
  unit_test_result result;
  traffic_history history;
};

/// Stops at the first failure. Otherwise, unless it is cancelled, it ends with the unit's `final` blocks.
test_run run_random_test(rtl_design& design, atomic_unit_kind kind, const random_test& test);

}  // namespace wave64::cosim
