// Lane loops for floating-point arithmetic.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/float.h>

namespace wave64::isa {
namespace {

/// Few divisions need their quotient scaled, and the others need only an FMA.
void lower_division_fma(micro_op_builder& builder) {
  const bool is_f64 = builder.get_definition().result == type_of<f64>;
  lower_with_fast_path(builder, (is_f64 ? per_lane(float_fma<f64>) : per_lane(float_fma<f32>)).derived.run);
}

}  // namespace

void add_float_handlers(handler_table& table) {
  add_float_instructions(vector_handler_builder{table});
  table.bind(operation_kind::division_fma, lower_division_fma);
}

}  // namespace wave64::isa
