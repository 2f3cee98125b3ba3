# The embed example, built here so that it is linted and sanitized.
add_executable(embed ${PROJECT_SOURCE_DIR}/sc_main/examples/embed/embed.cpp)
wave64_compile_options(embed)
target_link_libraries(embed PRIVATE wave64::gpu wave64::driver)
# Only so that it is linted.
add_library(documented_api OBJECT EXCLUDE_FROM_ALL
  c_driver/c_driver.c documented_api/disassemble.cpp documented_api/documented_api.cpp)
wave64_compile_options(documented_api)
target_link_libraries(documented_api PRIVATE wave64::machine)

add_test(NAME Package.EmbedChecksItsKernel COMMAND embed)

if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  add_test(NAME Package.WorksAfterItIsInstalledAndMoved
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
            -DCLANG=${WAVE64_CLANG} -DDEVICE_LIBRARIES=${WAVE64_DEVICE_LIBRARIES}
            "-DPREFIXES=${CMAKE_PREFIX_PATH}" -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_test.cmake)
endif()
add_test(NAME Layers.TheCheckRejectsUpwardIncludes
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.cmake)
