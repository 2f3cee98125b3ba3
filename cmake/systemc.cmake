# Provides SystemC::systemc, unless the enclosing project has. SystemC 3.0 has only a CMake config, and Debian's
# 2.3.4 only a pkg-config file.
if(NOT TARGET SystemC::systemc AND NOT WAVE64_SYSTEMC_FROM_PKG_CONFIG)
  find_package(SystemCLanguage CONFIG QUIET)
endif()
if(NOT TARGET SystemC::systemc)
  set(WAVE64_SYSTEMC_FROM_PKG_CONFIG ON)
  pkg_check_modules(systemc REQUIRED IMPORTED_TARGET systemc)
  add_library(SystemC::systemc INTERFACE IMPORTED)
  target_link_libraries(SystemC::systemc INTERFACE PkgConfig::systemc)
  # The library was built as C++17, and refuses to link with code that claims another standard.
  target_compile_definitions(SystemC::systemc INTERFACE SC_CPLUSPLUS=201703L)
endif()
