# cmake -DROOT=DIRECTORY -P check_layers.cmake fails if a source under ROOT includes a header of a higher layer, or of
# another layer on its own level. docs/contributing.md explains the layers.
cmake_minimum_required(VERSION 3.25)

# From the lowest level to the highest. Layers on one level are separated by spaces.
set(levels
  "tlm"
  "models/config platform/os"
  "models/isa"
  "models/timing"
  "models/execution models/memory"
  "models/compute_unit"
  "models/dispatch models/debug"
  "models/control"
  "models/amdgpu"
  "models"
  "platform rtl_cosim"
  "sc_main")
set(layers_without_systemc models/config models/isa models/execution platform/os)

# Sets OUTPUT_layer and OUTPUT_level. The longest matching directory decides.
function(find_layer path output)
  # These public headers keep their include paths outside the directories of their layers.
  string(REGEX REPLACE "^models/cu/" "models/compute_unit/" path ${path})
  string(REGEX REPLACE "^models/timing_config" "models/timing/timing_config" path ${path})
  set(level 0)
  set(match "")
  foreach(layers IN LISTS levels)
    separate_arguments(layers)
    foreach(layer IN LISTS layers)
      if(path MATCHES "^${layer}/" AND (match STREQUAL "" OR layer MATCHES "^${match}/"))
        set(match ${layer})
        set(${output}_level ${level} PARENT_SCOPE)
      endif()
    endforeach()
    math(EXPR level "${level} + 1")
  endforeach()
  if(match STREQUAL "")
    message(FATAL_ERROR "${path} belongs to no layer")
  endif()
  set(${output}_layer ${match} PARENT_SCOPE)
endfunction()

set(patterns "")
foreach(directory tlm models platform rtl_cosim sc_main)
  foreach(extension h c cpp)
    list(APPEND patterns ${ROOT}/${directory}/*.${extension})
  endforeach()
endforeach()
file(GLOB_RECURSE sources RELATIVE ${ROOT} ${patterns})

foreach(source IN LISTS sources)
  find_layer(${source} source)
  file(STRINGS ${ROOT}/${source} includes REGEX "^ *# *include")
  foreach(include IN LISTS includes)
    if(include MATCHES "[<\"]wave64/([^>\"]+)")
      set(header ${CMAKE_MATCH_1})
      find_layer(${header} header)
      if(NOT header_layer STREQUAL source_layer AND header_level GREATER_EQUAL source_level)
        message(SEND_ERROR "${source} includes ${header}, but ${header_layer} is not below ${source_layer}")
      endif()
    elseif(include MATCHES "\"\\.\\./")
      message(SEND_ERROR "${source} has a relative include; expected <wave64/...>")
    elseif(include MATCHES "<(systemc|tlm)" AND source_layer IN_LIST layers_without_systemc)
      message(SEND_ERROR "${source} includes SystemC, which ${source_layer} must not use")
    endif()
  endforeach()
endforeach()
