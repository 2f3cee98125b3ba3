// The event scheduler of approximately-timed mode. One SystemC thread fires the events of all timed modules,
// synchronized with the SystemC time, because a process and an `sc_event` per hop would cost more than the modelled
// work.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include <systemc>

#include <wave64/models/timing/clock_domain.h>
#include <wave64/tlm/float_guard.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

using cycle = u64;
inline constexpr cycle invalid_cycle = ~cycle{0};

/// An event may block on events of lower rank. While it is blocked, events of equal or higher rank are deferred.
enum class event_rank : u8 { memory, routing, wave, none };

class timed_event {
public:
  explicit timed_event(event_rank rank = event_rank::memory) : rank_(rank) {}
  timed_event(const timed_event&) = delete;
  timed_event& operator=(const timed_event&) = delete;
  virtual ~timed_event() = default;

  virtual void fire() = 0;
  bool is_scheduled() const { return scheduled_; }

private:
  friend class event_queue;
  timed_event* next_ = nullptr;
  event_rank rank_;
  bool scheduled_ = false;
};

class callback_event final : public timed_event {
public:
  explicit callback_event(std::function<void()> action, event_rank rank = event_rank::memory)
      : timed_event(rank), action_(std::move(action)) {}
  void fire() override { action_(); }

private:
  std::function<void()> action_;
};

class event_queue : public sc_core::sc_module {
public:
  const clock_domain& clock;
  /// Called after all events of a cycle have fired.
  std::function<void()> on_cycle_end;

  event_queue(const sc_core::sc_module_name& name, const clock_domain& domain, float_guard& floats);

  /// False while an event is blocked, or is suspended by a wait() in external code.
  bool is_between_events() const { return is_idle_ && nesting_depth_ == 1; }
  cycle now() const { return is_idle_ ? get_cycle_after(sc_core::SC_ZERO_TIME) : now_; }
  // Conversions to and from TLM timing annotations. With a coarse time resolution, several cycles map to one time.
  cycle get_cycle_after(const sc_core::sc_time& delay) const {
    return std::max(clock.get_cycle_at(sc_core::sc_time_stamp() + delay), now_);
  }
  sc_core::sc_time get_delay_until(cycle target_cycle) const;

  /// Events of the same cycle fire in call order. Has no effect if `event` is already scheduled.
  void schedule(timed_event& event, cycle target_cycle);

  void on_frequency_changed() { wake_event_.notify(sc_core::SC_ZERO_TIME); }

  /// Returns once an event has set `done`. May be called from any SystemC thread or from an event.
  void block_until(const bool& done);

private:
  using SC_CURRENT_USER_MODULE = event_queue;
  static constexpr cycle wheel_size = 8192;
  struct bucket {
    timed_event* first = nullptr;
    timed_event* last = nullptr;
  };

  void run();
  void fire_until(const bool& done);
  void append(timed_event& event, cycle target_cycle);
  cycle find_next_cycle() const;
  bool is_due(cycle target_cycle) const;
  void advance();

  float_guard& floats_;
  cycle now_ = 0;
  std::vector<bucket> wheel_{wheel_size};
  std::array<u64, wheel_size / 64> occupied_{};
  std::multimap<cycle, timed_event*> overflow_events_;
  event_rank current_rank_ = event_rank::none;
  bool is_idle_ = true;
  unsigned nesting_depth_ = 0;
  unsigned blocked_thread_count_ = 0;
  sc_core::sc_process_handle thread_;
  sc_core::sc_event wake_event_;
  sc_core::sc_event progress_event_;
};

}  // namespace wave64
