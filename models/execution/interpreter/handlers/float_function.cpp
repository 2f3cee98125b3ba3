// Lane loops for floating-point functions of one argument.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/float_function.h>

namespace wave64::isa {
namespace {

template <auto Function>
void lower_f16_with_pole(micro_op_builder& builder) {
  if (!builder.mode.has(wave_mode::fp16_overflow)) return lower_vector_alu(builder);
  lower_with_handlers(builder, per_lane(f16_with_finite_pole<Function>).derived.run);
}

}  // namespace

void add_float_function_handlers(handler_table& table) {
  add_float_function_instructions(vector_handler_builder{table});
  table.bind(operation_kind::reciprocal_f16, lower_f16_with_pole<reciprocal>);
  table.bind(operation_kind::inverse_sqrt_f16, lower_f16_with_pole<inverse_sqrt>);
}

}  // namespace wave64::isa
