#include <wave64/platform/resident_waves.h>

namespace wave64 {

std::vector<wave_location> halt_and_list_waves(machine& host) {
  wave64_device* const device = &host.device();
  std::vector<u32> busy_queues;
  for (u32 queue = 0; queue < host.gpu.config().queues; ++queue) {
    const u32 state = host.gpu.queue_state(queue);
    if (state == WAVE64_QUEUE_DISABLED || state == WAVE64_QUEUE_IDLE) continue;
    if (state != WAVE64_QUEUE_STOPPED) wave64_queue_halt(device, queue);
    busy_queues.push_back(queue);
  }
  std::vector<wave_location> waves;
  for (const u32 queue : busy_queues) {
    while (host.gpu.queue_state(queue) != WAVE64_QUEUE_STOPPED &&
           host.run(sc_core::sc_time(1, sc_core::SC_US)) != run_end::idle) {
      wave64_acknowledge(device);
    }
    const u32 resident_count = wave64_read(device, WAVE64_QUEUE_REG(queue, RESIDENT_WAVES));
    for (u32 wave = 0; wave < resident_count; ++wave) {
      const u64 pc = wave64_wave_pc(device, queue, wave);  // Also sets WAVE_SELECT for the reads below
      waves.push_back({{wave64_read(device, WAVE64_REG_WAVE_GROUP_X), wave64_read(device, WAVE64_REG_WAVE_GROUP_Y),
                        wave64_read(device, WAVE64_REG_WAVE_GROUP_Z)},
                       wave64_read(device, WAVE64_REG_WAVE_NUMBER),
                       pc});
    }
  }
  return waves;
}

}  // namespace wave64
