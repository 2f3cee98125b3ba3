#include <algorithm>

#include <wave64/models/amdgpu/queues/saved_contexts.h>

namespace wave64::amdgpu {

void saved_contexts::insert(u64 descriptor_address, u32 id, saved_queue saved) {
  take(descriptor_address, 0);
  wave_count_ += get_wave_count(*saved.queue);
  contexts_.emplace(descriptor_address, context{id, insertion_count_++, std::move(saved)});
  while (wave_count_ > max_wave_count) discard_oldest(true);
  while (contexts_.size() > max_queue_count) discard_oldest(false);
}

std::optional<saved_queue> saved_contexts::take(u64 descriptor_address, u32 id) {
  const auto node = contexts_.extract(descriptor_address);
  if (node.empty()) return std::nullopt;
  wave_count_ -= get_wave_count(*node.mapped().saved.queue);
  return node.mapped().id == id ? std::optional(std::move(node.mapped().saved)) : std::nullopt;
}

void saved_contexts::discard_oldest(bool must_have_waves) {
  const auto oldest = std::ranges::min_element(contexts_, {}, [&](const auto& entry) {
    return std::pair(must_have_waves && get_wave_count(*entry.second.saved.queue) == 0, entry.second.sequence_number);
  });
  take(oldest->first, 0);
}

}  // namespace wave64::amdgpu
