// The driver sees only the large blocks from which ROCm suballocates. --check needs each allocation's size.
#include <stdint.h>

#include <wave64/platform/kfd/preload/preload.h>

INTERPOSED int hsa_amd_memory_pool_allocate(uint64_t pool, size_t bytes, uint32_t flags, void** address) {
  const struct wave64_simulator* const simulator = get_running_simulator();
  const size_t guard_bytes = simulator && bytes != 0 && bytes < SIZE_MAX / 2 ? simulator->get_guard_bytes(bytes) : 0;
  const int status = IN_RUNTIME(hsa_amd_memory_pool_allocate)(pool, bytes + guard_bytes, flags, address);
  if (status == 0 && guard_bytes != 0) simulator->on_allocate(*address, bytes);
  return status;
}

static void notify_freed(void* address) {
  const struct wave64_simulator* const simulator = get_running_simulator();
  if (simulator && simulator->get_guard_bytes(1) != 0) simulator->on_free(address);
}

INTERPOSED int hsa_amd_memory_pool_free(void* address) {
  notify_freed(address);
  return IN_RUNTIME(hsa_amd_memory_pool_free)(address);
}

INTERPOSED int hsa_memory_free(void* address) {
  notify_freed(address);
  return IN_RUNTIME(hsa_memory_free)(address);
}
