// The instruction table is written in families, one file each.
#pragma once

#include <deque>
#include <string_view>

#include <wave64/models/isa/instruction_definition.h>

namespace wave64::isa {

struct definition_list {
  std::deque<instruction_definition> definitions;

  instruction_definition& add(encoding format, std::string_view mnemonic, opcodes codes, const operand_types& operands,
                              operation_kind operation);
};

/// The families whose instructions have a function. See alu_builder.h.
void add_alu_instructions(definition_list& list);
void add_control_instructions(definition_list& list);
void add_scalar_memory_instructions(definition_list& list);
void add_cross_lane_instructions(definition_list& list);
void add_lookup_instructions(definition_list& list);
void add_matrix_instructions(definition_list& list);
void add_lds_instructions(definition_list& list);
void add_flat_instructions(definition_list& list);
void add_buffer_instructions(definition_list& list);
void add_graphics_instructions(definition_list& list);

}  // namespace wave64::isa
