# Code shared by the programs. It is not installed.
add_library(wave64_front_end STATIC options/debug_options.cpp commands/debugger.cpp commands/deferred_signal_guard.cpp
  output/report.cpp options/rtl_options.cpp output/vcd_writer.cpp commands/simulation.cpp options/simulation_options.cpp output/standard_streams.cpp output/statistics.cpp
  output/timeline.cpp)
target_link_libraries(wave64_front_end PUBLIC wave64::cosim wave64::debug wave64::job CLI11::CLI11)

add_executable(wave64 main.cpp commands/cosim.cpp commands/disasm.cpp commands/exec.cpp commands/info.cpp commands/registers.cpp commands/run.cpp commands/verilate.cpp)
target_sources(wave64 PRIVATE commands/guest_files.cpp commands/pci_simulation.cpp commands/preload.cpp
  commands/serve.cpp commands/vm.cpp)
add_executable(wave64::wave64 ALIAS wave64)
target_compile_definitions(wave64 PRIVATE WAVE64_VERSION="${PROJECT_VERSION}"
  WAVE64_PRELOAD_FILE="${WAVE64_EXEC_DIR}/$<TARGET_FILE_NAME:wave64_preload>"
  WAVE64_GUEST_PRELOAD_FILE="${WAVE64_EXEC_DIR}/$<TARGET_FILE_NAME:wave64_no_images>")
target_link_libraries(wave64 PRIVATE wave64_front_end wave64::guest wave64::qemu)

# The simulator that `exec` loads into a program. The program's last exit handler may still use the GPU, so static
# objects are never destroyed: see exec_simulator.cpp.
add_library(wave64_simulator MODULE exec_simulator.cpp)
target_link_libraries(wave64_simulator PRIVATE wave64_front_end wave64_kfd)
target_link_options(wave64_simulator PRIVATE LINKER:--exclude-libs,ALL LINKER:--wrap=__cxa_atexit)
set_target_properties(wave64_simulator PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${WAVE64_EXEC_DIR})
install(TARGETS wave64_simulator DESTINATION ${WAVE64_EXEC_DIR})

if(TARGET wave64_soc)
  add_executable(wave64-soc soc.cpp)
  target_link_libraries(wave64-soc PRIVATE wave64_front_end wave64_soc)
  add_subdirectory(examples/firmware)
endif()

target_sources(wave64_front_end PRIVATE commands/kernel_cosimulation.cpp options/traffic_options.cpp)
target_sources(wave64 PRIVATE commands/regress.cpp)

foreach(target wave64_front_end wave64 wave64_simulator wave64-soc)
  if(NOT TARGET ${target})
    continue()
  endif()
  wave64_compile_options(${target})
  # Nothing here is hot, and the command-line parser is slow to optimise.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,Sanitize>:-O0>)
endforeach()
