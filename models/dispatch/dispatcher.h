// Distributes the work-groups of dispatches over the compute units, and runs them in slices.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <systemc>

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/timing/timing_report.h>

namespace wave64 {

enum class dispatch_state : u8 {
  running,  ///< Call `run_slice` again
  done,
  faulted,  ///< See `get_fault()`. Calling `run_slice` again retries the lanes that failed
  halted,   ///< Every resident wave has halted, or waits at a barrier for one that has
  waiting,  ///< Other dispatches occupy the compute units
};

struct execution_counts {
  u64 wave_instructions = 0;
  u64 lane_transactions = 0;
  u64 waves = 0;
  u64 cycles = 0;
};

/// One kernel launch in progress. Destroying it kills its waves; never do that during its `run_slice`.
class dispatch {
public:
  virtual ~dispatch() = default;

  /// Runs work-groups for a slice of at most `max_instructions`, and adds the time taken to `delay`. Call it from
  /// one SC_THREAD only: memory without DMI may `wait()`.
  virtual dispatch_state run_slice(sc_core::sc_time& delay, u64 max_instructions) = 0;

  /// Approximately timed waves keep running between slices. This suspends them until the next slice.
  virtual void pause() {}
  /// Moves the waves out of the compute units, until the next slice. Returns `waiting` when they have all left,
  /// `faulted` if an access in flight has failed, and otherwise `running`: call it again. It may `wait()`.
  virtual dispatch_state preempt(sc_core::sc_time& delay) = 0;
  /// Only for a preempted dispatch.
  virtual void set_address_space(address_space_id space) = 0;
  virtual std::size_t get_saved_wave_count() const = 0;
  virtual std::optional<timing_counts> get_timing() const { return std::nullopt; }

  virtual const wave_fault& get_fault() const = 0;
  virtual const execution_counts& get_counts() const = 0;
  virtual u64 get_completed_workgroup_count() const = 0;
  virtual std::size_t get_resident_wave_count() const = 0;
  /// Waves are indexed in the order in which they would run next.
  virtual wave_snapshot inspect_wave(std::size_t wave_index) const = 0;
};

/// Why a launch cannot run on this GPU.
enum class launch_error : u8 {
  empty_grid,
  workgroup_too_large,
  lds_too_large,
  too_many_registers,
  scratch_too_small,  ///< `scratch_size` is less than one work-group needs
  bad_descriptor,
};

class dispatcher_if {
public:
  virtual ~dispatcher_if() = default;
  virtual std::optional<launch_error> check_launch(const kernel_launch& launch) const = 0;
  /// `launch` has passed `check_launch`.
  virtual std::unique_ptr<dispatch> start(const kernel_launch& launch) = 0;
  /// Discards all decoded code. Allowed at any time.
  virtual void invalidate_instruction_cache() = 0;
  /// Writes back and invalidates the data caches up to `scope`. It may `wait()`.
  virtual void fence(memory_order order, memory_scope scope, sc_core::sc_time& delay) = 0;
  /// Empties all caches.
  virtual void reset() = 0;
};

}  // namespace wave64
