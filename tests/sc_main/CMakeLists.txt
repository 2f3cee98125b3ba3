wave64_test(program_test
  SOURCES bad_input_test.cpp code_selection_test.cpp fault_test.cpp help_test.cpp inspect_test.cpp numpy_test.cpp
          output_test.cpp partial_workgroup_test.cpp run_test.cpp standard_streams_test.cpp
  LIBRARIES wave64::loader wave64_program)
add_dependencies(program_test wave64_preload)
target_compile_definitions(program_test PRIVATE WAVE64_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WAVE64_DEVICE_LIBRARIES="${WAVE64_DEVICE_LIBRARIES}")
