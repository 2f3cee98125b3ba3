// The program's queues. Creates them, forwards their doorbells, runs the GPU, and handles its interrupts.
#pragma once

#include <wave64/platform/kfd/event_table.h>
#include <wave64/platform/kfd/gpu_memory.h>
#include <wave64/platform/kfd/gpu_thread.h>
#include <wave64/platform/kfd/queue_clocks.h>

namespace wave64::kfd {

/// Notifications from the KFD emulation to its owner, on the GPU thread.
class listener {
public:
  virtual ~listener() = default;
  virtual void on_message(const std::string& message) = 0;
  /// If `rocm_notified`, ROCm aborts the program. Otherwise ROCm would wait forever.
  virtual void on_queue_stopped(const std::string& message, bool rocm_notified) = 0;
  /// Called after each time slice, before its interrupts are delivered to the program.
  virtual void on_time_slice_end() = 0;
};

/// Methods run on the GPU thread, and may throw ioctl_error.
class user_queues {
public:
  /// An `instruction_limit` of 0 is unlimited.
  user_queues(machine& host, gpu_memory& memory, event_table& driver_events, listener& event_listener,
              u64 instruction_limit);

  void create(kfd_ioctl_create_queue_args& request);
  void destroy(u32 id);
  void update(const kfd_ioctl_update_queue_args& request);
  void check_exists(u32 id) { find(id); }

  gpu_activity poll();
  /// Reports a memory fault at `gpu_address`. The simulation stays suspended in that access, and never resumes.
  void abandon_after_host_fault(u64 gpu_address);

  const queue_clocks& get_clocks() const { return clocks_; }

private:
  struct user_queue {
    wave64_ring ring{};
    bool suspended = false;
    bool stop_handled = false;
  };

  std::map<u32, user_queue>::iterator find(u32 id);
  std::atomic_ref<u64> get_doorbell(u32 slot) const;
  bool forward_doorbells();
  std::optional<wave64_packet> read_current_packet(const user_queue& queue);
  void wait_for_timed_batch();
  void distribute_instruction_limit();
  run_end simulate(const sc_core::sc_time& limit);
  sc_core::sc_time get_time_slice() const;
  void handle_interrupt();
  void handle_stop(u32 slot, const user_queue& queue);
  std::string format_stop_message(const queue_stop& stop, bool trapped);
  wave64_signal* get_inactive_signal(const user_queue& queue);
  bool has_queue_in_state(u32 state) const;

  machine& machine_;
  gpu_memory& memory_;
  event_table& events_;
  listener& listener_;
  u64 instruction_limit_;
  u64 destroyed_queue_instructions_ = 0;
  std::map<u32, user_queue> queues_;  ///< By hardware queue index
  sc_core::sc_time time_slice_{1, sc_core::SC_US};
  queue_clocks clocks_;
  std::chrono::steady_clock::time_point next_revalidation_;
  bool has_pending_work_ = false;
  bool abandoned_ = false;
};

}  // namespace wave64::kfd
