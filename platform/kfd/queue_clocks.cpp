#include <algorithm>
#include <cstring>
#include <ctime>

#include <wave64/models/control/local_clock.h>
#include <wave64/models/control/sdma.h>
#include <wave64/platform/kfd/queue_clocks.h>

namespace wave64::kfd {
namespace {

u64 subtract_saturating(u64 minuend, u64 subtrahend) { return minuend - std::min(minuend, subtrahend); }

bool waits_for_signal(const wave64_packet& packet) {
  switch (packet.barrier.header & 0xff) {
  case WAVE64_PACKET_BARRIER_AND:
  case WAVE64_PACKET_BARRIER_OR:
    return std::ranges::any_of(packet.barrier.signals, [](u64 signal) { return signal != 0; });
  case WAVE64_PACKET_VENDOR:
    return (packet.barrier_value.format & 0xff) == WAVE64_VENDOR_BARRIER_VALUE && packet.barrier_value.signal != 0;
  default: return false;
  }
}

}  // namespace

u64 read_host_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return static_cast<u64>(time.tv_sec) * 1'000'000'000 + static_cast<u64>(time.tv_nsec);
}

queue_clocks::queue_clocks(machine& host, std::function<std::optional<u64>(u32)> peek_doorbell)
    : machine_(host), peek_doorbell_(std::move(peek_doorbell)), clocks_(host.gpu.config().queues) {
  host.gpu.add_observer(*this);
}

void queue_clocks::reset_queue(u32 slot, const wave64_ring& ring) {
  clocks_[slot] = {.ring = ring, .offset = clocks_[slot].offset};
}

void queue_clocks::record_doorbell(u32 slot, u64 value) {
  queue_clock& clock = clocks_[slot];
  if (std::exchange(clock.last_doorbell, value) == value) return;
  // An AQL doorbell value is the last packet's index. A DMA doorbell value is the byte offset after the last packet.
  const bool wraps = clock.ring.type == WAVE64_QUEUE_TYPE_LEGACY_DMA;
  const u64 end_index = wraps ? value % clock.ring.bytes : value + (clock.ring.type == WAVE64_QUEUE_TYPE_AQL ? 1 : 0);
  // Producers may ring out of order. A later packet's doorbell then does not bound this packet's submission time.
  while (!wraps && !clock.submissions.empty() && clock.submissions.back().end_index >= end_index) {
    clock.submissions.pop_back();
  }
  clock.submissions.push_back({end_index, read_timestamp()});
}

/// Returns an upper bound, because the GPU can fetch a packet before its doorbell is rung.
u64 queue_clocks::get_submission_time(u32 slot, u64 index) {
  if (const std::optional<u64> value = peek_doorbell_(slot)) record_doorbell(slot, *value);
  queue_clock& clock = clocks_[slot];
  const bool wraps = clock.ring.type == WAVE64_QUEUE_TYPE_LEGACY_DMA;
  const auto is_consumed = [&](const submission& entry) {
    return wraps ? entry.end_index == index : entry.end_index <= index;
  };
  while (!clock.submissions.empty() && is_consumed(clock.submissions.front())) clock.submissions.pop_front();
  return clock.submissions.empty() ? read_timestamp() : clock.submissions.front().time;
}

void queue_clocks::raise_offset(u32 slot, u64 offset) {
  if (offset <= clocks_[slot].offset) return;
  clocks_[slot].offset = offset;
  machine_.gpu.set_clock_offset(slot, offset);
}

void queue_clocks::start_packet(const sc_core::sc_time& when, u32 slot, u64 index, bool has_dependency) {
  ++started_packet_count_;
  clocks_[slot].has_dependency = has_dependency;
  const u64 offset = subtract_saturating(get_submission_time(slot, index), to_timestamp(when));
  if (offset > max_offset_) {
    max_offset_ = offset;
    machine_.end_run();  // The run's timeout was computed from a larger slack
    // A dependent packet uses the largest offset, so that it ends after its dependencies.
    for (u32 other = 0; other < clocks_.size(); ++other) {
      if (clocks_[other].has_dependency) raise_offset(other, offset);
    }
  }
  raise_offset(slot, has_dependency ? max_offset_ : offset);
}

void queue_clocks::aql_packet_started(const sc_core::sc_time& when, unsigned slot, u64 index,
                                      array_view<const u32> packet) {
  wave64_packet fields{};
  std::memcpy(&fields, packet.data(), sizeof fields);
  clocks_[slot].follows_dispatch = (fields.dispatch.header & 0xff) == WAVE64_PACKET_DISPATCH;
  start_packet(when, slot, index, waits_for_signal(fields));
}

void queue_clocks::dma_packet_started(const sc_core::sc_time& when, unsigned slot, u64 index,
                                      array_view<const u32> packet) {
  const bool polls_memory = (packet[0] & 0xffff) == WAVE64_DMA_POLL && packet[0] >> 31 != 0;
  start_packet(when, slot, index, polls_memory);
}

void queue_clocks::synchronize_with_host() {
  max_offset_ = std::max(max_offset_, subtract_saturating(read_timestamp(), to_timestamp(sc_core::sc_time_stamp())));
  for (u32 slot = 0; slot < clocks_.size(); ++slot) raise_offset(slot, max_offset_);
}

bool queue_clocks::may_start_interval(u32 slot, const wave64_packet& next_packet) const {
  return (next_packet.barrier.header & 0xff) == WAVE64_PACKET_BARRIER_AND &&
         next_packet.barrier.completion_signal != 0 && !waits_for_signal(next_packet) &&
         !clocks_[slot].follows_dispatch;
}

sc_core::sc_time queue_clocks::get_slack() const {
  const u64 nanoseconds = subtract_saturating(read_timestamp(), to_timestamp(sc_core::sc_time_stamp()) + max_offset_);
  return {static_cast<double>(nanoseconds), sc_core::SC_NS};
}

}  // namespace wave64::kfd
