wave64_test(driver_test SOURCES code_object_test.cpp launch_test.cpp ordering_test.cpp
  LIBRARIES wave64::loader wave64::machine)

# The examples' kernels, compiled as docs/bring-up.md says. `embed` looks for its code object in its own directory.
set(examples ${PROJECT_SOURCE_DIR}/sc_main/examples)
function(compile_example_kernel source output)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WAVE64_CLANG} -target amdgcn-amd-amdhsa -mcpu=gfx900 -O2 --rocm-device-lib-path=${WAVE64_DEVICE_LIBRARIES}
            ${source} -o ${output}
    DEPENDS ${source} VERBATIM)
endfunction()
set(kernels ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
compile_example_kernel(${examples}/embed/embed.cl ${kernels}/embed.hsaco)
compile_example_kernel(${examples}/launch/kernel.cl ${kernels}/launch.hsaco)
add_custom_target(example_kernels ALL DEPENDS ${kernels}/embed.hsaco ${kernels}/launch.hsaco)

add_executable(launch_example ${examples}/launch/launch.cpp)
wave64_compile_options(launch_example)
target_link_libraries(launch_example PRIVATE wave64::machine)
add_dependencies(launch_example example_kernels)
add_test(NAME Driver.LaunchExampleChecksItsKernel COMMAND launch_example ${kernels}/launch.hsaco)
