// Lays out a launch's kernarg segment, hidden arguments included, and sizes its LDS and scratch.
#pragma once

#include <wave64/platform/driver/launch.h>

/// An unused axis has size 1.
static inline uint32_t get_axis_size(const struct wave64_launch_config* config, const uint32_t* sizes, unsigned axis) {
  return axis < config->dimensions ? sizes[axis] : 1;
}

/// The geometry is valid. `kernarg` is null, or has the `layout->kernarg_bytes` that an earlier call computed.
enum wave64_result wave64_pack_arguments(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                         uint64_t queue_address, char* kernarg, struct wave64_launch_layout* layout);
