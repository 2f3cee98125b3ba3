cmake_minimum_required(VERSION 3.25)
project(wave64 VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "A SystemC/TLM-2.0 model of an AMD GCN/CDNA GPU")

option(WAVE64_PROGRAMS "Build the programs and the package, not just libraries" ${PROJECT_IS_TOP_LEVEL})
option(WAVE64_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WAVE64_WERROR "Treat warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
if(WAVE64_TESTS)
  include(cmake/lint.cmake)
endif()

# A project that includes this one builds only the libraries that it links.
if(NOT WAVE64_PROGRAMS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(tlm)
add_subdirectory(models)
add_subdirectory(platform)
add_subdirectory(rtl_cosim)

if(WAVE64_PROGRAMS)
  add_subdirectory(sc_main)
  include(cmake/install.cmake)
endif()

if(WAVE64_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_subdirectory(tests/fuzz)
endif()
