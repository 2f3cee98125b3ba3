wave64_test(execution_test SOURCES passes_test.cpp LIBRARIES wave64::execution wave64_assembler)
