wave64_test(compute_unit_test SOURCES launch_test.cpp memory_path_test.cpp LIBRARIES wave64::dispatch wave64_assembler)
