# libwave64.so: the one library that is installed. The project's own programs link the static libraries.
set(WAVE64_COMPONENTS
  amdgpu compute_unit control cosim debug dispatch driver execution gpu isa lanes machine memory os timing tlm)

add_library(wave64_library SHARED)
foreach(component IN LISTS WAVE64_COMPONENTS)
  target_sources(wave64_library PRIVATE $<TARGET_OBJECTS:wave64_${component}>)
  add_dependencies(wave64_library wave64_${component})
endforeach()
set_target_properties(wave64_library PROPERTIES
  EXPORT_NAME library OUTPUT_NAME wave64 LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_compile_features(wave64_library INTERFACE cxx_std_17)
target_link_options(wave64_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_libraries(wave64_library PRIVATE fmt::fmt hwy::hwy ${CMAKE_DL_LIBS} -pthread INTERFACE SystemC::systemc)
# A static SystemC must exist once, in the user's program.
get_target_property(systemc_type SystemC::systemc TYPE)
if(NOT systemc_type STREQUAL STATIC_LIBRARY)
  target_link_libraries(wave64_library PRIVATE SystemC::systemc)
endif()

# For the decoder and the disassembler, whose users need not know of SystemC.
add_library(wave64_unused_sc_main STATIC ${PROJECT_SOURCE_DIR}/sc_main/unused_sc_main.cpp)
wave64_compile_options(wave64_unused_sc_main)
set_target_properties(wave64_unused_sc_main PROPERTIES EXPORT_NAME unused_sc_main)
target_link_options(wave64_unused_sc_main INTERFACE LINKER:--undefined=sc_main)
