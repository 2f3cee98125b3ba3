#include <algorithm>
#include <initializer_list>
#include <utility>

#include <wave64/models/compute_unit/poll_detector.h>

namespace wave64 {
namespace {

/// A loop that writes, or whose values change, may still be waiting: a test-and-increment lock does both. If it
/// accesses no new address, it yields after this many accesses.
constexpr unsigned max_accesses_without_new_key = 256;

/// The result is never 0.
u32 hash_words(std::initializer_list<u64> words) {
  u64 hash = 0;
  for (const u64 word : words) hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
  return static_cast<u32>(hash >> 32) | 1U << 31;
}

}  // namespace

bool poll_detector::record_access(const lane_request& request, u64 instructions) {
  // Unoptimised code keeps its loop counters in scratch.
  if (request.space == segment::scratch || request.is_private) return false;
  const bool is_atomic = request.command == lane_command::atomic;
  const bool is_write = is_atomic ? !request.returns : request.command == lane_command::store;
  const unsigned lane = first_lane(request.mask);
  const u32 high_dword = request.dwords() > 1 ? request.read_data[1][lane] : 0;
  return record({hash_words({request.origin.pc, request.mask, request.addresses[lane]}),
                 is_write ? 0 : hash_words({request.read_data[0][lane], high_dword}), is_write,
                 request.space != segment::group && (is_atomic || request.cache.glc || request.cache.scc)},
                instructions);
}

bool poll_detector::record_scalar_read(u64 pc, u64 value, u64 instructions) {
  return record({hash_words({pc}), hash_words({value}), false, true}, instructions);
}

bool poll_detector::record(const access& current, u64 instructions) {
  entry& known = find_entry(current.key);
  accesses_since_new_key_ = known.key == 0 ? 0 : accesses_since_new_key_ + 1;
  const bool is_repetition = known.key != 0 && known.value == current.value && !current.is_write;
  known = {current.key, current.value};
  if (!is_repetition) restart(current.key, instructions);
  loop.is_coherent |= current.is_coherent;

  if (!is_repetition || current.key != anchor_) {
    if (is_repetition && ++anchor_distance_ == max_anchor_distance_) {
      anchor_ = current.key;
      anchor_instructions_ = instructions;
      anchor_distance_ = 0;
      max_anchor_distance_ *= 2;
      loop = {.is_coherent = current.is_coherent, .stateless = {}};
    }
    if (!current.is_coherent || accesses_since_new_key_ < max_accesses_without_new_key) return false;
    accesses_since_new_key_ = 0;
    return true;
  }

  anchor_distance_ = accesses_since_new_key_ = 0;
  loop.instructions = instructions - std::exchange(anchor_instructions_, instructions);
  if (++loop.iterations < loop.next_yield_iteration) return false;
  // A loop with state may be computing, so it yields less often the longer it runs.
  loop.next_yield_iteration = loop.iterations + 1 + (loop.stateless ? 0 : std::min<u64>(loop.iterations / 32, 63));
  return true;
}

/// The entry of `key`, or a free one that the caller must fill.
poll_detector::entry& poll_detector::find_entry(u32 key) {
  std::size_t index = key % table_.size();
  while (table_[index].key != key && table_[index].key != 0) index = (index + 1) % table_.size();
  if (table_[index].key == key || ++entry_count_ <= table_.size() / 2) return table_[index];
  table_.fill({});
  entry_count_ = 1;
  return table_[key % table_.size()];
}

void poll_detector::restart(u32 key, u64 instructions) {
  loop = {};
  has_progress_ = true;
  anchor_ = key;
  anchor_instructions_ = instructions;
  anchor_distance_ = 0;
  max_anchor_distance_ = 1;
}

bool poll_detector::consume_progress() { return std::exchange(has_progress_, false); }

}  // namespace wave64
