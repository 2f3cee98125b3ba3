wave64_test(dispatch_test
  SOURCES dispatch_test.cpp threads_test.cpp waiting_test.cpp
  LIBRARIES wave64::dispatch wave64_assembler fmt::fmt)
