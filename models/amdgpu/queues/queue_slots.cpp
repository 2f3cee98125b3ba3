#include <utility>

#include <fmt/core.h>

#include <wave64/models/amdgpu/queues/queue_slots.h>
#include <wave64/models/isa/instruction.h>

namespace wave64::amdgpu {
namespace {

/// The ID in GFXHUB's fault status of the unit whose access stopped the queue.
u32 get_graphics_hub_client(const queue_stop& stop, isa::target target) {
  constexpr u32 packet_fetcher = 4, compute_processor = 5, vector_cache = 8, instruction_cache = 9, scalar_cache = 10;
  if (stop.cause == WAVE64_STOP_QUEUE_MEMORY)
    return stop.fault.access == access_kind::read ? packet_fetcher : compute_processor;
  if (stop.fault.access == access_kind::fetch) return instruction_cache;
  const std::optional<isa::instruction> instruction = isa::decode(target, stop.fault.instruction);
  return instruction && isa::is_scalar(instruction->definition->format) ? scalar_cache : vector_cache;
}

}  // namespace

std::optional<unsigned> queue_slots::map(const ring_description& ring, unmap_callback on_unmapped) {
  const auto unused = std::ranges::find(slots_, false, &std::optional<mapped_ring>::has_value);
  if (unused == slots_.end()) return std::nullopt;
  const auto slot = static_cast<unsigned>(unused - slots_.begin());
  *unused = {ring, std::move(on_unmapped)};
  context_.notify(&pci_observer::queue_mapped, sc_core::sc_time_stamp(), slot, ring.config.address_space);

  command_processor::queue_slot& entry = context_.queues[slot];
  entry.config = ring.config;
  entry.instruction_limit = instruction_limit_;
  auto saved = ring.descriptor_address ? saved_.take(*ring.descriptor_address, ring.context_id) : std::nullopt;
  if (saved && saved->queue->get_config().type == ring.config.type) {
    context_.queues.restore(slot, std::move(*saved));
  } else {
    context_.queues.enable(slot);
    if (ring.context_id != 0) {
      // Restarting its packet would run some work-groups twice.
      SC_REPORT_WARNING("wave64/queues",
                        fmt::format("{} is halted: its saved context {} no longer exists", ring.name, ring.context_id).c_str());
      context_.queues.halt(slot, sc_core::SC_ZERO_TIME);
    }
  }
  context_.queues.ring_doorbell(slot, sc_core::SC_ZERO_TIME);
  return slot;
}

void queue_slots::kill(unsigned slot) {
  ring_description& ring = slots_.at(slot)->ring;
  ring.config.amd->read_index = get_read_index(slot);
  ring.context_id = 0;
  context_.queues.disable(slot);
  release(slot, 0);
}

void queue_slots::release(unsigned slot, std::size_t saved_wave_count) {
  context_.notify(&pci_observer::queue_unmapped, sc_core::sc_time_stamp(), slot, saved_wave_count);
  const mapped_ring mapped = *std::exchange(slots_[slot], std::nullopt);
  mapped.on_unmapped(mapped.ring);
}

void queue_slots::reset() {
  for (unsigned slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot]) kill(slot);
  }
  saved_.clear();
}

bool queue_slots::has_free_slot() const {
  return !std::ranges::all_of(slots_, &std::optional<mapped_ring>::has_value);
}

std::optional<unsigned> queue_slots::find_doorbell(u32 index) const {
  for (unsigned slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot] && slots_[slot]->ring.doorbell == index) return slot;
  }
  return std::nullopt;
}

void queue_slots::set_write_index(unsigned slot, u64 index, const sc_core::sc_time& delay) {
  context_.queues[slot].queue->set_write_index(index);
  context_.queues.ring_doorbell(slot, delay);
}

bool queue_slots::has_work(unsigned slot) const {
  const u32 state = context_.queues.get_state(slot);
  return state == WAVE64_QUEUE_RUNNING || state == WAVE64_QUEUE_POLLING;
}

bool queue_slots::has_pending_kernel_work() const {
  for (unsigned slot = 0; slot < slots_.size(); ++slot) {
    if (!slots_[slot] || context_.queues.get_state(slot) != WAVE64_QUEUE_RUNNING) continue;
    if (slots_[slot]->ring.config.amd->is_privileged || context_.queues[slot].preemption_requested) return true;
  }
  return false;
}

// Preemption

void queue_slots::on_queue_drained(unsigned slot) {
  ring_description& ring = slots_[slot]->ring;
  ring.config.amd->read_index = get_read_index(slot);
  if (!ring.descriptor_address) return;
  ring.context_id = saved_.allocate_id();
  queue_memory memory(context_.port, graphics_hub_spaces, context_.services.clock.get_delay());
  try {
    // The memory may call wait(), during which the driver can kill the ring.
    store_descriptor(memory, ring_description(ring));
  } catch (const queue_stop& stop) {
    SC_REPORT_WARNING("wave64/queues", ("cannot save a queue's descriptor: " + describe(stop, context_.services.target)).c_str());
  }
}

void queue_slots::on_queue_preempted(unsigned slot, saved_queue&& saved) {
  const ring_description& ring = slots_[slot]->ring;
  const std::size_t wave_count = saved_contexts::get_wave_count(*saved.queue);
  if (ring.descriptor_address) saved_.insert(*ring.descriptor_address, ring.context_id, std::move(saved));
  release(slot, wave_count);
}

// Interrupts

void queue_slots::post_interrupt(address_space_id space, interrupt_vector vector) {
  vector.address_space = space;
  vector.pasid = hubs_[space / vmid_count].get_interrupt_pasid(space % vmid_count);
  interrupts_.post(vector);
}

void queue_slots::on_event(const gpu_event& event) {
  // The packet's earlier register writes may have unmapped its own ring.
  if (!slots_[event.queue]) return;
  const ring_description& ring = slots_[event.queue]->ring;
  interrupt_vector vector{.client = interrupt_client::command_processor,
                          .source = interrupt_source::end_of_pipe,
                          .ring = ring.interrupt_ring_id,
                          .data = event.data};
  if (event.source == WAVE64_EVENT_WAVE) {
    constexpr u32 sent_by_instruction = 1U << 26;
    vector = {.client = interrupt_client::shader_engine,
              .source = interrupt_source::wave_message,
              .data = get_bits(event.data, 0, 24) | sent_by_instruction};
  } else if (ring.sdma_engine != nullptr) {
    vector.client = ring.sdma_engine->interrupt_client;
    vector.source = interrupt_source::sdma_trap;
  }
  post_interrupt(ring.config.address_space, vector);
}

void queue_slots::on_queue_stopped(unsigned slot, const queue_stop& stop) {
  // Faults are never retried, so the waves would only keep other queues from the compute units.
  context_.queues[slot].queue->drop_packet();
  const ring_description& ring = slots_[slot]->ring;
  const lane_status status = stop.fault.status;
  const bool is_reported_to_runtime = stop.has_wave && is_aperture_violation(stop.fault);
  if (status != lane_status::ok && status != lane_status::aborted && !is_reported_to_runtime) {
    const u32 client = ring.sdma_engine != nullptr ? ring.sdma_engine->hub_clients[stop.fault.access == access_kind::read ? 0 : 1]
                                                   : get_graphics_hub_client(stop, context_.services.target);
    memory_hub& hub = hubs_[stop.address_space / vmid_count];
    post_interrupt(stop.address_space, hub.record_fault(stop.address_space % vmid_count, stop.fault, client));
  } else if (stop.pm4_header && !ring.config.amd->is_privileged) {
    post_interrupt(ring.config.address_space, {.client = interrupt_client::command_processor,
                                               .source = interrupt_source::bad_opcode,
                                               .ring = ring.interrupt_ring_id});
  }
}

}  // namespace wave64::amdgpu
