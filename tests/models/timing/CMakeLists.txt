add_library(wave64_microbenchmarks STATIC microbenchmarks.cpp)
wave64_compile_options(wave64_microbenchmarks)
target_compile_definitions(wave64_microbenchmarks PUBLIC WAVE64_TIMED_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_link_libraries(wave64_microbenchmarks PUBLIC wave64::job wave64_program)

wave64_test(timed_test
  SOURCES accuracy_test.cpp cache_test.cpp initiator_test.cpp litmus_test.cpp output_test.cpp
          shared_memory_test.cpp store_order_test.cpp wave_test.cpp
  LIBRARIES wave64_microbenchmarks wave64_assembler)
set_target_properties(timed_test PROPERTIES UNITY_BUILD ON)
