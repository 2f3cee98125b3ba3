// The timing of what the SIMD units of a compute unit share: work-group launch, barriers and the request ports.
#pragma once

#include <wave64/models/compute_unit/timed/timed_resources.h>

namespace wave64 {

class compute_unit_timing {
public:
  timed_resources& resources;
  // Each carries the requests of all SIMD units, in the order of issue.
  lane_initiator_port to_lds;
  lane_initiator_port to_pipeline;

  /// The LDS and the global memory pipeline of `unit` must have been constructed.
  compute_unit_timing(timed_resources& shared_resources, compute_unit& unit, unsigned unit_index);

  /// Starts the waves of `allocation` in `at_cycle`. Their registers must be initialised.
  timed_group& launch_workgroup(running_grid& grid, workgroup& allocation, cycle at_cycle);
  /// Stops `wave` in `state`, which is not `ready`, and releases the barrier if that completes it.
  void stop_wave(timed_wave& wave, wave_state state);
  void end_wave(timed_wave& wave);
  /// Releases the timing state of a work-group whose waves have drained. Its allocation is unchanged.
  void release_workgroup(timed_group& group);

  wave_span make_wave_span(const timed_wave& wave, cycle start_cycle, cycle end_cycle, u64 pc) const;

private:
  void release_wave(timed_wave& wave);

  timed_context& context_;
  unsigned unit_index_;
  object_pool<timed_wave> waves_;
  object_pool<timed_group> groups_;
  unsigned slot_count_ = 0;
};

}  // namespace wave64
