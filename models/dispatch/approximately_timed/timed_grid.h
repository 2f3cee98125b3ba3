// An approximately-timed dispatch. Its work-groups fill the compute units round-robin, and its waves run as events,
// concurrently with those of other dispatches. A slice only waits for them.
#pragma once

#include <wave64/models/dispatch/approximately_timed/timed_core.h>
#include <wave64/models/dispatch/grid_iterator.h>

namespace wave64 {

class timed_grid final : public running_grid {
public:
  timed_grid(timed_core& core, const kernel_launch& launch_info, u32 id);

  /// Destroying the handle kills the grid, which exists until its outstanding accesses have completed.
  std::unique_ptr<dispatch> create_handle();
  bool has_waves() const { return !groups_.empty(); }
  bool is_destroyable() const { return is_killed && groups_.empty() && !schedule_event_.is_scheduled(); }
  void reload_code();

private:
  class dispatch_handle;

  void on_wave_faulted(timed_wave& wave, const wave_fault& fault) override;
  void on_group_ended(timed_group& group) override;
  void invalidate_code() override { core_.invalidate_code(); }

  dispatch_state run_slice(sc_core::sc_time& delay, u64 max_instructions);
  dispatch_state get_state() const;
  dispatch_state preempt(sc_core::sc_time& delay);
  void save_workgroups();
  void pause();
  void kill();
  void wake_suspended_waves();
  void wake_stopped_waves();
  void schedule_workgroups();
  void enqueue_unit(unsigned unit);
  std::vector<const timed_wave*> collect_waves() const;

  timed_core& core_;
  timed_context& context_;
  isa::code_cache_options options_;
  grid_iterator iterator_;
  /// The last is in use. Pending accesses may still point into the others.
  std::vector<std::shared_ptr<timed_code>> code_;

  std::vector<timed_group*> groups_;
  fifo<unsigned> candidate_units_;  // The compute units that may have free resources
  std::vector<bool> is_candidate_;
  callback_event schedule_event_{[this] { schedule_workgroups(); }};

  bool has_started_ = false;
  cycle start_cycle_ = 0;
  cycle end_cycle_ = 0;
  u64 completed_group_count_ = 0;
  const timed_wave* faulted_wave_ = nullptr;
  bool fault_is_reported_ = false;
  wave_fault fault_;
  timing_counts counts_at_start_;
};

}  // namespace wave64
