// The GPU's only SC_THREAD. Each queue has a local time, and the queue with the earliest one runs the next step.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <systemc>

#include <wave64/models/control/packets/packet_queue.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

/// The public methods never call wait(), and may be called while a step is blocked on memory.
class command_processor : public sc_core::sc_module {
public:
  struct queue_slot {
    queue_config config;
    u64 instruction_limit = 0;
    std::unique_ptr<packet_queue> queue;  ///< Null while disabled
    queue_stop stop;
    bool halt_requested = false;
    bool preemption_requested = false;
    bool doorbell_rung = false;  ///< Since the last step began
    /// End time of the last step, or start time of the next step after a doorbell write.
    sc_core::sc_time time;
    /// The next step has externally visible effects, so it must first synchronize with the SystemC kernel.
    bool needs_sync = false;
    std::optional<queue_stop> pending_stop;  ///< The next step reports it
    sc_core::sc_time poll_interval;
    sc_core::sc_time poll_time;
  };

  command_processor(const sc_core::sc_module_name& name, unsigned queues, lane_adapter& port, queue_services& services);

  unsigned get_queue_count() const { return static_cast<unsigned>(slots_.size()); }
  queue_slot& operator[](unsigned id) { return slots_.at(id); }
  const queue_slot& operator[](unsigned id) const { return slots_.at(id); }

  /// One of WAVE64_QUEUE_DISABLED and so on.
  u32 get_state(unsigned id) const;
  u64 get_stopped_queues() const { return stopped_mask_; }
  queue_counters get_counters(unsigned id) const;

  void enable(unsigned id);
  void disable(unsigned id);
  /// These require an enabled queue, and `resume` and `kill` a stopped one. `delay` is the caller's timing annotation.
  void ring_doorbell(unsigned id, const sc_core::sc_time& delay);
  void halt(unsigned id, const sc_core::sc_time& delay);
  void resume(unsigned id, const sc_core::sc_time& delay);
  void kill(unsigned id, const sc_core::sc_time& delay);
  /// Requires an enabled queue. The listener receives it once it has released the GPU's resources.
  void preempt(unsigned id);
  /// Enables a slot with a preempted queue, which takes on the slot's configuration. A stopped queue stays stopped.
  void restore(unsigned id, saved_queue saved);
  void reset();

  /// The time up to which any queue has run, and at least the SystemC time.
  sc_core::sc_time get_latest_time() const;
  /// Called after the clock has stood still, so that no queue makes up for that time.
  void on_clock_started();

private:
  using SC_CURRENT_USER_MODULE = command_processor;

  void run();
  sc_core::sc_time get_due_time(unsigned id) const;
  std::optional<unsigned> find_earliest_queue() const;
  bool synchronize(unsigned id);
  void wake_queue(unsigned id, const sc_core::sc_time& time);
  void step_queue(unsigned id);
  step_result run_step(unsigned id);
  void wake_polling_queues(const sc_core::sc_time& time);
  void finish_preemption(unsigned id);
  void schedule_queue(unsigned id, step_result result);
  void report_stop(unsigned id);
  bool end_step();

  lane_adapter& port_;
  queue_services& services_;
  std::vector<queue_slot> slots_;
  // Bit n corresponds to queue n. The masks are disjoint.
  u64 runnable_mask_ = 0;
  u64 polling_mask_ = 0;
  u64 stopped_mask_ = 0;
  const packet_queue* active_queue_ = nullptr;
  std::unique_ptr<packet_queue> disabled_active_queue_;  ///< Disabled during a step; destroyed when the step returns
  sc_core::sc_event work_event_;
};

}  // namespace wave64
