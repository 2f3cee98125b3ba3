# A user's project, built against the installed package.
cmake_minimum_required(VERSION 3.25)
project(documented_api CXX)
find_package(wave64 REQUIRED)
set(CMAKE_CXX_STANDARD 17)

# An installed header that needs C++20, or includes one which is not installed, fails to compile here.
get_target_property(include_directory wave64::library INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE includes RELATIVE ${include_directory} ${include_directory}/wave64/*.h)
list(TRANSFORM includes REPLACE "(.+)" "#include <\\1>\n")
file(WRITE ${PROJECT_BINARY_DIR}/all_headers.cpp ${includes} "static_assert(__cplusplus == 201703L);\n")
add_library(all_headers OBJECT ${PROJECT_BINARY_DIR}/all_headers.cpp)
set(targets wave64::gpu wave64::driver wave64::platform wave64::debug wave64::tlm wave64::cosim)
target_link_libraries(all_headers PRIVATE ${targets})
# The compiler is lenient in system headers.
set_target_properties(all_headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
target_compile_options(all_headers PRIVATE -Wall -Wextra -Wpedantic -Werror)

add_executable(documented_api documented_api.cpp)
set_target_properties(documented_api PROPERTIES CXX_STANDARD 20)
target_link_libraries(documented_api PRIVATE ${targets})

add_executable(disassemble disassemble.cpp)
target_link_libraries(disassemble PRIVATE wave64::isa)
