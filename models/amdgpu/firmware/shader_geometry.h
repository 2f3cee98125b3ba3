// The shader array's parameters, which a driver reads from either the ROM or the firmware file gpu_info.
#pragma once

#include <wave64/models/amdgpu/card.h>
#include <wave64/models/control/aql.h>

namespace wave64::amdgpu {

struct shader_geometry {
  static constexpr u32 arrays_per_engine = 1;
  static constexpr u32 vector_register_count = 256;

  explicit shader_geometry(const card_parameters& card)
      : engine_count(card.get_shader_engine_count()),
        compute_units_per_array(card.get_compute_units_in_engine(0)),
        render_backends_per_engine(card.device.asic.has_graphics_ring ? 4 : 1),
        l2_channel_count(card.device.geometry.l2_channels),
        waves_per_simd(card.waves_per_simd),
        // ROCm stores the product of this value and the compute unit count in a 12-bit field.
        scratch_slots_per_unit(std::min(32U, WAVE64_SCRATCH_MAX_WAVES / card.compute_unit_count)),
        lds_kib(card.lds_bytes / 1024) {}

  u32 engine_count;
  u32 compute_units_per_array;
  u32 render_backends_per_engine;
  u32 l2_channel_count;
  u32 waves_per_simd;
  u32 scratch_slots_per_unit;
  u32 lds_kib;
};

}  // namespace wave64::amdgpu
