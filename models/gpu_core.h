// The GPU behind both register maps: queues, compute units, MMU and the memory port.
#pragma once

#include <wave64/models/control/command_processor.h>
#include <wave64/models/dispatch/shader_core.h>
#include <wave64/models/gpu_config.h>
#include <wave64/models/memory/bus_width_bridge.h>

namespace wave64 {

struct gpu_core {
  gpu_core(const gpu_config& requested, unsigned queue_slot_count);

  const gpu_config config;
  observer_list observers;
  shader_core shaders;
  bus_width_bridge bridge;
  mmu translator{shaders.port};
  queue_services services;
  command_processor queues;
};

}  // namespace wave64
