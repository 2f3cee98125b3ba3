// The hardware registers that s_getreg_b32 and s_setreg_b32 access.
#pragma once

#include <optional>

#include <wave64/models/execution/wave.h>

namespace wave64::isa {

/// A register and a bit range, as encoded in the instructions' immediate.
struct register_field {
  u32 id, bit_offset, width;

  explicit register_field(u32 immediate)
      : id(immediate & 63), bit_offset(immediate >> 6 & 31), width((immediate >> 11 & 31) + 1) {}
  u32 get_mask() const { return ~u32{0} >> (32 - width) << bit_offset; }
};

/// Empty if register `id` is not modelled.
std::optional<u32> read_hardware_register(const wave& w, target t, u32 id);

/// Writes to read-only registers are ignored. Returns false if `value` enables a feature that is not modelled.
bool write_hardware_register(wave& w, u32 id, u32 value);

}  // namespace wave64::isa
