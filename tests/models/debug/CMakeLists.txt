wave64_test(debug_test
  SOURCES check_test.cpp hazard_test.cpp interrupt_test.cpp shadow_test.cpp trace_test.cpp
  LIBRARIES wave64::dispatch wave64::debug wave64_assembler wave64_program)
