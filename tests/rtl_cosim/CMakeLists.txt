find_program(WAVE64_VERILATOR verilator)
find_program(WAVE64_YOSYS yosys)
if(NOT WAVE64_VERILATOR OR NOT WAVE64_YOSYS)
  message(WARNING "Verilator or Yosys is missing, so the RTL is not tested")
  return()
endif()

wave64_test(cosim_test SOURCES axi_test.cpp bridge_test.cpp dpi_test.cpp kernel_test.cpp project_test.cpp
  random_test.cpp regression_test.cpp scoreboard_test.cpp stimulus_test.cpp wave_model_test.cpp
  LIBRARIES wave64::cosim wave64::dpi wave64::memory wave64_assembler wave64_program wave64_workloads)
target_compile_definitions(cosim_test PRIVATE WAVE64_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(kernels_test PRIVATE WAVE64_TEST_RTL)

file(GLOB rtl CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl_cosim/rtl/*.sv)
set(dpi_bench --timing --top-module example_bench ${rtl}
  ${PROJECT_SOURCE_DIR}/rtl_cosim/dpi/wave64_dpi_pkg.sv ${PROJECT_SOURCE_DIR}/rtl_cosim/dpi/example_bench.sv)
set(simd_bench --timing --top-module example_simd_bench
  ${PROJECT_SOURCE_DIR}/rtl_cosim/dpi/wave64_dpi_pkg.sv ${PROJECT_SOURCE_DIR}/rtl_cosim/dpi/example_simd_bench.sv)
add_custom_target(lint_rtl
  COMMAND ${WAVE64_VERILATOR} --lint-only -Wall --top-module wave64_lds_atomic_unit ${rtl}
  COMMAND ${WAVE64_VERILATOR} --lint-only -Wall --top-module wave64_l2_atomic_unit ${rtl}
  COMMAND ${WAVE64_VERILATOR} --lint-only ${dpi_bench}
  COMMAND ${WAVE64_VERILATOR} --lint-only ${simd_bench}
  VERBATIM)
add_dependencies(lint lint_rtl)

# The rest spend their time in other programs, where a sanitizer sees nothing.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  return()
endif()

function(rtl_script_test name script)
  add_test(NAME Rtl.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(Rtl.${name} PROPERTIES ENVIRONMENT WAVE64_CACHE_DIR=${WAVE64_TEST_CACHE} TIMEOUT 600)
endfunction()

# A sample of what `sign_off` runs.
foreach(claim integer_alu lds_handshake)
  rtl_script_test(Proof/${claim} prove ${claim})
endforeach()
rtl_script_test(ExhaustivelyRefutesAWrongIntegerAlu refute integer_alu wave64_integer_alu.sv "s/a < b/a <= b/")
rtl_script_test(StabilityProofCanFail refute lds_handshake wave64_response_buffer.sv "s/  if (room) begin/  begin/")
rtl_script_test(TagProofCanFail refute lds_handshake wave64_request_buffer.sv "s/ && pending != 0//")
rtl_script_test(DetectsMutants run_mutants $<TARGET_FILE:wave64> lds 25)
rtl_script_test(DetectsInjectedBugs run_injected_bugs $<TARGET_FILE:wave64>)
rtl_script_test(InstalledPackageBuildsUsersRtl use_installed ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})

# dpi_example_test(NAME EXPECTED_OUTPUT VERILATOR_ARGUMENT...) builds NAME/bench, and runs it.
function(dpi_example_test name expected_output)
  add_test(NAME Rtl.${name}Builds COMMAND ${WAVE64_VERILATOR} --binary ${ARGN} $<TARGET_FILE:wave64_dpi>
    -LDFLAGS -Wl,-rpath,$<TARGET_FILE_DIR:wave64_dpi> -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0" --Mdir ${name} -o bench)
  add_test(NAME Rtl.${name}Agrees COMMAND ${name}/bench)
  set_tests_properties(Rtl.${name}Builds PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(Rtl.${name}Agrees PROPERTIES FIXTURES_REQUIRED ${name} PASS_REGULAR_EXPRESSION ${expected_output})
endfunction()
dpi_example_test(DpiBench "5000 beats agree" ${dpi_bench})
dpi_example_test(SimdBench "4 instructions agree" ${simd_bench})
# The simulator aborts after $fatal, which CTest takes for a failure whatever the output.
add_test(NAME Rtl.SimdBenchDetectsABug COMMAND sh -c "SimdBench/bench +bug || true")
set_tests_properties(Rtl.SimdBenchDetectsABug PROPERTIES
  FIXTURES_REQUIRED SimdBench PASS_REGULAR_EXPRESSION "lane 1 is 00000004")
