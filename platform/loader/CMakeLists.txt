wave64_library(loader code_finder.cpp code_object.cpp loaded_code.cpp compiler.cpp decompression.cpp elf_file.cpp kernel_arguments.cpp
  listing.cpp metadata.cpp offload_bundle.cpp line_table.cpp loaded_image.cpp target_id.cpp)
target_link_libraries(wave64_loader PUBLIC wave64::driver wave64::os wave64::tlm
  PRIVATE wave64::gpu wave64::isa PkgConfig::libelf PkgConfig::wave64_compression)

set(WAVE64_CLANG clang-19 CACHE STRING "The clang that compiles kernels")
set(WAVE64_DEVICE_LIBRARIES /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode CACHE PATH "ROCm's device libraries")
target_compile_definitions(wave64_loader PRIVATE
  WAVE64_CLANG="${WAVE64_CLANG}" WAVE64_DEVICE_LIBRARIES="${WAVE64_DEVICE_LIBRARIES}")
