wave64_test(kernels_test
  SOURCES
    atomicrmw_kernels.cpp atomicrmw_test.cpp gpu_run.cpp host_run.cpp
    random_expressions.cpp random_kernel.cpp random_kernel_test.cpp
  LIBRARIES wave64_program ${CMAKE_DL_LIBS})
target_compile_definitions(kernels_test PRIVATE WAVE64_RANDOM_PRELUDE="${CMAKE_CURRENT_SOURCE_DIR}/random_prelude.cl")
# Kernels that are compiled for the host get their ids and barrier from the test.
target_link_options(kernels_test PRIVATE LINKER:--export-dynamic-symbol=host_*)
