// Determines when a polling wave will leave its loop, by running a copy of the wave with a constant clock.
#pragma once

#include <vector>

#include <wave64/models/compute_unit/poll_detector.h>
#include <wave64/models/execution/code_cache.h>
#include <wave64/models/timing/clock_domain.h>

namespace wave64 {

/// The copy has no effect on memory, counts or time. Its vector reads return the wave's previous result.
class loop_analyzer final : private isa::wave_host {
public:
  loop_analyzer(const clock_domain& clock, u64 clock_offset_ns) : clock_(clock), clock_offset_ns_(clock_offset_ns) {}

  /// `w` has just ended a time slice in `cycle`, in a loop of `loop_instructions`. Empty unless that loop is stateless.
  std::optional<stateless_loop> analyze(const isa::wave& w, isa::code_cache& code, u64 loop_instructions, u64 cycle);

private:
  bool stays_in_loop(u64 cycle);
  bool run_iteration();
  bool is_fixed_point();
  std::optional<u64> find_exit_cycle(u64 start_cycle);

  void access_lanes() override;
  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) override;
  u64 get_time(isa::wave& requester, bool real_time) override;
  void poll(const isa::wave& requester, u64 pc, std::optional<u64> value) override;
  void raise_interrupt(u32 m0) override;
  void invalidate_instruction_cache() override;

  const clock_domain& clock_;
  u64 clock_offset_ns_;
  // Both are allocated at first use.
  isa::wave_ptr copy_;
  isa::wave_ptr previous_;

  const isa::wave* original_ = nullptr;
  isa::code_cache* code_ = nullptr;
  u64 loop_instructions_ = 0;
  u64 cycle_ = 0;
  bool reads_clock_ = false;
  bool reads_memory_ = false;
  bool has_side_effect_ = false;
};

}  // namespace wave64
