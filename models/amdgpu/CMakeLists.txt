wave64_library(amdgpu
  config_space.cpp device.cpp memory_router.cpp register_names.cpp vram_bar_target.cpp
  blocks/command_rings.cpp blocks/interrupt_ring.cpp
  blocks/memory_hub.cpp blocks/sdma_ring_registers.cpp blocks/system_registers.cpp firmware/firmware_files.cpp
  firmware/video_bios.cpp queues/queue_descriptor.cpp queues/queue_slots.cpp queues/run_list_scheduler.cpp
  queues/saved_contexts.cpp queues/scheduler_packets.cpp)
target_link_libraries(wave64_amdgpu PUBLIC wave64::control PRIVATE fmt::fmt)
