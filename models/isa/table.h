// The table of all instruction definitions.
#pragma once

#include <deque>

#include <wave64/models/isa/instruction_definition.h>

namespace wave64::isa {

const std::deque<instruction_definition>& get_all_definitions();

/// Null if `t` has no such instruction. VOP1, VOP2 and VOPC instructions are also found under their VOP3 opcodes.
const instruction_definition* find_definition(target t, encoding format, unsigned opcode);

/// The opcode of a VOP1, VOP2 or VOPC instruction in the VOP3 encoding.
unsigned get_vop3_opcode(const instruction_definition& definition, target t);

}  // namespace wave64::isa
