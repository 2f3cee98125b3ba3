// The micro-ops that modifiers and MODE add around the primary micro-op. All instructions share them.
#pragma once

#include <wave64/models/execution/interpreter/sdwa_select.h>
#include <wave64/models/execution/ir/handlers.h>

namespace wave64::isa {

struct float_stages {
  path_handlers flush;
  path_handlers scale;  ///< By the f32 in `immediate`, as OMOD does
  path_handlers clamp;
};

struct stage_table {
  path_handlers move;
  path_handlers broadcast;  ///< `move`, from a uniform source
  path_handlers move_pair;
  // The next six are source stages, and may write inactive lanes.
  path_handlers flip_sign;      ///< x ^ immediate
  path_handlers clear_sign;     ///< x & ~immediate
  path_handlers set_sign;       ///< x | immediate
  path_handlers extract_field;  ///< The `encode_sdwa_select` field, zero-extended
  path_handlers extract_signed_field;
  path_handlers extract_words;        ///< Two words of one source, as the low and the high half
  path_handlers insert_field;         ///< Source 0 in that field of source 1
  path_handlers insert_signed_field;  ///< Sign-extended above the field, and zero below
  path_handlers narrow_to_half;
  path_handlers avoid_overflow;  ///< Source 0, an f16, unless it is infinite; then source 1
  path_handlers lane_address;    ///< (source 0 & immediate) + 4 * lane
  std::array<float_stages, 3> floats;

  const float_stages& get_float_stages(unsigned bit_width) const { return floats.at(bit_width / 32); }
};

extern const stage_table stages;

}  // namespace wave64::isa
