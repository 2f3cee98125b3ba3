# A user's project without a C++ compiler.
cmake_minimum_required(VERSION 3.25)
project(c_driver C)
find_package(wave64 REQUIRED)
add_executable(c_driver c_driver.c)
target_link_libraries(c_driver PRIVATE wave64::driver)
