#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include <wave64/platform/host_queue.h>

namespace wave64 {
namespace {

constexpr u32 host_ring_bytes = 256 * WAVE64_PACKET_BYTES;
// The queue's buffer ends with the default completion signal, which raises an interrupt.
constexpr u64 host_signal_offset = u64{host_ring_bytes} + WAVE64_QUEUE_HEADER_BYTES;
constexpr u32 host_event_id = 1;

}  // namespace

host_queue::host_queue(machine& owner, unsigned id)
    : machine_(owner), memory_(owner.allocate(host_signal_offset + sizeof(wave64_signal))) {
  if (wave64_queue_create(&queue_, &owner.space(), id, WAVE64_QUEUE_TYPE_AQL, memory_.memory(), host_ring_bytes) !=
      WAVE64_OK) {
    owner.release(memory_);
    throw std::invalid_argument(fmt::format("the queue id is {}; expected an id < {}", id, owner.gpu.config().queues));
  }
  wave64_signal_create(memory_.memory(host_signal_offset), 0, host_event_id);
  set_instruction_limit(0);
}

host_queue::~host_queue() {
  wave64_queue_disable(&machine_.device(), id());
  machine_.release(memory_);
  if (scratch_) machine_.release(*scratch_);
}

void host_queue::dispatch(wave64_dispatch_packet packet) {
  packet.header = WAVE64_PACKET_DISPATCH | WAVE64_HEADER_IN_ORDER;
  if (packet.completion_signal == 0) packet.completion_signal = memory_.address + host_signal_offset;
  submit({.dispatch = packet});
}

void host_queue::submit(const wave64_packet& packet) {
  if (wave64_submit(&queue_, &packet) != WAVE64_OK) {
    throw std::length_error(
        fmt::format("queue {} is full: {} packets are pending", id(), host_ring_bytes / WAVE64_PACKET_BYTES));
  }
}

void host_queue::set_instruction_limit(u64 max_instructions) {
  wave64_write64(&machine_.device(), WAVE64_QUEUE_REG(id(), INSTRUCTION_LIMIT), max_instructions);
}

wait_end host_queue::wait(const sc_core::sc_time& timeout) {
  wave64_device& device = machine_.device();
  const sc_core::sc_time deadline = get_deadline(timeout);
  // Wait in time slices: other queues may keep the machine busy, and not every packet raises an interrupt.
  const sc_core::sc_time time_slice = std::max(sc_core::sc_time(10, sc_core::SC_US), sc_core::sc_get_time_resolution());
  for (;;) {
    if (const wave64_dispatch_packet* scratch_request = wave64_scratch_request(&queue_))
      allocate_scratch(*scratch_request);
    const sc_core::sc_time remaining = deadline - sc_core::sc_time_stamp();
    const run_end stop_reason = machine_.run(std::min(remaining, time_slice));
    if (stop_reason == run_end::interrupt) {
      wave64_acknowledge(&device);
      wave64_event event;
      while (wave64_take_event(&device, &event)) continue;
    }
    // Query the model directly, so that a progress bar does not fill the trace with register reads.
    const u32 state = machine_.gpu.queue_state(id());
    if (state == WAVE64_QUEUE_IDLE && wave64_queue_drained(&queue_)) return wait_end::done;
    if (state == WAVE64_QUEUE_STOPPED || stop_reason == run_end::idle) return wait_end::stopped;
    if (stop_reason == run_end::timeout && remaining <= time_slice) return wait_end::timeout;
  }
}

/// Allocates for full occupancy, up to a quarter of the GPU's memory, since later dispatches reuse the buffer. If less
/// is free, fewer waves are resident at once. Only the pages that waves touch consume host memory.
void host_queue::allocate_scratch(const wave64_dispatch_packet& packet) {
  const gpu_config& config = machine_.gpu.config();
  kernel_launch launch;
  launch.private_segment_size = packet.private_segment_size;
  const u64 wave_bytes = launch.scratch_per_wave();
  const u64 max_resident_waves = u64{config.compute_units} * simds_per_cu * config.cu.waves_per_simd;
  const u64 max_waves = std::clamp<u64>(std::min(max_resident_waves, config.memory_bytes / 4 / wave_bytes),
                                        max_workgroup_size / wave_size, WAVE64_SCRATCH_MAX_WAVES);
  u64 work_items = 1;
  for (unsigned axis = 0; axis < std::min<unsigned>(packet.dimensions, 3); ++axis) work_items *= packet.workgroup[axis];
  const u64 min_waves = (work_items + wave_size - 1) / wave_size;
  if (scratch_) machine_.release(*std::exchange(scratch_, std::nullopt));
  // A linear search, because a successful trial allocation would fragment the free memory with page tables.
  for (u64 wave_count = max_waves; wave_count >= min_waves; --wave_count) {
    try {
      scratch_ = machine_.allocate(wave_count * wave_bytes, WAVE64_MAP_READ | WAVE64_MAP_WRITE, buffer_use::sparse);
    } catch (const std::length_error&) {
      continue;
    }
    wave64_give_scratch(&queue_, scratch_->address, static_cast<u32>(wave_bytes / 1024), static_cast<u32>(wave_count));
    return;
  }
  throw std::length_error(
      fmt::format("one work-group needs {} bytes of scratch, which exceeds the free part of the GPU's {} MiB",
                  min_waves * wave_bytes, config.memory_bytes >> 20));
}

}  // namespace wave64
