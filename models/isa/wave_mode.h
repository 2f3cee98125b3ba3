// The MODE register.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64::isa {

enum class rounding : u8 { nearest_even, up, down, toward_zero };

struct wave_mode {
  static constexpr u32 dx10_clamp = 1U << 8, ieee = 1U << 9, fp16_overflow = 1U << 23;
  static constexpr u32 gpr_indexing = 1U << 27, vector_skip = 1U << 28;
  static constexpr u32 trap_enables = 0x3ffU << 11;  ///< Single step and exceptions, which the model does not raise
  static constexpr unsigned branch_stack_shift = 29;

  u32 bits = 0;

  constexpr bool has(u32 flag) const { return (bits & flag) != 0; }
  /// f32 has one field; f16 and f64 share the other.
  constexpr rounding get_rounding_mode(unsigned width) const {
    return static_cast<rounding>(bits >> (width == 32 ? 0 : 2) & 3);
  }
  constexpr denormal_mode get_denormal_mode(unsigned width) const {
    return static_cast<denormal_mode>(bits >> (width == 32 ? 4 : 6) & 3);
  }
};

}  // namespace wave64::isa
