#include <vector>

#include <wave64/models/isa/instructions/definition_list.h>
#include <wave64/models/isa/table.h>

namespace wave64::isa {
namespace {

using opcode_index =
    std::array<std::array<std::vector<const instruction_definition*>, encoding_count>, all_targets.size()>;

opcode_index build_opcode_index() {
  opcode_index index;
  const auto insert_entry = [&](target t, encoding format, unsigned opcode, const instruction_definition& definition) {
    auto& definitions = index.at(static_cast<std::size_t>(t)).at(static_cast<std::size_t>(format));
    if (definitions.size() <= opcode) definitions.resize(opcode + 1);
    definitions[opcode] = &definition;
  };
  for (const instruction_definition& definition : get_all_definitions()) {
    for (const target t : all_targets) {
      if (!definition.codes.supports_target(t)) continue;
      const encoding format = definition.get_encoding(t);
      insert_entry(t, format, static_cast<unsigned>(definition.codes.get_opcode(t)), definition);
      if (format >= encoding::vop2 && format <= encoding::vopc && !definition.has(no_vop3)) {
        insert_entry(t, encoding::vop3, get_vop3_opcode(definition, t), definition);
      }
    }
  }
  return index;
}

}  // namespace

const std::deque<instruction_definition>& get_all_definitions() {
  static const std::deque<instruction_definition> definitions = [] {
    definition_list list;
    for (const auto add :
         {add_alu_instructions, add_control_instructions, add_scalar_memory_instructions, add_cross_lane_instructions,
          add_lookup_instructions, add_matrix_instructions, add_lds_instructions, add_flat_instructions,
          add_buffer_instructions, add_graphics_instructions}) {
      add(list);
    }
    return std::move(list.definitions);
  }();
  return definitions;
}

const instruction_definition* find_definition(target t, encoding format, unsigned opcode) {
  static const opcode_index index = build_opcode_index();
  const auto& definitions = index.at(static_cast<std::size_t>(t)).at(static_cast<std::size_t>(format));
  return opcode < definitions.size() ? definitions[opcode] : nullptr;
}

unsigned get_vop3_opcode(const instruction_definition& definition, target t) {
  const auto opcode = static_cast<unsigned>(definition.codes.get_opcode(t));
  switch (definition.get_encoding(t)) {
  case encoding::vop2: return 0x100 + opcode;
  case encoding::vop1: return (uses_si_encodings(t) ? 0x180 : 0x140) + opcode;
  default: return opcode;
  }
}

}  // namespace wave64::isa
