foreach(directory config isa timing execution memory compute_unit dispatch debug control amdgpu)
  add_subdirectory(${directory})
endforeach()

wave64_library(gpu gpu.cpp gpu_config.cpp gpu_module.cpp pci_gpu.cpp pci_trace.cpp)
target_link_libraries(wave64_gpu PUBLIC wave64::amdgpu PRIVATE fmt::fmt)
