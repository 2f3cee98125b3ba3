# `cmake --install` gives a relocatable package for find_package(wave64) and pkg-config, and CPack a Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

include(${CMAKE_CURRENT_LIST_DIR}/shared_library.cmake)
install(TARGETS wave64_library wave64_driver wave64_dpi wave64_unused_sc_main
  EXPORT wave64 INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
include(${CMAKE_CURRENT_LIST_DIR}/public_headers.cmake)
foreach(header IN LISTS WAVE64_PUBLIC_HEADERS)
  cmake_path(GET header PARENT_PATH directory)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wave64/${directory})
endforeach()
foreach(program wave64 wave64-soc)
  if(TARGET ${program})
    install(TARGETS ${program} EXPORT wave64)
  endif()
endforeach()

# Firmware compiles the driver for its own CPU.
install(DIRECTORY platform/driver sc_main/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/wave64
  PATTERN driver/CMakeLists.txt EXCLUDE PATTERN firmware/CMakeLists.txt EXCLUDE)
install(DIRECTORY rtl_cosim/rtl rtl_cosim/dpi DESTINATION ${CMAKE_INSTALL_DATADIR}/wave64 PATTERN *.cpp EXCLUDE
  PATTERN stepped_wave.h EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/wave64)
configure_package_config_file(cmake/wave64-config.cmake.in package/wave64-config.cmake
  INSTALL_DESTINATION ${package_directory})
write_basic_package_version_file(package/wave64-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT wave64 NAMESPACE wave64:: FILE wave64-targets.cmake DESTINATION ${package_directory})
install(FILES cmake/systemc.cmake rtl_cosim/wave64_add_rtl.cmake ${PROJECT_BINARY_DIR}/package/wave64-config.cmake
  ${PROJECT_BINARY_DIR}/package/wave64-config-version.cmake DESTINATION ${package_directory})

if(WAVE64_SYSTEMC_FROM_PKG_CONFIG)
  set(pkg_config_requires systemc)
  get_target_property(pkg_config_definitions SystemC::systemc INTERFACE_COMPILE_DEFINITIONS)
  list(TRANSFORM pkg_config_definitions PREPEND -D)
endif()
file(RELATIVE_PATH pkg_config_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pkg_config_to_prefix ${pkg_config_to_prefix})
configure_file(cmake/wave64.pc.in package/wave64.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/wave64.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wave64 project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsystemc-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, lld-19, rocm-device-libs")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "verilator, g++, qemu-system-x86, xz-utils, zstd")
set(CPACK_STRIP_FILES ON)
include(CPack)
