find_program(WAVE64_HIPCC hipcc REQUIRED)

# wave64_hip_program(FILE SOURCE FLAG...) makes a target of the same name as the file. hipcc takes no sanitizer.
function(wave64_hip_program file source)
  file(GLOB headers ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/programs/*.h)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/tests/hip/${file} DEPENDS ${source} ${headers}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/tests/hip
    COMMAND ${WAVE64_HIPCC} -std=c++17 -O2 -Wall -Wextra $<$<BOOL:${WAVE64_WERROR}>:-Werror> ${ARGN}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${PROJECT_BINARY_DIR}/tests/hip/${file}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${file} DEPENDS ${PROJECT_BINARY_DIR}/tests/hip/${file})
endfunction()

set(architectures gfx803 gfx900 gfx906 gfx908 gfx90a)
list(TRANSFORM architectures PREPEND --offload-arch=)
wave64_hip_program(features programs/features.hip -gline-tables-only ${architectures})

foreach(client raw_client raw_client_asan)
  add_executable(${client} programs/raw_client.cpp)
  wave64_compile_options(${client})
  target_include_directories(${client} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/platform/kfd)
  # So that the simulator calls the client's msync.
  set_target_properties(${client} PROPERTIES ENABLE_EXPORTS ON)
endforeach()
target_compile_options(raw_client_asan PRIVATE -fsanitize=address)
target_link_options(raw_client_asan PRIVATE -fsanitize=address)

add_executable(hsa_client programs/hsa_client.cpp)
wave64_compile_options(hsa_client)
target_link_libraries(hsa_client PRIVATE hsa-runtime64)

# For exec.h. A sanitized simulator needs the sanitizer's runtime in the program that loads it.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
add_library(wave64_exec INTERFACE)
add_dependencies(wave64_exec wave64_preload wave64_simulator)
target_link_libraries(wave64_exec INTERFACE wave64_program)
target_compile_definitions(wave64_exec INTERFACE WAVE64_HIP_PROGRAMS="${PROJECT_BINARY_DIR}/tests/hip"
  WAVE64_HIP_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/programs" WAVE64_SANITIZER="$<$<CONFIG:Sanitize>:${asan}>")

wave64_test(rocm_test SOURCES exec_test.cpp hip_test.cpp interval_index_test.cpp LIBRARIES wave64_exec)
add_dependencies(rocm_test features hsa_client raw_client raw_client_asan)
target_compile_definitions(rocm_test PRIVATE WAVE64_RAW_CLIENT="$<TARGET_FILE:raw_client>"
  WAVE64_RAW_CLIENT_ASAN="$<TARGET_FILE:raw_client_asan>" WAVE64_HSA_CLIENT="$<TARGET_FILE:hsa_client>"
  WAVE64_TEST_CACHE="${WAVE64_TEST_CACHE}"
  WAVE64_BROKEN_RTL="${PROJECT_SOURCE_DIR}/tests/rtl_cosim/units/descending_l2.sv")

# `./dev test-rocm` runs these. They need large packages, so CTest does not know them.
add_executable(rocm_stack_test EXCLUDE_FROM_ALL stack_test.cpp)
wave64_compile_options(rocm_stack_test)
target_link_libraries(rocm_stack_test PRIVATE wave64_test_main wave64_exec)
target_compile_definitions(rocm_stack_test PRIVATE WAVE64_DEVICE_LIBRARIES="${WAVE64_DEVICE_LIBRARIES}")

wave64_hip_program(timed programs/timed.hip --offload-arch=gfx900)
wave64_hip_program(timed.co programs/timed.hip --offload-arch=gfx900 --genco)
wave64_hip_program(scaling programs/scaling.hip --offload-arch=gfx900)
wave64_bench(rocm SOURCES ../../benchmarks/rocm_bench.cpp LIBRARIES wave64_bench_main wave64_exec)
add_dependencies(rocm_bench scaling timed timed.co)
# It needs rocPRIM and rocRAND, so only `./dev bench` builds it.
wave64_hip_program(timed_libraries programs/timed_libraries.hip --offload-arch=gfx900 -lrocrand)
add_dependencies(benchmarks timed_libraries)
