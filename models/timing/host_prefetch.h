// The in-flight state of a full GPU far exceeds the host's caches, so most data that an event accesses is cold.
// Prefetching it at the start of the event overlaps the misses.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

inline void host_prefetch(const void* start, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += 64)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  asm volatile("");  // Prevents GCC from treating the function as pure and removing its calls
}

/// Prefetches the data dwords that `request` uses.
inline void host_prefetch_data(const lane_request& request) {
  host_prefetch(request.command == lane_command::load ? &request.read_data : &request.write_data,
                request.dwords() * sizeof(lane_dwords));
}

}  // namespace wave64
