wave64_library(timing
  event_queue.cpp lane_phases.cpp timing_config.cpp timing_report.cpp)
target_link_libraries(wave64_timing PUBLIC wave64::config wave64::tlm PRIVATE fmt::fmt)
