# wave64_add_rtl(NAME [SOURCES file...] [PARAMETERS NAME=VALUE...] [OPTIONS argument...] [WAVES])
#
# Defines the target NAME, which builds the atomic units with SOURCES in place of wave64's modules of the same names.
# OPTIONS go to `wave64 verilate`.
# It sets NAME_LIBRARY to the result, for `--rtl` or `cosim::rtl_run`. The target always runs, and wave64's cache
# decides what to rebuild, since only Verilator knows which files the sources include.
function(wave64_add_rtl name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WAVES" "" "SOURCES;PARAMETERS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wave64_add_rtl: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(options ${arg_PARAMETERS})
  list(TRANSFORM options PREPEND --parameter=)
  list(APPEND options ${arg_OPTIONS})
  if(arg_WAVES)
    list(APPEND options --waves)
  endif()
  set(library ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
  add_custom_target(${name} ALL
    COMMAND wave64::wave64 verilate --output ${library} ${options} -- ${arg_SOURCES}
    BYPRODUCTS ${library} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  set(${name}_LIBRARY ${library} PARENT_SCOPE)
endfunction()
