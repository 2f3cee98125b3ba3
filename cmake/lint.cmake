# The target `lint` checks the layers, and runs clang-tidy on every translation unit of our own. Other linters add
# themselves to it with add_dependencies. Generated code is in the build directory, and only its unity files are ours.
# Version 22 skips system headers, which halves its run time.
set(WAVE64_CLANG_TIDY clang-tidy-22 CACHE STRING "The clang-tidy that `lint` runs")
add_custom_target(lint
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake
  # Clang rejects GCC's precompiled headers and its options for the vectoriser.
  COMMAND ${CMAKE_COMMAND} -E copy_if_different compile_commands.json lint_commands/compile_commands.json
  COMMAND sed -i -E -e "s/ -(fvect-cost-model|fno-tree|fno-thread-jumps|fno-code-hoisting|fsched|mno-stv)[^ ]*//g"
          -e "s/ -include [^ ]*cmake_pch.hxx//" lint_commands/compile_commands.json
  COMMAND run-${WAVE64_CLANG_TIDY} -p lint_commands -quiet -extra-arg=-Wno-unknown-warning-option
          -extra-arg=-Wno-ignored-optimization-argument -extra-arg=-w
          "/Unity/|^${PROJECT_SOURCE_DIR}/(tlm|models|platform|rtl_cosim|sc_main|tests)/"
  USES_TERMINAL VERBATIM)
