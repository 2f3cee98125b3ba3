// The subset of libdrm that ROCm uses. Calls for a physical card pass through.
#include <amdgpu.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <xf86drm.h>

#include <wave64/platform/kfd/preload/preload.h>

/// libdrm may have been loaded with RTLD_LOCAL, which RTLD_NEXT does not search.
#define IN_LIBDRM(function) ((__typeof__(function)*)dlsym(dlopen("libdrm_amdgpu.so.1", RTLD_LAZY), #function))

static char emulated_device_sentinel;
#define EMULATED_DEVICE ((amdgpu_device_handle) & emulated_device_sentinel)

static const struct wave64_simulator* get_simulator_for_device(amdgpu_device_handle device) {
  return device == EMULATED_DEVICE ? start_simulator() : NULL;
}

INTERPOSED int drmOpenRender(int minor) {
  char path[sizeof WAVE64_RENDER_NODE_PREFIX + 16];
  snprintf(path, sizeof path, WAVE64_RENDER_NODE_PREFIX "%d", minor);
  const int descriptor = open(path, O_RDWR | O_CLOEXEC);
  return descriptor < 0 ? -errno : descriptor;
}

INTERPOSED int amdgpu_device_initialize(int descriptor, uint32_t* major, uint32_t* minor,
                                        amdgpu_device_handle* device) {
  const struct wave64_simulator* const simulator = get_running_simulator();
  if (!simulator || !simulator->owns_descriptor(descriptor))
    return IN_LIBDRM(amdgpu_device_initialize)(descriptor, major, minor, device);
  *major = 3;
  *minor = 49;
  *device = EMULATED_DEVICE;
  return 0;
}

INTERPOSED int amdgpu_device_deinitialize(amdgpu_device_handle device) {
  return device == EMULATED_DEVICE ? 0 : IN_LIBDRM(amdgpu_device_deinitialize)(device);
}

INTERPOSED int amdgpu_device_get_fd(amdgpu_device_handle device) {
  const struct wave64_simulator* const simulator = get_simulator_for_device(device);
  return simulator ? simulator->open(WAVE64_KFD_PATH, O_RDWR | O_CLOEXEC) : IN_LIBDRM(amdgpu_device_get_fd)(device);
}

INTERPOSED const char* amdgpu_get_marketing_name(amdgpu_device_handle device) {
  const struct wave64_simulator* const simulator = get_simulator_for_device(device);
  return simulator ? simulator->card_name : IN_LIBDRM(amdgpu_get_marketing_name)(device);
}

INTERPOSED int amdgpu_query_gpu_info(amdgpu_device_handle device, struct amdgpu_gpu_info* info) {
  const struct wave64_simulator* const simulator = get_simulator_for_device(device);
  if (!simulator) return IN_LIBDRM(amdgpu_query_gpu_info)(device, info);
  // In kHz. HIP reports it as the rate of wall_clock64(), which is s_memrealtime.
  *info = (struct amdgpu_gpu_info){.family_id = simulator->family, .gpu_counter_freq = 100000};
  return 0;
}
