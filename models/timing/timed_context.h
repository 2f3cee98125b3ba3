// State shared by all timed modules of one GPU.
#pragma once

#include <random>

#include <wave64/models/timing/event_queue.h>
#include <wave64/models/timing/host_prefetch.h>
#include <wave64/models/timing/huge_page_arena.h>
#include <wave64/models/timing/timing_report.h>
#include <wave64/models/timing_config.h>

namespace wave64 {

struct timed_context {
  timed_context(const timing_config& timing, isa::target t, const clock_domain& clock, float_guard& guard)
      : config(timing), target(t), floats(guard), events("events", clock, guard), random_(timing.seed) {}

  huge_page_arena arena;
  const timing_config config;
  const isa::target target;
  float_guard& floats;
  event_queue events;
  timing_counts counts;
  timing_signals signals;
  std::vector<timing_observer*> observers;
  /// Dispatches aborted by a reset that still have outstanding requests. Those requests must not reach memory.
  std::vector<u32> reset_dispatches;

  /// Returns a random delay less than `bound`, or 0 if `seed` is 0. Most delays are short, so that long ones cause
  /// reordering.
  cycle draw_jitter(cycle bound) {
    if (config.seed == 0) return 0;
    const cycle delay = random_() % bound;
    return delay >> random_() % 8;
  }

  template <class Method, class... Arguments>
  void notify(Method method, const Arguments&... arguments) {
    const auto host_floats = floats.leave_model();
    for (timing_observer* observer : observers) (observer->*method)(arguments...);
  }

private:
  std::mt19937 random_;
};

/// One of `instance_count` instances of a contended resource, granted in request order.
class shared_resource {
public:
  shared_resource(timed_context& context, resource kind, unsigned instance_count)
      : busy_cycles_(&context.counts.busy_cycles[kind]), instance_weight_(1.0 / instance_count) {}

  /// Reserves the resource for `cycles`, starting at `earliest` or as soon as it is free. Returns the start cycle.
  cycle reserve(cycle earliest, double cycles) {
    const cycle start = std::max(earliest << fraction_bits, free_time_);
    free_time_ = start + static_cast<cycle>(static_cast<i64>(cycles * (1 << fraction_bits)));
    *busy_cycles_ += cycles * instance_weight_;
    return start >> fraction_bits;
  }
  cycle get_free_cycle() const { return free_time_ >> fraction_bits; }

private:
  static constexpr unsigned fraction_bits = 14;

  double* busy_cycles_;
  double instance_weight_;
  cycle free_time_ = 0;
};

}  // namespace wave64
