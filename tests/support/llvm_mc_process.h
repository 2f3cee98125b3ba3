// Starts LLVM's assembler and disassembler.
#pragma once

#include <wave64/models/isa/target.h>
#include <wave64/platform/os/process.h>

namespace wave64::test {

inline process_result run_llvm_mc(isa::target t, const std::string& action, std::string input) {
  return run_program({"llvm-mc-19", "-triple=amdgcn-amd-amdhsa", "-mcpu=" + std::string(to_string(t)), action},
                     {.input = std::move(input)});
}

}  // namespace wave64::test
