wave64_library(debug
  sanitizer/buffer_bounds.cpp sanitizer/checker.cpp sanitizer/hazard_graph.cpp sanitizer/instruction_pair.cpp
  sanitizer/instruction_pair_matrix.cpp sanitizer/lds_footprint.cpp sanitizer/lds_shadow.cpp
  sanitizer/scratch_shadow.cpp sanitizer/wait_counts.cpp sanitizer/wait_states.cpp trace/instruction_observer.cpp
  trace/instruction_trace.cpp)
target_link_libraries(wave64_debug PUBLIC wave64::compute_unit PRIVATE fmt::fmt)
