wave64_library(memory
  atomic_unit.cpp l2.cpp mmu.cpp cache/coalescer.cpp cache/l1_cache.cpp cache/l2_cache.cpp cache/line_atomics.cpp
  cache/memory_port.cpp cache/timed_dma.cpp)
target_link_libraries(wave64_memory PUBLIC wave64::timing PRIVATE fmt::fmt)
