// The interface between the preloaded library and the simulator, which it loads at the first use of the GPU.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WAVE64_KFD_PATH "/dev/kfd"
#define WAVE64_RENDER_NODE_PREFIX "/dev/dri/renderD"
#define WAVE64_TOPOLOGY_PATH "/sys/devices/virtual/kfd/kfd/topology"
#define WAVE64_MODULE_STATE_PATH "/sys/module/amdgpu/initstate"
#define WAVE64_ROCM_RUNTIME "libhsa-runtime64.so.1"
/// AddressSanitizer's shared runtime exits unless it is loaded first. That check is unnecessary: malloc is not
/// interposed.
#define WAVE64_ASAN_OPTIONS "verify_asan_link_order=0"

/// Functions return a negative errno on failure.
struct wave64_simulator {
  /// Returns a descriptor for the device, its render node, or a topology file.
  int (*open)(const char* path, int flags);
  bool (*owns_descriptor)(int descriptor);
  int (*ioctl)(unsigned long request, void* argument);
  /// Returns the shared memory that backs a range of the device file, or null.
  void* (*find_shared_memory)(size_t offset, size_t bytes);
  /// Called from a SIGSEGV or SIGBUS handler. Returns only if the GPU did not cause the fault.
  void (*handle_host_fault)(const void* address);
  /// Calls `change`, which unmaps or protects that range of the program's memory, while the GPU cannot access it.
  void (*change_memory)(const void* address, size_t bytes, void (*change)(void*), void* context);
  /// The size of the guard region after an allocation. If it is 0, `on_allocate` and `on_free` need not be called.
  size_t (*get_guard_bytes)(size_t bytes);
  void (*on_allocate)(const void* address, size_t bytes);
  void (*on_free)(const void* address);
  /// Called before the process exits.
  void (*finish)(void);
  const char* card_name;
  unsigned family;  ///< AMDGPU_FAMILY_*
};

/// Starts a GPU for this process. On failure, prints an error and exits.
const struct wave64_simulator* wave64_start_simulator(void);

#ifdef __cplusplus
}
#endif
