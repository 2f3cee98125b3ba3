// A resident work-group: its waves, their states and their barrier. Both timing styles use it.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include <wave64/models/compute_unit/kernel_abi.h>
#include <wave64/models/compute_unit/poll_detector.h>

namespace wave64 {

class compute_unit;

enum class wave_state : u8 { ready, at_barrier, halted, ended };

struct resident_wave {
  isa::wave_ptr registers;
  wave_state state = wave_state::ended;
  u8 simd = 0;
  u8 simd_slot = 0;
  std::unique_ptr<poll_detector> detector;  ///< Allocated at first use
};

struct workgroup {
  compute_unit* unit = nullptr;
  workgroup_id id{};
  u32 first_wave = 0;  ///< The index of wave 0 in the dispatch
  u32 scratch_slot = 0;
  workgroup_requirements resources;
  u32 lds_base = 0;
  unsigned current_wave = 0;  ///< The index of the wave that runs next in loosely timed mode
  unsigned live_wave_count = 0;
  unsigned barrier_wave_count = 0;
  std::array<resident_wave, max_workgroup_size / wave_size> slots;

  std::span<resident_wave> get_waves() { return std::span(slots).first(resources.wave_count); }

  /// `state` is any but `ready`.
  void stop_wave(unsigned wave_index, wave_state state) {
    slots[wave_index].state = state;
    if (state == wave_state::at_barrier) ++barrier_wave_count;
    if (state == wave_state::ended) --live_wave_count;
  }

  /// If every wave that has not ended is at the barrier, makes these waves ready and returns true.
  bool try_release_barrier() {
    if (barrier_wave_count == 0 || barrier_wave_count != live_wave_count) return false;
    barrier_wave_count = 0;
    for (resident_wave& wave : get_waves()) {
      if (wave.state == wave_state::at_barrier) wave.state = wave_state::ready;
    }
    return true;
  }
};

/// A preempted work-group, which occupies no compute unit. It keeps its address, by which observers identify it.
struct saved_workgroup {
  std::unique_ptr<workgroup> group;
  std::vector<std::byte> lds_contents;
};

}  // namespace wave64
