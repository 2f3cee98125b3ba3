// Micro-ops for matrix multiply-accumulate.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/matrix_loop.h>

namespace wave64::isa {
namespace {

void lower_matrix(micro_op_builder& builder) {
  const instruction_definition& definition = builder.get_definition();
  const auto [a, b] = definition.matrix_inputs;
  builder.add(get_matrix_handler(definition.matrix, a, builder.options.machine, builder.mode, builder.options.path),
              builder.get_result_slot(), {builder.read_source(0), builder.read_source(1), builder.read_source(2)},
              encode_matrix_immediate(a, b));
}

}  // namespace

void add_matrix_handlers(handler_table& table) { table.bind(operation_kind::matrix_multiply_add, lower_matrix); }

}  // namespace wave64::isa
