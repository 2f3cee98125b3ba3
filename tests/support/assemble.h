#pragma once

#include <string>
#include <vector>

#include <wave64/models/isa/target.h>

namespace wave64::test {

/// Assembles `text` with llvm-mc. On failure, throws an exception with its error output.
std::vector<u32> assemble(isa::target t, const std::string& text);

}  // namespace wave64::test
