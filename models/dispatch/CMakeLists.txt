wave64_library(dispatch
  grid_iterator.cpp shader_core.cpp approximately_timed/timed_core.cpp approximately_timed/timed_grid.cpp
  loosely_timed/host_threads.cpp loosely_timed/sliced_dispatch.cpp loosely_timed/workgroup_queue.cpp)
target_link_libraries(wave64_dispatch PUBLIC wave64::compute_unit)
