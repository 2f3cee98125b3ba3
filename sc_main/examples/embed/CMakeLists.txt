cmake_minimum_required(VERSION 3.25)
project(embed CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(WAVE64_GIT_URL "" CACHE STRING "Build wave64 from this repository, in place of an installed package")
set(WAVE64_GIT_TAG main CACHE STRING "Its branch, tag or commit")
if(WAVE64_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(wave64 GIT_REPOSITORY ${WAVE64_GIT_URL} GIT_TAG ${WAVE64_GIT_TAG})
  FetchContent_MakeAvailable(wave64)
else()
  find_package(wave64 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE wave64::gpu wave64::driver)

# The program looks for embed.hsaco in its own directory.
set(WAVE64_CLANG clang-19 CACHE STRING "The clang that compiles kernels")
set(WAVE64_DEVICE_LIBRARIES /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode CACHE PATH "ROCm's device libraries")
add_custom_command(OUTPUT embed.hsaco
  COMMAND ${WAVE64_CLANG} -target amdgcn-amd-amdhsa -mcpu=gfx900 -O2 --rocm-device-lib-path=${WAVE64_DEVICE_LIBRARIES}
          ${CMAKE_CURRENT_SOURCE_DIR}/embed.cl -o embed.hsaco
  DEPENDS embed.cl VERBATIM)
target_sources(embed PRIVATE embed.hsaco)
