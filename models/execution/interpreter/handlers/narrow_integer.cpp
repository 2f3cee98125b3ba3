// Lane loops for 16-bit integers.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/narrow_integer.h>

namespace wave64::isa {

void add_narrow_integer_handlers(handler_table& table) {
  add_narrow_integer_instructions(vector_handler_builder{table});
}

}  // namespace wave64::isa
