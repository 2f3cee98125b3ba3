// Packet-level memory fences. Host threads need them even if the caches are not modelled.
#pragma once

#include <atomic>

#include <wave64/models/control/aql.h>
#include <wave64/models/control/packets/packet_queue.h>

namespace wave64 {

inline void fence_caches(queue_services& services, memory_order order, u32 scope) {
  if (scope == WAVE64_FENCE_NONE) return;
  services.dispatcher.fence(order, scope == WAVE64_FENCE_SYSTEM ? memory_scope::system : memory_scope::agent,
                            services.clock.get_delay());
}

/// Later reads observe the writes that were released to `scope`.
inline void acquire_fence(queue_services& services, u32 scope) {
  if (scope == WAVE64_FENCE_SYSTEM) std::atomic_thread_fence(std::memory_order_acquire);
  fence_caches(services, memory_order::acquire, scope);
}

/// Earlier writes become visible in `scope`.
inline void release_fence(queue_services& services, u32 scope) {
  fence_caches(services, memory_order::release, scope);
  if (scope == WAVE64_FENCE_SYSTEM) std::atomic_thread_fence(std::memory_order_release);
}

}  // namespace wave64
