# Verilator is needed only at run time: the library embeds the RTL and its glue as text.
file(GLOB rtl_files CONFIGURE_DEPENDS rtl/*.sv)
file(GLOB glue_files CONFIGURE_DEPENDS verilator/glue/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rtl_files} ${glue_files})
set(EMBEDDED_SOURCES "")
foreach(file IN LISTS rtl_files glue_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND EMBEDDED_SOURCES "      {\"${name}\", R\"wave64(${text})wave64\"},\n")
endforeach()
configure_file(verilator/embedded_sources.cpp.in embedded_sources.cpp @ONLY)

wave64_library(cosim
  cosimulation.cpp operation_set.cpp
  coverage/code_coverage.cpp coverage/coverage_database.cpp coverage/coverage_file.cpp coverage/exclusions.cpp
  regression/html_report.cpp regression/junit_report.cpp regression/local_executor.cpp regression/quoting.cpp
  regression/regression_summary.cpp regression/seed_runner.cpp regression/slurm_executor.cpp
  testbench/coverage.cpp testbench/event_log.cpp testbench/scoreboard.cpp testbench/unit_bench.cpp
  stimulus/edge_values.cpp stimulus/random_test.cpp stimulus/random_timing.cpp stimulus/replay.cpp
  stimulus/replay_test.cpp stimulus/shrink.cpp stimulus/stimulus.cpp stimulus/traffic_recorder.cpp
  verilator/axi_ports.cpp verilator/build_cache.cpp verilator/file_list_lexer.cpp verilator/port_map.cpp
  verilator/ports.cpp verilator/rtl_design.cpp verilator/rtl_library.cpp verilator/rtl_project.cpp
  verilator/toolchain.cpp verilator/unit_selection.cpp verilator/user_rtl.cpp verilator/verilated_top.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp)
target_link_libraries(wave64_cosim PUBLIC wave64::tlm wave64::os PRIVATE ${CMAKE_DL_LIBS} -pthread)

# Any simulator must be able to load it through DPI-C, so it is shared and does not link SystemC.
add_library(wave64_dpi SHARED dpi/reference_model.cpp dpi/stepped_wave.cpp dpi/wave_model.cpp)
target_link_libraries(wave64_dpi PRIVATE wave64::execution wave64::os)
target_link_options(wave64_dpi PRIVATE LINKER:--exclude-libs,ALL)
add_library(wave64::dpi ALIAS wave64_dpi)
set_target_properties(wave64_dpi PROPERTIES EXPORT_NAME dpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
wave64_compile_options(wave64_dpi)

include(wave64_add_rtl.cmake)

# These two run for every cycle and every lane.
set_source_files_properties(testbench/unit_bench.cpp cosimulation.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>")
