// Dense MFMA: D = A * B + C for each block, in the register layout of the CDNA manuals.
#pragma once

#include <wave64/models/execution/ir/handlers.h>
#include <wave64/models/execution/wave.h>
#include <wave64/models/isa/instruction_definition.h>
#include <wave64/tlm/vector_path.h>

namespace wave64::isa {

/// The input types are encoded in the micro-op's immediate.
constexpr u32 encode_matrix_immediate(matrix_input a, matrix_input b) {
  return static_cast<u32>(a) | static_cast<u32>(b) << 8;
}

/// The handler for `shape` and `input` on target `t`, under `mode`.
handler get_matrix_handler(matrix_shape shape, matrix_input input, target t, wave_mode mode, vector_path path);

}  // namespace wave64::isa
