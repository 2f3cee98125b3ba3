// The interpreter's implementation of each instruction definition.
#pragma once

#include <string_view>
#include <vector>

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// Emits the micro-ops of the builder's current instruction.
using lowering = void (*)(micro_op_builder&);

class handler_table {
public:
  handler_table();

  /// For the builders of alu_builder.h: sets the handlers of the definition that has `format` and `codes`. Returns a
  /// placeholder, which receives the traits that the family sets.
  instruction_definition& add(encoding format, std::string_view mnemonic, opcodes codes,
                              const instruction_handlers& handlers, operation_kind operation);
  /// `run` is for the definitions of `operation` that have no function.
  void bind(operation_kind operation, lowering lower, const path_handlers& run = {});
  void bind(operation_kind operation, lowering lower, handler run) { bind(operation, lower, make_path_handlers(run)); }

  lowering get_lowering(const instruction_definition& definition) const { return get_binding(definition).lower; }
  const instruction_handlers& get_handlers(const instruction_definition& definition) const {
    const instruction_handlers* const compiled = functions_[definition.index];
    return compiled != nullptr ? *compiled : get_binding(definition).handlers;
  }

private:
  struct binding {
    lowering lower = nullptr;
    instruction_handlers handlers;
  };

  const binding& get_binding(const instruction_definition& definition) const {
    return operations_.at(static_cast<std::size_t>(definition.operation));
  }

  std::array<binding, operation_kind_count> operations_{};
  std::vector<const instruction_handlers*> functions_;  // Indexed by `instruction_definition::index`
  instruction_definition placeholder_;
};

const handler_table& get_handler_table();

void lower_no_op(micro_op_builder& builder);
/// One micro-op: the definition's handler, on the instruction's operands without their modifiers.
void lower_single_op(micro_op_builder& builder);

// One for each source file in handlers/
void add_integer_handlers(handler_table& table);
void add_narrow_integer_handlers(handler_table& table);
void add_element_sum_handlers(handler_table& table);
void add_float_handlers(handler_table& table);
void add_mixed_precision_handlers(handler_table& table);
void add_float_function_handlers(handler_table& table);
void add_conversion_handlers(handler_table& table);
void add_compare_handlers(handler_table& table);
void add_scalar_handlers(handler_table& table);
void add_control_handlers(handler_table& table);
void add_scalar_memory_handlers(handler_table& table);
void add_cross_lane_handlers(handler_table& table);
void add_lookup_handlers(handler_table& table);
void add_matrix_handlers(handler_table& table);
void add_lds_handlers(handler_table& table);
void add_flat_handlers(handler_table& table);
void add_buffer_handlers(handler_table& table);

}  // namespace wave64::isa
