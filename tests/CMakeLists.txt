find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Tests take longer to compile than to run.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")
string(APPEND CMAKE_CXX_FLAGS_SANITIZE " -O0")

add_library(wave64_test_main STATIC support/main.cpp support/property.cpp support/simulate.cpp)
wave64_compile_options(wave64_test_main)
set(WAVE64_TEST_CACHE ${CMAKE_CURRENT_BINARY_DIR}/cache)
target_compile_definitions(wave64_test_main PUBLIC SC_INCLUDE_DYNAMIC_PROCESSES PRIVATE WAVE64_TEST_CACHE="${WAVE64_TEST_CACHE}")
target_link_libraries(wave64_test_main PUBLIC GTest::gmock rapidcheck SystemC::systemc)

# All test programs share one precompiled header. GCC accepts it only with the same flags, so its owner is a program too.
add_executable(wave64_test_header support/precompiled_header.cpp)
wave64_compile_options(wave64_test_header)
target_link_libraries(wave64_test_header PRIVATE wave64_test_main fmt::fmt)
target_precompile_headers(wave64_test_header PRIVATE
  <filesystem> <random> <fmt/format.h> <gmock/gmock.h> <systemc> <tlm>)

add_library(wave64_assembler STATIC support/assemble.cpp)
wave64_compile_options(wave64_assembler)
target_link_libraries(wave64_assembler PRIVATE wave64::os)
# For support/program.h.
add_library(wave64_program INTERFACE)
add_dependencies(wave64_program wave64)
target_compile_definitions(wave64_program INTERFACE WAVE64_PROGRAM="$<TARGET_FILE:wave64>")
target_link_libraries(wave64_program INTERFACE wave64::os)

# wave64_test(NAME SOURCES file... LIBRARIES target...). CTest runs each test in a process of its own, since SystemC
# elaborates once in a process.
function(wave64_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  wave64_compile_options(${name})
  target_link_libraries(${name} PRIVATE wave64_test_main fmt::fmt ${arg_LIBRARIES})
  target_precompile_headers(${name} REUSE_FROM wave64_test_header)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

# wave64_bench(NAME SOURCES file... LIBRARIES target...) adds a program to `./dev bench`. `./dev bench NAME` runs it
# alone. It is optimised, and built only on request; `./dev lint` still parses it.
add_custom_target(benchmarks)
function(wave64_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_bench ${arg_SOURCES})
  wave64_compile_options(${name}_bench)
  target_compile_options(${name}_bench PRIVATE -O2)
  target_link_libraries(${name}_bench PRIVATE ${arg_LIBRARIES})
  set_target_properties(${name}_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench EXCLUDE_FROM_ALL ON)
  add_dependencies(benchmarks ${name}_bench)
endfunction()

add_subdirectory(benchmarks)
add_subdirectory(tlm)
foreach(directory isa/encoding isa/values execution timing compute_unit dispatch debug control amdgpu)
  add_subdirectory(models/${directory})
endforeach()
foreach(directory driver guest loader machine soc transport)
  add_subdirectory(platform/${directory})
endforeach()
add_subdirectory(sc_main)
foreach(directory kernels package platform rocm linux workloads)
  add_subdirectory(system/${directory})
endforeach()
add_subdirectory(rtl_cosim)
