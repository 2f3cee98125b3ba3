// Constrained-random traffic.
#pragma once

#include <wave64/rtl_cosim/stimulus/episode.h>
#include <wave64/rtl_cosim/stimulus/random_timing.h>

namespace wave64::cosim {

struct traffic_constraints {
  operation_set operations = all_operations;
  unsigned address_bits = 64;
  timing_limits timing{};
};

class stimulus_generator {
public:
  stimulus_generator(const traffic_constraints& constraints, u64 seed)
      : constraints_(constraints), seeds_(random_generator(seed)()) {}

  /// An episode of at most `max_transactions` transactions, and at least one.
  episode generate_episode(u64 max_transactions, bool may_reset);

private:
  traffic_constraints constraints_;
  random_generator seeds_;
  working_memory scratch_;
  std::vector<u64> last_addresses_;  ///< Of the previous episode's last lanes
};

}  // namespace wave64::cosim
