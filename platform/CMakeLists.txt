add_subdirectory(driver)
add_subdirectory(os)
add_subdirectory(job)
add_subdirectory(loader)
add_subdirectory(qemu/guest)
add_subdirectory(qemu/transport)
add_subdirectory(qemu)
if(WAVE64_PROGRAMS)
  add_subdirectory(kfd)
endif()
if(TARGET PkgConfig::unicorn)
  add_subdirectory(soc)
endif()

wave64_library(machine bus.cpp bus_phases.cpp host_queue.cpp machine.cpp protocol_checker.cpp ram.cpp
  range_allocator.cpp resident_waves.cpp)
target_link_libraries(wave64_machine PUBLIC wave64::gpu wave64::driver PRIVATE fmt::fmt)

wave64_interface_library(platform wave64::job)
