// The state that the timing models of all compute units share.
#pragma once

#include <wave64/models/compute_unit/timed/lds_banks.h>
#include <wave64/models/compute_unit/timed/timed_wave.h>
#include <wave64/models/timing/lane_phases.h>

namespace wave64 {

/// Forwards the phases of a `pending_access` to the SIMD unit that issued it.
class response_router final : public phased_initiator {
  void on_accepted(lane_transaction& payload, cycle at_cycle) override;
  void on_response(lane_transaction& payload, cycle at_cycle) override;
};

struct timed_resources {
  timed_resources(const timing_config& config, isa::target t, const clock_domain& clock, float_guard& floats,
                  unsigned compute_unit_count)
      : context(config, t, clock, floats),
        unit_count(compute_unit_count),
        max_outstanding{has_feature(t, feature::extended_vmcnt) ? u8{63} : u8{15}, 15} {}

  timed_context context;
  const unsigned unit_count;
  /// A wave stalls while one of its counters exceeds this.
  counter_limits max_outstanding;
  access_pool accesses{context.arena.memory};
  response_router responses;
  lds_banks banks;
};

}  // namespace wave64
