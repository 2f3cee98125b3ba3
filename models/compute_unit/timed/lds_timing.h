// The timing of an LDS: its latency, its bandwidth and its bank conflicts.
#pragma once

#include <wave64/models/compute_unit/timed/timed_resources.h>

namespace wave64 {

class lds_timing final : public phased_target {
public:
  timed_resources& resources;
  lane_target_port requests;

  /// `storage` is the LDS module, which transfers the data.
  lds_timing(timed_resources& shared_resources, lane_target& storage);

  cycle on_request(const lane_arrival& arrival) override;
  /// Reserves the banks for `lanes` of `request`, and returns the cycle of the response. A non-zero `atomic_delay`,
  /// which an RTL atomic unit annotates, replaces the modelled busy time.
  cycle reserve_banks(const lane_request& request, lane_mask lanes, cycle at_cycle,
                      const sc_core::sc_time& atomic_delay);

private:
  lane_target& storage_;
  shared_resource banks_;
};

}  // namespace wave64
