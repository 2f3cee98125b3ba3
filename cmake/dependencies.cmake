find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf libdw)
pkg_check_modules(wave64_compression REQUIRED IMPORTED_TARGET libzstd zlib)
include(${CMAKE_CURRENT_LIST_DIR}/systemc.cmake)

if(WAVE64_PROGRAMS)
  find_package(CLI11 REQUIRED)
  pkg_check_modules(unicorn IMPORTED_TARGET unicorn)  # Without it there is no wave64-soc
endif()
