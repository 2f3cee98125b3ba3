wave64_test(machine_test
  SOURCES bus_phases_test.cpp bus_test.cpp gpu_lookup_test.cpp machine_test.cpp protocol_checker_test.cpp
  LIBRARIES wave64::machine wave64_assembler)
