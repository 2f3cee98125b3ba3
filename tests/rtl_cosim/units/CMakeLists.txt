# A user's project, built against the installed package.
cmake_minimum_required(VERSION 3.25)
project(my_units LANGUAGES CXX)
find_package(wave64 REQUIRED)

wave64_add_rtl(my_units SOURCES descending_l2.sv OPTIONS --operations add)

add_executable(check_units check_units.cpp)
add_dependencies(check_units my_units)
target_compile_definitions(check_units PRIVATE MY_UNITS="${my_units_LIBRARY}")
target_link_libraries(check_units PRIVATE wave64::platform wave64::cosim)
