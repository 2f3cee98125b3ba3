#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/lower_vector.h>
#include <wave64/models/isa/table.h>

namespace wave64::isa {

handler_table::handler_table() : functions_(get_all_definitions().size()) {
  bind(operation_kind::none, lower_no_op);
  bind(operation_kind::scalar_function, lower_single_op);
  bind(operation_kind::vector_function, lower_vector_alu);
  for (const auto add_family :
       {add_integer_handlers, add_narrow_integer_handlers, add_element_sum_handlers, add_float_handlers,
        add_mixed_precision_handlers, add_float_function_handlers, add_conversion_handlers, add_compare_handlers,
        add_scalar_handlers, add_control_handlers, add_scalar_memory_handlers, add_cross_lane_handlers,
        add_lookup_handlers, add_matrix_handlers, add_lds_handlers, add_flat_handlers, add_buffer_handlers}) {
    add_family(*this);
  }
}

instruction_definition& handler_table::add(encoding format, std::string_view /*mnemonic*/, opcodes codes,
                                           const instruction_handlers& handlers, operation_kind /*operation*/) {
  placeholder_.format = format;
  placeholder_.codes = codes;
  for (const target t : all_targets) {
    if (!codes.supports_target(t)) continue;
    const auto opcode = static_cast<unsigned>(codes.get_opcode(t));
    functions_[find_definition(t, placeholder_.get_encoding(t), opcode)->index] = &handlers;
    break;
  }
  return placeholder_;
}

void handler_table::bind(operation_kind operation, lowering lower, const path_handlers& run) {
  operations_.at(static_cast<std::size_t>(operation)) = {lower, {run}};
}

const handler_table& get_handler_table() {
  static const handler_table table;
  return table;
}

void lower_no_op(micro_op_builder& /*builder*/) {}

void lower_single_op(micro_op_builder& builder) {
  const std::array sources{builder.read_source(0), builder.read_source(1), builder.read_source(2)};
  builder.add(get_handler_table().get_handlers(builder.get_definition()).run, builder.get_result_slot(), sources,
              builder.get_decoded().immediate);
}

}  // namespace wave64::isa
