// One instance of every instruction, in a loop that can be timed.
#pragma once

#include <string>
#include <vector>

#include <wave64/models/isa/instruction.h>

namespace wave64::test {

inline constexpr unsigned copies_in_loop = 32;
inline constexpr unsigned loop_iteration_count = 200;

/// Sets the registers that the samples read.
std::string generate_prologue(isa::target t);

/// Empty if `definition` has no such form. `copy_index` varies the destination, so that the copies are independent.
std::vector<u32> encode_sample(const isa::instruction_definition& definition, isa::target t, isa::vector_form form,
                               unsigned copy_index);

/// Ends the loop that starts after the prologue and has `dword_count` so far.
std::vector<u32> encode_epilogue(std::size_t dword_count);

}  // namespace wave64::test
