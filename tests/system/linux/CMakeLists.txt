# For vm.h.
add_library(wave64_vm INTERFACE)
add_dependencies(wave64_vm wave64_no_images)
target_link_libraries(wave64_vm INTERFACE wave64_exec)

wave64_test(linux_test SOURCES vm_test.cpp LIBRARIES wave64_vm)
add_dependencies(linux_test features)

# `./dev test-linux` runs these. Each boots a guest, so CTest does not know them.
wave64_hip_program(processes processes.hip --offload-arch=gfx900 --offload-arch=gfx906 --offload-arch=gfx90a)
add_executable(linux_stack_test EXCLUDE_FROM_ALL stack_test.cpp)
wave64_compile_options(linux_stack_test)
target_link_libraries(linux_stack_test PRIVATE wave64_test_main wave64_vm)
target_compile_definitions(linux_stack_test PRIVATE
  WAVE64_BROKEN_RTL="${PROJECT_SOURCE_DIR}/tests/rtl_cosim/units/descending_l2.sv")
add_custom_target(linux_tests)
add_dependencies(linux_tests features guest_boot_test linux_stack_test processes)

wave64_bench(vm SOURCES ../../benchmarks/vm_bench.cpp LIBRARIES wave64_bench_main wave64_vm)
add_dependencies(vm_bench timed)
