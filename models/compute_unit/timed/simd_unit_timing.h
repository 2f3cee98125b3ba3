// The timing of a SIMD unit. It issues its waves' instructions to its ALUs, and defers the write-back of their memory
// instructions until the responses arrive.
#pragma once

#include <wave64/models/compute_unit/timed/compute_unit_timing.h>
#include <wave64/models/compute_unit/timed/scalar_unit_timing.h>

namespace wave64 {

class simd_unit_timing : private isa::wave_host {
public:
  simd_unit_timing(compute_unit_timing& unit, scalar_unit_timing& scalars);

  void start_wave(timed_wave& wave, cycle start_cycle);
  /// Issues instructions of `wave` until it has to wait.
  void resume(timed_wave& wave);

  void on_accepted(pending_access& access, cycle at_cycle);
  void on_response(pending_access& access, cycle at_cycle);

private:
  // simd_unit_timing.cpp
  bool advance_wave(timed_wave& wave);
  bool await_counters(timed_wave& wave);
  bool issue(timed_wave& wave);
  void charge_issue_costs(timed_wave& wave, const issue_costs& costs);
  void stall_until(timed_wave& wave, cycle end_cycle, stall reason);
  bool handle_wave_event(timed_wave& wave);

  u64 get_time(isa::wave& requester, bool real_time) override;
  void raise_interrupt(u32 m0) override;
  void invalidate_instruction_cache() override;

  // simd_unit_timing_memory.cpp
  void issue_access(timed_wave& wave, const timed_block& block);
  void build_fence_request(const timed_block& block);
  void send(pending_access& access);
  void retire_accesses(timed_wave& wave, fifo<queued_access>& queue);
  void report_or_retry(pending_access& access);
  void write_back(pending_access& access);

  void access_lanes() override;
  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) override;

  timed_resources& resources_;
  timed_context& context_;
  compute_unit_timing& unit_;
  scalar_unit_timing& scalars_;
  shared_resource vector_alu_;
  shared_resource scalar_alu_;  // This SIMD unit's issue slot on the scalar ALU
  shared_resource matrix_unit_;

  // The wave whose micro-ops are running, and its current memory instruction
  timed_wave* current_wave_ = nullptr;
  cycle time_slice_end_ = 0;
  pending_access* current_access_ = nullptr;
  bool is_request_built_ = false;
  cycle lds_completion_cycle_ = 0;
};

}  // namespace wave64
