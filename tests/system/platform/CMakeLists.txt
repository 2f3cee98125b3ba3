wave64_test(platform_test SOURCES burst_test.cpp bus_lock_test.cpp clock_test.cpp timed_dma_test.cpp
  LIBRARIES wave64::machine wave64_assembler)
