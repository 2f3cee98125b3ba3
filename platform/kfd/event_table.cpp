#include <algorithm>
#include <atomic>

#include <wave64/platform/kfd/event_table.h>
#include <wave64/platform/kfd/ioctl_error.h>

namespace wave64::kfd {
namespace {

constexpr u64 empty_mailbox = ~u64{0};
constexpr u32 wait_forever = ~u32{0};

}  // namespace

void event_table::set_mailboxes(std::span<std::byte> page) {
  const std::scoped_lock lock(mutex_);
  require(mailboxes_.empty() && page.size() >= KFD_SIGNAL_EVENT_LIMIT * sizeof(u64));
  mailboxes_ = {reinterpret_cast<u64*>(page.data()), KFD_SIGNAL_EVENT_LIMIT};
  std::ranges::fill(mailboxes_, empty_mailbox);
}

bool event_table::has_mailboxes() const {
  const std::scoped_lock lock(mutex_);
  return !mailboxes_.empty();
}

event_table::event& event_table::find(u32 id) {
  const auto found = events_.find(id);
  require(found != events_.end());
  return found->second;
}

void event_table::create(kfd_ioctl_create_event_args& request) {
  const std::scoped_lock lock(mutex_);
  if (request.event_type == KFD_IOC_EVENT_SIGNAL || request.event_type == KFD_IOC_EVENT_DEBUG_EVENT) {
    const std::optional<u64> slot = free_slots_.allocate(1, 1);
    require(slot.has_value(), ENOSPC);
    request.event_id = request.event_slot_index = request.event_trigger_data = static_cast<u32>(*slot);
    std::atomic_ref(mailboxes_[*slot]).store(empty_mailbox);
  } else {
    request.event_id = ++last_non_signal_id_;
    request.event_page_offset = 0;
  }
  events_[request.event_id] = {.type = request.event_type, .auto_reset = request.auto_reset != 0};
}

void event_table::destroy(u32 id) {
  const std::scoped_lock lock(mutex_);
  for (const subscription* subscriber : find(id).subscribers) {
    subscriber->owner->event_destroyed = true;
    subscriber->owner->wake_condition.notify_one();
  }
  events_.erase(id);
  if (id < KFD_SIGNAL_EVENT_LIMIT) free_slots_.release(id, 1);
}

/// An auto-reset event stays signalled only if it has no waiter.
void event_table::signal(event& target) {
  target.signalled = !target.auto_reset || target.subscribers.empty();
  for (subscription* subscriber : target.subscribers) {
    subscriber->activated = true;
    subscriber->owner->wake_condition.notify_one();
  }
}

void event_table::set(u32 id) {
  const std::scoped_lock lock(mutex_);
  require(id < KFD_SIGNAL_EVENT_LIMIT);
  signal(find(id));
}

void event_table::reset(u32 id) {
  const std::scoped_lock lock(mutex_);
  require(id < KFD_SIGNAL_EVENT_LIMIT);
  find(id).signalled = false;
}

void event_table::wait(kfd_ioctl_wait_events_args& request) {
  request.wait_result = KFD_IOC_WAIT_RESULT_FAIL;
  require(request.events_ptr != 0 || request.num_events == 0, EFAULT);
  const std::span requested(reinterpret_cast<kfd_event_data*>(request.events_ptr), request.num_events);
  std::unique_lock lock(mutex_);
  for (const kfd_event_data& event_data : requested) find(event_data.event_id);

  waiter current_waiter;
  std::vector<subscription> subscriptions(requested.size(), {.owner = &current_waiter});
  for (std::size_t i = 0; i < requested.size(); ++i) {
    event& found = find(requested[i].event_id);
    subscriptions[i].activated = found.signalled;
    found.signalled &= !found.auto_reset;
    found.subscribers.push_back(&subscriptions[i]);
  }
  const auto is_complete = [&] {
    const auto activated = std::ranges::count(subscriptions, true, &subscription::activated);
    return current_waiter.event_destroyed || activated == std::ssize(requested) ||
           (activated > 0 && request.wait_for_all == 0);
  };
  if (request.timeout == wait_forever) {
    current_waiter.wake_condition.wait(lock, is_complete);
  } else if (request.timeout > 0) {
    current_waiter.wake_condition.wait_for(lock, std::chrono::milliseconds(request.timeout), is_complete);
  }

  for (std::size_t i = 0; i < requested.size(); ++i) {
    const auto found = events_.find(requested[i].event_id);
    if (found == events_.end()) continue;
    std::erase(found->second.subscribers, &subscriptions[i]);
    if (subscriptions[i].activated && found->second.type == KFD_IOC_EVENT_MEMORY) {
      requested[i].memory_exception_data = found->second.fault;
    }
  }
  require(!current_waiter.event_destroyed, EIO);
  request.wait_result = is_complete() ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
}

bool event_table::signal_if_mailbox_written(u32 id, event& found) {
  if (id >= KFD_SIGNAL_EVENT_LIMIT || mailboxes_[id] == empty_mailbox) return false;
  mailboxes_[id] = empty_mailbox;
  signal(found);
  return true;
}

void event_table::poll_mailboxes(u32 id) {
  const std::scoped_lock lock(mutex_);
  const auto found = events_.find(id);
  if (found != events_.end() && signal_if_mailbox_written(id, found->second)) return;
  for (auto& [event_id, entry] : events_) signal_if_mailbox_written(event_id, entry);
}

void event_table::report_fault(const kfd_hsa_memory_exception_data& fault) {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : events_) {
    if (entry.type != KFD_IOC_EVENT_MEMORY) continue;
    entry.fault = fault;
    signal(entry);
  }
}

}  // namespace wave64::kfd
