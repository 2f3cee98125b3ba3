#include <algorithm>

#include <wave64/models/compute_unit/wait_tracker.h>

namespace wave64 {
namespace {

/// A longer loop with state counts as computation, such as a search that tests an abort flag.
constexpr u64 max_spin_instructions = 256;

u64 get_wake_cycle(const std::optional<stateless_loop>& loop, u64 cycle) {
  if (!loop) return cycle;
  if (!loop->exit_cycle) return idle_interval::never;
  if (!loop->reads_memory) return *loop->exit_cycle;
  // Another queue or the platform may write at any time. The wave detects that within 1/64 of its wait so far.
  return std::min(*loop->exit_cycle, cycle + (cycle - loop->analysis_cycle) / 64);
}

}  // namespace

bool wait_tracker::classify_time_slice(const isa::wave& w, poll_detector* detector, bool has_polled,
                                       isa::code_cache& code, u64 cycle) {
  const bool sleeps = w.sleep_cycles != 0;
  has_waiting_wave_ |= has_polled || sleeps;
  if (detector == nullptr) {
    idle.add_wave(cycle, cycle);
    return false;
  }
  poll_detector::polling_loop& loop = detector->loop;
  const bool only_repeated = !detector->consume_progress();
  if (has_polled && only_repeated) update_analysis(w, loop, code, cycle);

  const bool spins = has_polled && (loop.stateless || loop.instructions <= max_spin_instructions);
  if (sleeps || (only_repeated && (spins || w.event == isa::wave_event::barrier))) {
    idle.add_wave(cycle, get_wake_cycle(loop.stateless, cycle));
  } else {
    ++progress_count;
  }
  return has_polled && (loop.is_coherent || loop.stateless);
}

void wait_tracker::update_analysis(const isa::wave& w, poll_detector::polling_loop& loop, isa::code_cache& code,
                                   u64 cycle) {
  // An outer loop can start the next wait at the same PC.
  if (loop.stateless && loop.stateless->exit_cycle.value_or(idle_interval::never) <= cycle) {
    loop = {.is_coherent = loop.is_coherent, .stateless = {}};
  }
  const bool can_continue = w.event == isa::wave_event::none || w.event == isa::wave_event::yielded;
  if (loop.stateless || loop.iterations < loop.next_analysis_iteration || !can_continue) return;
  loop.next_analysis_iteration = 2 * loop.iterations;
  loop.stateless = analyzer_.analyze(w, code, loop.instructions, cycle);
}

}  // namespace wave64
