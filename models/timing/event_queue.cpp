#include <utility>

#include <wave64/models/timing/event_queue.h>

namespace wave64 {

event_queue::event_queue(const sc_core::sc_module_name& name, const clock_domain& domain, float_guard& floats)
    : sc_module(name), clock(domain), floats_(floats) {
  SC_THREAD(run);
  // Waves, atomic units and the platform's memory all run on this stack.
  set_stack_size(1 << 20);
}

sc_core::sc_time event_queue::get_delay_until(cycle target_cycle) const {
  const sc_core::sc_time& now_ticks = sc_core::sc_time_stamp();
  return std::max(clock.get_time_of(target_cycle), now_ticks) - now_ticks;
}

void event_queue::schedule(timed_event& event, cycle target_cycle) {
  if (std::exchange(event.scheduled_, true)) return;
  target_cycle = std::max(target_cycle, now());
  if (target_cycle - now_ < wheel_size) [[likely]] {
    append(event, target_cycle);
  } else {
    overflow_events_.emplace(target_cycle, &event);
  }
  if (is_idle_ && thread_.valid()) wake_event_.notify(get_delay_until(target_cycle));
}

void event_queue::append(timed_event& event, cycle target_cycle) {
  const cycle bucket_index = target_cycle % wheel_size;
  bucket& due_bucket = wheel_[bucket_index];
  event.next_ = nullptr;
  (due_bucket.first == nullptr ? due_bucket.first : due_bucket.last->next_) = &event;
  due_bucket.last = &event;
  occupied_[bucket_index / 64] |= u64{1} << bucket_index % 64;
}

void event_queue::block_until(const bool& done) {
  if (sc_core::sc_get_current_process_handle() == thread_) return fire_until(done);
  ++blocked_thread_count_;
  while (!done) sc_core::wait(progress_event_);
  --blocked_thread_count_;
}

void event_queue::run() {
  thread_ = sc_core::sc_get_current_process_handle();
  is_idle_ = false;
  const auto model_floats = floats_.enter_model();
  fire_until(false);
}

void event_queue::fire_until(const bool& done) {
  const event_rank blocked_rank = current_rank_;
  std::vector<timed_event*> deferred;
  ++nesting_depth_;
  while (!done) {
    bucket& due_bucket = wheel_[now_ % wheel_size];
    timed_event* const event = due_bucket.first;
    if (event == nullptr) {
      advance();
      continue;
    }
    due_bucket.first = event->next_;
    __builtin_prefetch(due_bucket.first);
    if (event->rank_ >= blocked_rank) [[unlikely]] {
      deferred.push_back(event);
      continue;
    }
    event->scheduled_ = false;
    current_rank_ = event->rank_;
    event->fire();
  }
  --nesting_depth_;
  current_rank_ = blocked_rank;
  for (timed_event* event : deferred) append(*event, now_);
}

cycle event_queue::find_next_cycle() const {
  for (cycle scan_cycle = now_; scan_cycle < now_ + wheel_size; scan_cycle = (scan_cycle | 63) + 1) {
    if (const u64 occupied_bits = occupied_[scan_cycle % wheel_size / 64] >> scan_cycle % 64)
      return scan_cycle + first_lane(occupied_bits);
  }
  return overflow_events_.empty() ? invalid_cycle : overflow_events_.begin()->first;
}

bool event_queue::is_due(cycle target_cycle) const {
  return target_cycle != invalid_cycle && !clock.is_stopped() &&
         clock.get_time_of(target_cycle) <= sc_core::sc_time_stamp();
}

/// Advances to the next cycle that has events, and waits if that cycle is ahead of the SystemC time.
void event_queue::advance() {
  occupied_[now_ % wheel_size / 64] &= ~(u64{1} << now_ % 64);
  cycle next = find_next_cycle();
  if (!is_due(next)) {
    const auto host_floats = floats_.leave_model();
    if (on_cycle_end) on_cycle_end();
    if (blocked_thread_count_ != 0) progress_event_.notify();
    if (next != invalid_cycle && !clock.is_stopped()) wake_event_.notify(get_delay_until(next));
    is_idle_ = true;
    wait(wake_event_);
    is_idle_ = false;
    next = find_next_cycle();
    if (!is_due(next)) return;
  }
  now_ = next;
  while (!overflow_events_.empty() && overflow_events_.begin()->first - now_ < wheel_size) {
    append(*overflow_events_.begin()->second, overflow_events_.begin()->first);
    overflow_events_.erase(overflow_events_.begin());
  }
}

}  // namespace wave64
