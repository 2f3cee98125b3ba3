// Lane loops for conversions.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/conversion.h>

namespace wave64::isa {
namespace {

void lower_f16_to_f32(micro_op_builder& builder) {
  if (builder.mode.has(wave_mode::ieee)) return lower_vector_alu(builder);
  lower_with_handlers(builder, per_lane(widen_without_quieting).derived.run);
}

}  // namespace

void add_conversion_handlers(handler_table& table) {
  add_conversion_instructions(vector_handler_builder{table});
  table.bind(operation_kind::convert_f16_to_f32, lower_f16_to_f32);
}

}  // namespace wave64::isa
