wave64_test(soc_test SOURCES soc_test.cpp LIBRARIES wave64::os)
target_compile_definitions(soc_test PRIVATE WAVE64_BUILD_DIR="${PROJECT_BINARY_DIR}" WAVE64_CLANG="${WAVE64_CLANG}")
add_dependencies(soc_test wave64-soc wave64_firmware)
add_dependencies(lint lint_firmware)
