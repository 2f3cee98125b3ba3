wave64_test(guest_test SOURCES boot_images_test.cpp kernel_log_test.cpp launcher_test.cpp stream_forwarder_test.cpp
  LIBRARIES wave64::guest)

# `./dev test-linux` runs these. Each boots a guest, so CTest does not know them.
add_executable(guest_boot_test EXCLUDE_FROM_ALL boot_test.cpp)
wave64_compile_options(guest_boot_test)
target_link_libraries(guest_boot_test PRIVATE wave64_test_main wave64::guest)

# `./dev` links the kernels into the test cache of build/. Other build directories use that link.
set(kernels ${PROJECT_SOURCE_DIR}/build/tests/cache/kernels)
if(NOT EXISTS ${WAVE64_TEST_CACHE}/kernels AND NOT kernels STREQUAL "${WAVE64_TEST_CACHE}/kernels")
  file(MAKE_DIRECTORY ${WAVE64_TEST_CACHE})
  file(CREATE_LINK ${kernels} ${WAVE64_TEST_CACHE}/kernels SYMBOLIC)
endif()
