// KFD events, on which the program's threads block until the GPU raises an interrupt.
#pragma once

#include <condition_variable>
#include <linux/kfd_ioctl.h>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include <wave64/platform/range_allocator.h>

namespace wave64::kfd {

/// Thread-safe. Methods throw ioctl_error.
class event_table {
public:
  /// `page` holds one mailbox per signal event. The GPU writes the mailbox before it raises the interrupt.
  void set_mailboxes(std::span<std::byte> page);
  bool has_mailboxes() const;

  void create(kfd_ioctl_create_event_args& request);
  void destroy(u32 id);
  void set(u32 id);
  void reset(u32 id);
  void wait(kfd_ioctl_wait_events_args& request);

  /// Signals event `id` if its mailbox has been written, and otherwise every event with a written mailbox, because a
  /// wave's interrupt carries a truncated id.
  void poll_mailboxes(u32 id = 0);
  void report_fault(const kfd_hsa_memory_exception_data& fault);

private:
  struct waiter {
    std::condition_variable wake_condition;
    bool event_destroyed = false;
  };
  /// Links one waiter to one event.
  struct subscription {
    waiter* owner = nullptr;
    bool activated = false;
  };
  struct event {
    u32 type = KFD_IOC_EVENT_SIGNAL;
    bool auto_reset = false;
    bool signalled = false;
    std::vector<subscription*> subscribers{};
    kfd_hsa_memory_exception_data fault{};
  };

  event& find(u32 id);
  static void signal(event& target);
  bool signal_if_mailbox_written(u32 id, event& found);

  mutable std::mutex mutex_;
  std::span<u64> mailboxes_;
  std::map<u32, event> events_;
  range_allocator free_slots_{1, KFD_SIGNAL_EVENT_LIMIT - 1};  ///< ROCm treats id 0 as no event
  u32 last_non_signal_id_ = 1U << 30;
};

}  // namespace wave64::kfd
