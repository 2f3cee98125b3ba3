// The state of preempted queues. A card saves waves to the process's memory; the model keeps them, and writes only an
// ID to the queue's descriptor. Nothing tells the device that a queue was destroyed, so the oldest are discarded.
#pragma once

#include <map>

#include <wave64/models/control/packets/packet_queue.h>

namespace wave64::amdgpu {

class saved_contexts {
public:
  /// KFD allows this many queues on a device.
  static constexpr std::size_t max_queue_count = 4096;
  static constexpr std::size_t max_wave_count = 32768;

  static std::size_t get_wave_count(const packet_queue& queue) {
    return queue.get_running_dispatch() != nullptr ? queue.get_running_dispatch()->get_saved_wave_count() : 0;
  }

  /// Never returns 0.
  u32 allocate_id() { return last_id_ = last_id_ % ~0U + 1; }
  void insert(u64 descriptor_address, u32 id, saved_queue saved);
  /// Removes the descriptor's context, and returns it if it has `id`. A driver clears the ID of a new queue.
  std::optional<saved_queue> take(u64 descriptor_address, u32 id);
  void clear() { *this = {}; }

private:
  struct context {
    u32 id;
    u64 sequence_number;
    saved_queue saved;
  };

  void discard_oldest(bool must_have_waves);

  std::map<u64, context> contexts_;
  std::size_t wave_count_ = 0;
  u64 insertion_count_ = 0;
  u32 last_id_ = 0;
};

}  // namespace wave64::amdgpu
