find_package(OpenCL REQUIRED)

add_library(wave64_workloads STATIC pocl_reference.cpp generators.cpp untuned_generators.cpp workloads.cpp)
wave64_compile_options(wave64_workloads)
target_compile_options(wave64_workloads PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(wave64_workloads PRIVATE CL_TARGET_OPENCL_VERSION=120
  WAVE64_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels" WAVE64_POCL_CACHE="${CMAKE_CURRENT_BINARY_DIR}/pocl")
target_link_libraries(wave64_workloads PUBLIC wave64::job PRIVATE OpenCL::OpenCL)

wave64_test(workloads_test SOURCES workloads_test.cpp LIBRARIES wave64_workloads wave64_program)
