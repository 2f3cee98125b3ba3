wave64_library(isa
  table.cpp timing.cpp decoder/decode_graphics.cpp decoder/decode_memory.cpp decoder/decode_scalar.cpp
  decoder/decode_vector.cpp decoder/decoder.cpp decoder/instruction.cpp decoder/operands.cpp
  disassembler/disassembler.cpp disassembler/print_graphics.cpp disassembler/print_memory.cpp
  disassembler/print_scalar.cpp disassembler/print_vector.cpp disassembler/printer.cpp
  instructions/alu_instructions.cpp instructions/buffer.cpp instructions/control.cpp instructions/cross_lane.cpp
  instructions/definition_list.cpp instructions/flat.cpp instructions/graphics.cpp instructions/lds.cpp
  instructions/lookups.cpp instructions/matrix.cpp instructions/memory_operations.cpp instructions/scalar_memory.cpp)
# It generates no lane loop, but it parses their functions, and so needs the same warning options.
wave64_vector_sources(instructions/alu_instructions.cpp)
target_link_libraries(wave64_isa PUBLIC wave64::config PRIVATE fmt::fmt)
