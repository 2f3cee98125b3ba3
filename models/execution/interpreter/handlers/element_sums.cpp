// Lane loops for averages, absolute differences and integer dot products.
#include <wave64/models/execution/interpreter/handler_table.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/handlers/element_sums-inl.h"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/handlers/element_sums-inl.h>
// clang-format on

#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/element_sums.h>

namespace wave64::isa {

void add_element_sum_handlers(handler_table& table) { add_element_sum_instructions(vector_handler_builder{table}); }

}  // namespace wave64::isa
