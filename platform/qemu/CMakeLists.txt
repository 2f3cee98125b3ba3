wave64_library(qemu gpu_function.cpp mapped_memory.cpp serve_device.cpp)
target_link_libraries(wave64_qemu PUBLIC wave64::gpu wave64::loader wave64::transport)
