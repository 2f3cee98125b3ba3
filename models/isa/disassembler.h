// Instruction text, as llvm-objdump prints it.
#pragma once

#include <string>

#include <wave64/models/isa/target.h>

namespace wave64::isa {

struct disassembly {
  std::string text;  ///< `.long 0x...` for a word that starts no instruction
  unsigned dwords = 1;
};

/// The instruction at the start of `code`, which is not empty.
disassembly disassemble(target t, array_view<const u32> code);

}  // namespace wave64::isa
