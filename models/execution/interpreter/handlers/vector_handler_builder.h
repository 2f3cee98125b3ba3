// Instantiates a vector ALU family with a lane loop for each function.
#pragma once

#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/lane_loop.h>
#include <wave64/models/execution/interpreter/lower_vector.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {

using vector_handler_builder = vector_instruction_builder<per_lane, handler_table>;

}  // namespace wave64::isa
