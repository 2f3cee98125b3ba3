# Types that models/isa shares with the lane protocol. No SystemC dependency.
wave64_library(lanes adapter/lane_overlap.cpp vector_path.cpp)
target_link_libraries(wave64_lanes PRIVATE hwy::hwy)
target_compile_features(wave64_lanes INTERFACE cxx_std_17)

wave64_library(tlm
  adapter/bus_lock_table.cpp hsail_initiator.cpp adapter/lane_adapter.cpp adapter/lane_adapter_atomics.cpp adapter/lane_adapter_bytes.cpp
  adapter/lane_adapter_scattered.cpp adapter/lane_adapter_tlb.cpp lane_checker.cpp host_simd/lane_moves.cpp)
wave64_vector_sources(host_simd/lane_moves.cpp)
# This file is vectorized by hand, and auto-vectorization slows down its scalar code.
set_property(SOURCE host_simd/lane_moves.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-tree-vectorize
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>>:-mno-stv>)
target_link_libraries(wave64_tlm PUBLIC wave64::lanes SystemC::systemc PRIVATE hwy::hwy)
