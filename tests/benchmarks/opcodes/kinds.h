// The categories into which the benchmark groups opcodes.
#pragma once

#include <string_view>

#include <wave64/models/isa/instruction.h>

namespace wave64::test {

std::string_view classify_opcode(const isa::instruction_definition& definition, isa::vector_form form);

}  // namespace wave64::test
