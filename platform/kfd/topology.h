// The KFD topology in sysfs: node 0 is the host's CPU, and node 1 is the GPU.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include <wave64/models/gpu_config.h>

namespace wave64::kfd {

inline constexpr u32 gpu_id = 0x6464;

inline constexpr u32 dma_engine_count = 2;
inline constexpr u32 queues_per_dma_engine = 2;

/// AQL and DMA queues share the GPU's hardware queues. Returns the number that remain after all DMA queues.
inline u32 get_compute_queue_count(const gpu_config& config) {
  return config.queues - std::min(config.queues - 1, dma_engine_count * queues_per_dma_engine);
}

struct topology {
  explicit topology(const gpu_config& config);

  std::string card_name;
  unsigned family;  ///< AMDGPU_FAMILY_*
  std::string render_node;
  std::map<std::string, std::string, std::less<>> files;  ///< Contents by path
};

}  // namespace wave64::kfd
