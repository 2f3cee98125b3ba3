// Lane loops for comparisons.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/compare.h>

namespace wave64::isa {

void add_compare_handlers(handler_table& table) { add_compare_instructions(vector_handler_builder{table}); }

}  // namespace wave64::isa
