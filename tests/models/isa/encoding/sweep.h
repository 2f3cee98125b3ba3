// Explores the encodings that LLVM accepts, by a seeded random walk from each opcode of each format.
#pragma once

#include <map>

#include <wave64/tests/models/isa/encoding/llvm_mc.h>

namespace wave64::test {

struct sample {
  u64 bits = 0;
  std::string text;
  assembled_instruction reassembled;  ///< The result of assembling `text` with LLVM
};

struct swept_opcode {
  std::string model_text;  ///< The model's disassembly of the first word that it decodes, if any
  std::vector<sample> accepted;
};

/// Keyed by format and opcode. Text comes from LLVM's disassembler, and for gfx701 from the model's. A sample is
/// accepted if LLVM can assemble its text. Each round mutates a few fields of each walk's last accepted sample.
std::map<std::string, swept_opcode> sweep_encodings(isa::target t, unsigned round_count);

}  // namespace wave64::test
