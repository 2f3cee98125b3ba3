#include <wave64/models/control/packets/pm4_queue.h>

namespace wave64 {

step_result pm4_queue::step(u64 /*instruction_limit*/) {
  check_ring();
  const u64 offset_mask = config_.ring_bytes - 1;
  const u64 start = 4 * read_index_ & offset_mask;
  command_buffer ring{config_.ring, start, start + ((4 * load_write_index() - start) & offset_mask), offset_mask};
  step_result result{};
  try {
    result = engine_.run(ring);
  } catch (const queue_stop&) {
    read_index_ = (ring.offset & offset_mask) / 4;
    throw;
  }
  read_index_ = (ring.offset & offset_mask) / 4;
  if (ring.offset == start) return result;
  memory_.store(config_.read_pointer, static_cast<u32>(read_index_));
  return step_result::needs_sync;
}

}  // namespace wave64
