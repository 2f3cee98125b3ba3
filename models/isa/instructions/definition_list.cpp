#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {
namespace {

cost_class get_default_cost(encoding format, const operand_types& operands) {
  const auto is_f64 = [](operand_type type) { return type.is_real() && type.bits == 64; };
  if (is_scalar(format)) return cost_class::scalar;
  if (!is_vector_alu(format)) return cost_class::memory;
  return is_f64(operands.result) || is_f64(operands.sources[0]) ? cost_class::double_precision : cost_class::full_rate;
}

}  // namespace

instruction_definition& definition_list::add(encoding format, std::string_view mnemonic, opcodes codes,
                                             const operand_types& operands, operation_kind operation) {
  instruction_definition& definition = definitions.emplace_back();
  static_cast<operand_types&>(definition) = operands;
  definition.mnemonic = mnemonic;
  definition.index = static_cast<unsigned>(definitions.size() - 1);
  definition.format = format;
  definition.codes = codes;
  definition.cost = get_default_cost(format, operands);
  definition.operation = operation;
  return definition;
}

}  // namespace wave64::isa
