# How every wave64 target is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_SANITIZE "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")
set(CMAKE_CXX_FLAGS_SANITIZE "${CMAKE_C_FLAGS_SANITIZE}")
# ThreadSanitizer cannot follow the fences that face a ROCm program's threads, so it runs no such program.
set(CMAKE_C_FLAGS_RACES "-Og -g1 -fsanitize=thread -Wno-tsan")
set(CMAKE_CXX_FLAGS_RACES "${CMAKE_C_FLAGS_RACES}")
set(CMAKE_C_FLAGS_FUZZ "-O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all")
set(CMAKE_CXX_FLAGS_FUZZ "${CMAKE_C_FLAGS_FUZZ}")

# A rebuild after a change of branch then takes seconds.
find_program(WAVE64_CCACHE ccache)
if(WAVE64_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${WAVE64_CCACHE})
endif()

# Where `wave64 exec` finds its libraries, in the build directory and once installed.
set(WAVE64_EXEC_DIR lib/wave64)

# Sources include each other as users do, by <wave64/directory/file.h>.
set(WAVE64_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${WAVE64_INCLUDE_DIR}/wave64)
foreach(directory tlm models platform rtl_cosim sc_main tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${directory} ${WAVE64_INCLUDE_DIR}/wave64/${directory} SYMBOLIC)
endforeach()

function(wave64_compile_options target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${WAVE64_INCLUDE_DIR}>)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion $<$<BOOL:${WAVE64_WERROR}>:-Werror> -ffp-contract=off -fno-semantic-interposition)
endfunction()

# wave64_library(NAME SOURCE...) makes the static library wave64::NAME.
function(wave64_library name)
  add_library(wave64_${name} STATIC ${ARGN})
  add_library(wave64::${name} ALIAS wave64_${name})
  set_target_properties(wave64_${name} PROPERTIES EXPORT_NAME ${name})
  wave64_compile_options(wave64_${name})
  # Otherwise the speed of a step depends on where the linker happens to put it.
  target_compile_options(wave64_${name} PRIVATE -falign-functions=64)
endfunction()

# wave64_interface_library(NAME DEPENDENCY...) makes wave64::NAME, which has no sources.
function(wave64_interface_library name)
  add_library(wave64_${name} INTERFACE)
  add_library(wave64::${name} ALIAS wave64_${name})
  target_link_libraries(wave64_${name} INTERFACE ${ARGN})
endfunction()

# Marks sources whose lane loops are compiled once for each vector path. They include themselves, so they stay out
# of unity builds.
function(wave64_vector_sources)
  # With -frounding-math GCC does not vectorise fma and sqrt. It is not needed: a loop never changes the rounding
  # mode and has no inexact constant expression, and the tests compare every mode with MPFR.
  set(options -fno-trapping-math -fno-math-errno)
  # Instrumented lane loops take minutes to optimise.
  list(APPEND options $<$<CONFIG:Fuzz>:-O0>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Inline checks in these large functions take longer to compile than calls do to run.
    list(APPEND options $<$<CONFIG:Sanitize>:--param=asan-instrumentation-with-call-threshold=0>
      $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)
    # At no cost, straight-line scalar code would be vectorised too.
    list(APPEND options -fno-tree-slp-vectorize)
    # A loop that became a memset or memcpy would pass its lanes through memory.
    list(APPEND options -fno-tree-loop-distribute-patterns)
    # The last four passes turn selections into branches, which the vectoriser cannot turn back.
    list(APPEND options
      -fvect-cost-model=unlimited -fpeel-loops -fno-tree-pre -fno-thread-jumps -fno-tree-sink -fno-code-hoisting)
  else()
    # Lane loops join conditions with & and | to have no branch, have pragmas for GCC, and leave one path's shapes unused.
    list(APPEND options -Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses -Wno-unknown-pragmas
      -Wno-unused-const-variable -Wno-missing-braces)
  endif()
  set_source_files_properties(${ARGN} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "HWY_COMPILE_ALL_ATTAINABLE;HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
    COMPILE_OPTIONS "${options}")
endfunction()
