pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

wave64_test(isa_values_test
  SOURCES
    float_formats.cpp fixture.cpp samples.cpp test_state.cpp suite.cpp
    conversion_reference.cpp float_reference.cpp function_reference.cpp integer_reference.cpp
    vector_assembly.cpp vector_check.cpp vector_form.cpp vector_support.cpp vector_test.cpp
    control_examples.cpp scalar_test.cpp
    atomic_alu_test.cpp buffer_formats.cpp buffer_test.cpp flat_test.cpp lds_test.cpp memory_reference.cpp
    scalar_memory_test.cpp
    matrix_reference.cpp matrix_test.cpp mistakes_test.cpp optimiser_test.cpp
    capture_test.cpp midpoint_cases.cpp sequence_test.cpp
  LIBRARIES wave64::compute_unit wave64::os PkgConfig::mpfr)
# The sweep over every pair of f64 exponents runs these for 4.4 million divisions.
set_source_files_properties(midpoint_cases.cpp float_formats.cpp test_state.cpp
  PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
