// The hardware scheduler. It gives the processes of a run list VMIDs, and their queues slots. If either runs out, the
// queues that have work take turns.
#pragma once

#include <deque>
#include <map>

#include <wave64/models/amdgpu/queues/queue_slots.h>

namespace wave64::amdgpu {

struct process_description {
  u16 pasid = 0;
  u64 page_table = 0;
  trap_config trap;
};

class run_list_scheduler : public sc_core::sc_module {
public:
  /// In simulated time. A model parameter, not a hardware figure.
  static constexpr double time_slice_us = 100;

  run_list_scheduler(const sc_core::sc_module_name& name, block_context& context, std::span<memory_hub, 2> hubs,
                     queue_slots& slots);

  void set_resources(u32 vmid_mask, unsigned compute_slot_count);
  /// Later queues belong to this process.
  void begin_process(const process_description& process) { current_process_ = process; }
  /// Returns false if there is no process, the doorbell is in use, or the run list is full. `ring` has a doorbell.
  bool add_queue(ring_description ring);
  /// Removes the queues of one process or of all. Call it until it returns true: a preemption takes time.
  bool remove_queues(std::optional<u16> pasid, bool discards_waves);
  void ring_doorbell(u32 index);
  void reset();

private:
  using SC_CURRENT_USER_MODULE = run_list_scheduler;

  struct scheduled_queue {
    process_description process;
    ring_description ring;
    std::optional<unsigned> slot{};
    bool has_work = true;  ///< While it is being preempted or has no slot
    bool is_preempting = false;
    bool is_removed = false;
  };
  struct vmid_assignment {
    u16 pasid = 0;
    unsigned queue_count = 0;  ///< The VMID is free if this is 0
  };

  void schedule();
  bool try_map(scheduled_queue& queue);
  std::optional<unsigned> acquire_vmid(const process_description& process);
  void preempt(scheduled_queue& queue);
  void on_unmapped(const ring_description& ring);
  unsigned& get_mapped_count(const ring_description& ring) { return mapped_counts_[ring.sdma_engine != nullptr ? 1 : 0]; }

  block_context& context_;
  std::span<memory_hub, 2> hubs_;
  queue_slots& slots_;
  u32 vmid_mask_ = 0;
  unsigned compute_slot_count_ = 0;
  std::optional<process_description> current_process_;
  std::map<u32, scheduled_queue> queues_;  ///< By doorbell
  std::deque<u32> waiting_;                ///< The queues that have work and no slot
  std::array<vmid_assignment, vmid_count> vmids_;
  std::array<unsigned, 2> mapped_counts_{};  ///< Compute queues, and SDMA queues
  unsigned preempting_count_ = 0;
  sc_core::sc_time time_slice_end_;
  sc_core::sc_event schedule_event_;
};

}  // namespace wave64::amdgpu
