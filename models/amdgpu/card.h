// The parameters of one card, and how its memories and address spaces are numbered inside the model.
#pragma once

#include <algorithm>

#include <wave64/models/config/device.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {

/// The memory port's address of VRAM. Lower addresses are on the system bus.
inline constexpr u64 vram_physical_base = u64{1} << 48;

// The MMU's address spaces: one for each VMID of each hub, and one that does not translate.
inline constexpr address_space_id graphics_hub_spaces = 0;
inline constexpr address_space_id multimedia_hub_spaces = 16;
inline constexpr address_space_id bus_address_space = 32;

/// The frequency of the GPU's clock counter and timestamps.
inline constexpr u32 reference_clock_mhz = 100;

struct card_parameters {
  static constexpr unsigned max_compute_units_per_engine = 16;

  const device_description& device;
  unsigned compute_unit_count;
  unsigned waves_per_simd;
  unsigned lds_bytes;
  unsigned clock_mhz;
  unsigned compute_queue_count;  ///< The most user queues that the scheduler maps at once
  u64 vram_bytes;

  unsigned get_shader_engine_count() const { return std::min(device.asic.shader_engine_count, compute_unit_count); }
  /// The first engines have one more than the others if the count is not a multiple.
  unsigned get_compute_units_in_engine(unsigned engine) const {
    return (compute_unit_count + get_shader_engine_count() - 1 - engine) / get_shader_engine_count();
  }
};

}  // namespace wave64::amdgpu
