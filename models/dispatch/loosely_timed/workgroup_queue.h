// The resident work-groups of a dispatch on one host thread. They start in order, and each runs until it ends, waits or
// has used its time slice; only then is another admitted. Memory use therefore depends on the number of waiting waves,
// not on the grid size.
#pragma once

#include <deque>

#include <wave64/models/dispatch/dispatcher.h>
#include <wave64/models/dispatch/grid_iterator.h>

namespace wave64 {

class alignas(64) workgroup_queue {
public:
  using unit_span = std::span<const std::unique_ptr<compute_unit>>;

  workgroup_queue(const kernel_launch& launch, isa::target t, const clock_domain& clock, unit_span units,
                  const grid_partition& partition)
      : grid(launch, t, partition), waits(clock, launch.clock_offset_ns), units_(units) {}
  ~workgroup_queue();
  workgroup_queue(const workgroup_queue&) = delete;
  workgroup_queue& operator=(const workgroup_queue&) = delete;

  grid_iterator grid;
  wait_tracker waits;

  /// Runs work-groups until one faults or all wait, or for about `instruction_budget`.
  dispatch_state run(run_context& context, u64 instruction_budget);
  /// Moves the resident work-groups out of their compute units.
  void preempt();
  /// Fetches the instruction that would run next.
  void prefetch_instruction(run_context& context);

  /// What `run` last returned.
  dispatch_state get_state() const { return state_; }
  bool has_work() const { return !resident_.empty() || !grid.is_finished(); }
  /// Whether `waits.idle` covers every resident work-group, and no other can start.
  bool is_idle() const { return !can_admit_ && waits.idle.workgroup_count >= resident_.size(); }
  wave_fault get_fault() const;
  u64 get_completed_count() const { return completed_count_; }
  /// In the order in which they run next.
  auto get_resident_groups() const { return std::views::reverse(resident_); }

private:
  dispatch_state run_groups(run_context& context, u64 instruction_limit);
  bool admit_next(const run_context& context);

  unit_span units_;
  // The last runs next: an empty deque would allocate for each `push_front`.
  std::deque<workgroup*> resident_;
  dispatch_state state_ = dispatch_state::running;
  bool can_admit_ = true;  // A failed attempt is costly, so none follows until resources may have been freed
  bool should_admit_next_ = true;
  bool next_is_new_ = false;
  u64 completed_count_ = 0;
};

wave_snapshot take_snapshot(const workgroup& group, unsigned wave_index, const isa::code_cache& code);

}  // namespace wave64
