// The model has no images. `exec` and `vm` set HSA_DISABLE_IMAGE, and this file corrects the queries that ignore it.
#include <stdint.h>
#include <string.h>

#include <wave64/platform/kfd/preload/preload.h>

// From hsa.h and hsa_ext_image.h.
enum {
  extension_images = 1,
  agent_info_extensions = 20,
  agent_info_first_image_limit = 0x3000,
  agent_info_last_image_limit = 0x300b,
};

static bool is_in_hip_runtime(const void* address) {
  Dl_info library;
  return dladdr(address, &library) && strstr(library.dli_fname, HIP_LIBRARY);
}

/// Each image limit is 0, as on gfx942. As on that card, HIP still needs the extension bit: without it, HIP's pitch
/// alignment is 0 and hipMallocPitch fails.
INTERPOSED int hsa_agent_get_info(uint64_t agent, int attribute, void* value) {
  if (value && attribute >= agent_info_first_image_limit && attribute <= agent_info_last_image_limit) {
    static const uint8_t dimension_counts[] = {1, 1, 1, 2, 2, 2, 2, 3, 1, 1, 1, 1};
    memset(value, 0, dimension_counts[attribute - agent_info_first_image_limit] * sizeof(uint32_t));
    return 0;
  }
  const int status = IN_RUNTIME(hsa_agent_get_info)(agent, attribute, value);
  if (status == 0 && attribute == agent_info_extensions && is_in_hip_runtime(__builtin_return_address(0))) {
    *(uint8_t*)value |= 1 << extension_images;
  }
  return status;
}

/// ROCr ignores HSA_DISABLE_IMAGE in the four queries below.
static int deny_images(int status, uint16_t extension, bool* result) {
  if (status == 0 && extension == extension_images) *result = false;
  return status;
}

INTERPOSED int hsa_system_extension_supported(uint16_t extension, uint16_t major, uint16_t minor, bool* result) {
  return deny_images(IN_RUNTIME(hsa_system_extension_supported)(extension, major, minor, result), extension, result);
}

INTERPOSED int hsa_system_major_extension_supported(uint16_t extension, uint16_t major, uint16_t* minor, bool* result) {
  return deny_images(IN_RUNTIME(hsa_system_major_extension_supported)(extension, major, minor, result), extension,
                     result);
}

INTERPOSED int hsa_agent_extension_supported(uint16_t extension, uint64_t agent, uint16_t major, uint16_t minor,
                                             bool* result) {
  return deny_images(IN_RUNTIME(hsa_agent_extension_supported)(extension, agent, major, minor, result), extension,
                     result);
}

INTERPOSED int hsa_agent_major_extension_supported(uint16_t extension, uint64_t agent, uint16_t major, uint16_t* minor,
                                                   bool* result) {
  return deny_images(IN_RUNTIME(hsa_agent_major_extension_supported)(extension, agent, major, minor, result), extension,
                     result);
}

// HIP 5 rejects pitched allocations on a GPU without images, although they are plain memory.

// From hip_runtime_api.h and driver_types.h.
enum { hip_invalid_value = 1, hip_out_of_memory = 2, hip_pitch_alignment = 256 };
struct hip_extent {
  size_t width, height, depth;
};
struct hip_pitched_pointer {
  void* address;
  size_t pitch, width, height;
};
int hipMalloc(void** address, size_t bytes);

static int allocate_pitched(void** address, size_t* pitch, struct hip_extent extent) {
  if (extent.width > SIZE_MAX - hip_pitch_alignment) return hip_invalid_value;
  *pitch = extent.width + -extent.width % hip_pitch_alignment;
  size_t bytes = 0;
  if (__builtin_mul_overflow(*pitch, extent.height, &bytes) || __builtin_mul_overflow(bytes, extent.depth, &bytes)) {
    return hip_out_of_memory;
  }
  return IN_HIP(hipMalloc)(address, bytes);
}

INTERPOSED int hipMallocPitch(void** address, size_t* pitch, size_t width, size_t height) {
  const int status = IN_HIP(hipMallocPitch)(address, pitch, width, height);
  if (status != hip_invalid_value || !address || !pitch) return status;
  return allocate_pitched(address, pitch, (struct hip_extent){width, height, 1});
}

INTERPOSED int hipMalloc3D(struct hip_pitched_pointer* result, struct hip_extent extent) {
  const int status = IN_HIP(hipMalloc3D)(result, extent);
  if (status != hip_invalid_value || !result) return status;
  *result = (struct hip_pitched_pointer){.width = extent.width, .height = extent.height};
  return allocate_pitched(&result->address, &result->pitch, extent);
}
