// Batch queries to llvm-mc-19. A 64-bit value holds an instruction's two dwords.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wave64/models/isa/target.h>

namespace wave64::test {

struct assembled_instruction {
  std::string text;  ///< As LLVM prints it
  u64 bits = 0;
  unsigned dword_count = 0;
};

/// Empty for each line that LLVM rejects.
std::vector<std::optional<assembled_instruction>> llvm_assemble(isa::target t, const std::vector<std::string>& lines);

/// An empty string for each invalid encoding. LLVM cannot disassemble gfx701.
std::vector<std::string> llvm_disassemble(isa::target t, const std::vector<u64>& instructions);

inline std::array<u32, 2> to_words(u64 bits) { return {static_cast<u32>(bits), static_cast<u32>(bits >> 32)}; }

}  // namespace wave64::test
