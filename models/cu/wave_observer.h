// The interface for observing wave execution. models/debug/instruction_observer.h is a simpler per-instruction
// interface.
#pragma once

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/execution/decoded_instruction.h>
#include <wave64/models/execution/wave.h>

namespace wave64 {

namespace isa {
class code_cache;
}
struct workgroup;

/// A wave during one time slice on its SIMD unit.
struct observed_wave {
  const kernel_launch& launch;
  u32 dispatch;  ///< The dispatch's serial number, from 0
  const workgroup& group;
  std::array<u32, 3> workgroup_id;
  u32 number;  ///< The wave's index in its work-group
  const isa::wave& state;
  const isa::code_cache& code;  ///< Owns the decoded instructions passed to the observer
};

enum class wave_detail : u8 {
  none,          ///< No further callbacks in this time slice
  stretches,     ///< `ran` may report many instructions at once
  instructions,  ///< `ran` reports one at a time
};

/// Register it in `cu_config::observers`. Its methods run under the wave's floating-point mode, and must not call
/// `wait()`.
class wave_observer {
public:
  virtual ~wave_observer() = default;

  /// Called at the start of each time slice. `wave.state.instructions` is 0 in the wave's first one.
  virtual wave_detail resumed(const observed_wave& wave) = 0;
  /// Called when `request` has completed. With `wave_detail::instructions`, an atomic always returns the old values.
  virtual void lanes_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction,
                              const lane_request& request) = 0;
  /// Called after a successful scalar load or store.
  virtual void scalars_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction, u64 address,
                                array_view<const std::byte> bytes, access_kind kind) = 0;
  /// Called when `instructions` have completed, after their accesses were reported. Excludes a faulting instruction.
  virtual void ran(const observed_wave& wave, isa::decoded_instruction_list instructions) = 0;
};

}  // namespace wave64
