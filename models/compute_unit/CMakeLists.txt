wave64_library(compute_unit
  compute_unit.cpp global_memory_pipeline.cpp kernel_abi.cpp lds.cpp loop_analyzer.cpp observed_run.cpp
  poll_detector.cpp scalar_unit.cpp simd_unit.cpp wait_tracker.cpp
  timed/compute_unit_timing.cpp timed/global_memory_pipeline_timing.cpp timed/lds_banks.cpp timed/lds_timing.cpp
  timed/scalar_unit_timing.cpp timed/simd_unit_timing.cpp timed/simd_unit_timing_memory.cpp timed/timed_code.cpp)
target_link_libraries(wave64_compute_unit PUBLIC wave64::execution wave64::memory)
# A single unity file lets the compiler inline the calls between the modules.
set_target_properties(wave64_compute_unit PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# A vector load of adjacent counters stalls until the scalar stores that wrote them have retired.
target_compile_options(wave64_compute_unit PRIVATE -fno-tree-slp-vectorize)
