// Executes the PM4 packets with which the KIQ and the HIQ manage other queues.
#pragma once

#include <wave64/models/amdgpu/blocks/command_rings.h>
#include <wave64/models/amdgpu/queues/run_list_scheduler.h>

namespace wave64::amdgpu {

struct scheduler_packets {
  block_context& context;
  std::span<memory_hub, 2> hubs;
  queue_slots& slots;
  command_rings& rings;
  run_list_scheduler& scheduler;

  /// As `privileged_port::execute_scheduler_packet`.
  bool execute(std::span<const u32> packet, queue_memory& memory);

private:
  void map_queue(std::span<const u32> packet, queue_memory& memory);
  ring_description load_sdma_descriptor(u64 address, u64 engine_index, queue_memory& memory) const;
  bool unmap_queues(std::span<const u32> packet);
};

}  // namespace wave64::amdgpu
