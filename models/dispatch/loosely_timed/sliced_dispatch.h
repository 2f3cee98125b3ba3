// A loosely timed dispatch. It runs in slices, on SystemC's thread alone or on several host threads at once.
#pragma once

#include <deque>

#include <wave64/models/compute_unit/code_registry.h>
#include <wave64/models/dispatch/dispatcher.h>
#include <wave64/models/dispatch/loosely_timed/host_threads.h>
#include <wave64/models/dispatch/loosely_timed/workgroup_queue.h>
#include <wave64/models/dispatch/shader_resources.h>

namespace wave64 {

/// Worker threads run only while the port is in DMI-only mode, so that none calls code outside the GPU or observes a
/// DMI invalidation. An access without a cached DMI region then fails, and SystemC's thread retries it serially.
class sliced_dispatch final : public dispatch {
public:
  sliced_dispatch(shader_resources& resources, code_registry<isa::code_cache>& code, host_threads& threads,
                  const kernel_launch& launch, u32 dispatch_id);

  dispatch_state run_slice(sc_core::sc_time& delay, u64 max_instructions) override;
  dispatch_state preempt(sc_core::sc_time& delay) override;
  void set_address_space(address_space_id space) override { launch_.address_space = space; }
  std::size_t get_saved_wave_count() const override;
  const wave_fault& get_fault() const override { return fault_; }
  const execution_counts& get_counts() const override { return counts_; }
  u64 get_completed_workgroup_count() const override;
  std::size_t get_resident_wave_count() const override;
  wave_snapshot inspect_wave(std::size_t remaining_index) const override;

private:
  bool preload_arguments(sc_core::sc_time& delay);
  bool has_faulted_queue() const;
  bool can_run_parallel(u64 max_instructions) const;
  void run_serial(sc_core::sc_time& delay, u64 max_instructions);
  void run_parallel(sc_core::sc_time& delay);
  void accumulate_counts(const run_context& context, sc_core::sc_time& delay);
  bool are_all_queues_idle() const;
  void reset_idle_intervals();
  void schedule_wake_up();
  bool idle_until(u64 cycle, u64 max_cycles, sc_core::sc_time& delay);
  void advance_cycles(u64 cycles, sc_core::sc_time& delay);
  dispatch_state run_waves(sc_core::sc_time& delay, u64 max_instructions);
  dispatch_state get_combined_state();
  std::shared_ptr<isa::code_cache> get_code_cache(std::size_t queue_index) const;

  shader_resources& resources_;
  code_registry<isa::code_cache>& code_;
  host_threads& threads_;
  kernel_launch launch_;
  u32 dispatch_id_;
  isa::code_cache_options options_;
  bool arguments_preloaded_ = false;

  std::deque<workgroup_queue> queues_;  // One for each host thread
  std::size_t current_queue_ = 0;       // The queue that runs next in a serial slice
  /// The number of SIMD units that this grid would keep busy in hardware.
  double busy_simd_count_;
  u64 wave_cycles_ = 0;
  u64 idle_cycles_ = 0;
  u64 wake_cycle_ = 0;  // No wave runs before it
  u64 latest_wave_cycle_ = 0;
  u64 serial_until_ = 0;  // Host threads stay unused until this many instructions have run
  execution_counts counts_;
  wave_fault fault_;
  alignas(64) std::atomic<u64> next_workgroup_ = 0;
};

}  // namespace wave64
