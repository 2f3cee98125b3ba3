// The inputs and the counters of one loosely timed slice.
#pragma once

#include <atomic>
#include <vector>

#include <systemc>

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/compute_unit/wait_tracker.h>
#include <wave64/models/execution/code_cache.h>

namespace wave64 {

struct run_context {
  const kernel_launch& launch;
  u32 dispatch_id;
  isa::code_cache& code;
  sc_core::sc_time& delay;
  const clock_domain& clock;
  wait_tracker& waits;
  /// The slice executes no more than this many instructions.
  u64 instruction_limit;
  /// Null unless several host threads run. Set when they must all end their slices.
  const std::atomic<bool>* stop_requested = nullptr;

  u64 instruction_count = 0;
  u64 cycle_count = 0;  ///< Summed over all waves
  u64 lane_transactions = 0;
  /// A wave has requested an instruction cache invalidation.
  bool invalidates_code = false;
  /// The running wave polls, and yields at the end of its block.
  bool is_polling = false;
  unsigned poll_count = 0;        ///< Since the last yield
  u64 latest_wave_cycle = 0;      ///< The latest cycle that a wave has read from its clock or slept until
  std::vector<u32> interrupts{};  ///< M0 of each `s_sendmsg`

  u64 get_current_cycle() const { return clock.get_cycle_at(sc_core::sc_time_stamp() + delay); }
  bool is_stop_requested() const {
    return stop_requested != nullptr && stop_requested->load(std::memory_order_relaxed);
  }
};

}  // namespace wave64
