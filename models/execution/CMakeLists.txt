set(alu_lane_loops
  compare.cpp conversion.cpp element_sums.cpp float.cpp float_function.cpp integer.cpp lookups.cpp mixed_precision.cpp
  narrow_integer.cpp)
set(other_handlers buffer.cpp control.cpp cross_lane.cpp flat.cpp lds.cpp matrix.cpp scalar.cpp scalar_memory.cpp)
list(TRANSFORM alu_lane_loops PREPEND interpreter/handlers/)
list(TRANSFORM other_handlers PREPEND interpreter/handlers/)
set(lane_loops
  ${alu_lane_loops}
  interpreter/buffer_format.cpp interpreter/buffer_micro_ops.cpp interpreter/matrix_loop.cpp
  interpreter/memory_micro_ops.cpp interpreter/permute.cpp interpreter/stages.cpp)

wave64_library(execution
  ${lane_loops} ${other_handlers}
  block_decoder.cpp code_cache.cpp hardware_registers.cpp wave.cpp interpreter/handler_table.cpp
  interpreter/lower_vector.cpp interpreter/primary_op.cpp interpreter/source_stages.cpp ir/lane_table.cpp
  ir/micro_op_builder.cpp passes/join_indices.cpp passes/join_sums.cpp passes/plan_relay.cpp passes/simplify.cpp)
wave64_vector_sources(${lane_loops})
# ALU lane loops access only a wave's registers, which AddressSanitizer does not track. Its checks, and UBSan's of those
# pointers, would dominate their compile time.
set_property(SOURCE ${alu_lane_loops} APPEND PROPERTY COMPILE_OPTIONS
  $<$<CONFIG:Sanitize>:-fno-sanitize=address,null,alignment,pointer-overflow,object-size>)
target_link_libraries(wave64_execution PUBLIC wave64::isa PRIVATE fmt::fmt hwy::hwy)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # An MFMA's sums are long dependency chains, and the host's reorder buffer is too short to overlap them.
  set_property(SOURCE interpreter/matrix_loop.cpp APPEND PROPERTY COMPILE_OPTIONS -fschedule-insns -fsched-pressure)
endif()
