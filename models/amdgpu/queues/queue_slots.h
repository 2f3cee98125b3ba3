// Maps rings to the command processor's slots, routes their doorbells, and turns their events into interrupts.
#pragma once

#include <wave64/models/amdgpu/blocks/interrupt_ring.h>
#include <wave64/models/amdgpu/blocks/memory_hub.h>
#include <wave64/models/amdgpu/queues/queue_descriptor.h>
#include <wave64/models/amdgpu/queues/saved_contexts.h>

namespace wave64::amdgpu {

class queue_slots final : public queue_listener {
public:
  /// Receives the ring with its read index and context ID updated.
  using unmap_callback = std::function<void(const ring_description&)>;

  /// `hubs` are GFXHUB and MMHUB.
  queue_slots(block_context& context, std::span<memory_hub, 2> hubs, interrupt_ring& interrupts)
      : context_(context), hubs_(hubs), interrupts_(interrupts) {}

  /// Starts or resumes `ring`, and returns its slot. Empty if all slots are in use.
  std::optional<unsigned> map(const ring_description& ring, unmap_callback on_unmapped);
  /// Saves the ring's waves, and unmaps it once they have left the compute units.
  void preempt(unsigned slot) { context_.queues.preempt(slot); }
  /// Unmaps the ring at once, and discards its waves.
  void kill(unsigned slot);
  void reset();

  std::string get_name(unsigned slot) const { return slots_.at(slot) ? slots_[slot]->ring.name : "unmapped"; }
  bool has_free_slot() const;
  std::optional<unsigned> find_doorbell(u32 index) const;
  void set_write_index(unsigned slot, u64 index, const sc_core::sc_time& delay);
  u64 get_read_index(unsigned slot) const { return context_.queues[slot].queue->get_read_index(); }
  /// Whether the ring has a packet that it has not completed, and has not stopped.
  bool has_work(unsigned slot) const;
  bool has_pending_kernel_work() const;

  void set_instruction_limit(u64 limit) { instruction_limit_ = limit; }

private:
  struct mapped_ring {
    ring_description ring;
    unmap_callback on_unmapped;
  };

  void on_event(const gpu_event& event) override;
  void on_queue_stopped(unsigned slot, const queue_stop& stop) override;
  void on_queue_drained(unsigned slot) override;
  void on_queue_preempted(unsigned slot, saved_queue&& saved) override;

  void release(unsigned slot, std::size_t saved_wave_count);
  void post_interrupt(address_space_id space, interrupt_vector vector);

  block_context& context_;
  std::span<memory_hub, 2> hubs_;
  interrupt_ring& interrupts_;
  std::array<std::optional<mapped_ring>, max_queue_slots> slots_;
  saved_contexts saved_;
  u64 instruction_limit_ = 0;
};

}  // namespace wave64::amdgpu
