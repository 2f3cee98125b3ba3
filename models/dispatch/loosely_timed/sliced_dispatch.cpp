#include <cmath>

#include <wave64/models/dispatch/loosely_timed/sliced_dispatch.h>

namespace wave64 {
namespace {

using sc_core::sc_time;

/// In instructions. Short work-groups run back to back for this long before control returns to the command processor.
constexpr u64 serial_slice_instructions = 16384;
/// The same for each thread of a parallel slice. The threads synchronise at its end.
constexpr u64 parallel_slice_instructions = 1 << 19;

/// The maximum time advance of a slice in which all waves wait, and therefore the maximum latency of a halt.
constexpr u64 max_idle_cycles = 128 * 1024;
/// Enough to amortise a yield, so that a hung kernel reaches its instruction limit quickly.
constexpr unsigned max_polls_per_time_slice = 64;

bool is_live(const resident_wave& wave) { return wave.state != wave_state::ended; }

}  // namespace

sliced_dispatch::sliced_dispatch(shader_resources& resources, code_registry<isa::code_cache>& code,
                                 host_threads& threads, const kernel_launch& launch, u32 dispatch_id)
    : resources_(resources),
      code_(code),
      threads_(threads),
      launch_(launch),
      dispatch_id_(dispatch_id),
      options_(get_code_options(launch.descriptor, resources.config)) {
  const workgroup_queue::unit_span units(resources.units);
  const auto count = std::min(threads.get_count(), static_cast<unsigned>(units.size()));
  const u64 capacity = compute_unit::get_capacity(resources.config, get_requirements(launch, resources.config.target));
  for (unsigned n = 0; n < count; ++n) {
    const std::size_t first = n * units.size() / count;
    const auto local_units = units.subspan(first, (n + 1) * units.size() / count - first);
    queues_.emplace_back(launch_, options_.machine, resources.clock, local_units,
                         grid_partition{&next_workgroup_, n, count, local_units.size() * capacity});
  }
  busy_simd_count_ = std::min(queues_[0].grid.get_total_wave_count(), static_cast<double>(simds_per_cu * units.size()));
}

std::shared_ptr<isa::code_cache> sliced_dispatch::get_code_cache(std::size_t queue_index) const {
  return code_.get_code(launch_.address_space, options_, queue_index);
}

dispatch_state sliced_dispatch::run_slice(sc_time& delay, u64 max_instructions) {
  if (wake_cycle_ != 0) {
    if (idle_until(wake_cycle_, max_idle_cycles, delay)) return dispatch_state::running;
    wake_cycle_ = 0;
  }
  const dispatch_state state = run_waves(delay, max_instructions);
  // A wave's clock can be ahead, and no wave may have read a time after the end of its dispatch.
  if (state == dispatch_state::done) idle_until(latest_wave_cycle_, idle_interval::never, delay);
  return state;
}

dispatch_state sliced_dispatch::preempt(sc_time& delay) {
  // A pending retry refers to the present address space.
  if (has_faulted_queue())
    return run_waves(delay, 1) == dispatch_state::faulted ? dispatch_state::faulted : dispatch_state::running;
  for (workgroup_queue& queue : queues_) queue.preempt();
  return dispatch_state::waiting;
}

std::size_t sliced_dispatch::get_saved_wave_count() const {
  std::size_t count = 0;
  for (const workgroup_queue& queue : queues_) count += queue.grid.get_saved_wave_count();
  return count;
}

bool sliced_dispatch::has_faulted_queue() const {
  return std::ranges::count(queues_, dispatch_state::faulted, &workgroup_queue::get_state) != 0;
}

dispatch_state sliced_dispatch::run_waves(sc_time& delay, u64 max_instructions) {
  if (!arguments_preloaded_ && !preload_arguments(delay)) return dispatch_state::faulted;
  const auto model_floats = resources_.port.floats.enter_model();
  if (can_run_parallel(max_instructions)) {
    run_parallel(delay);
    // The next slice retries the faults serially.
    return has_faulted_queue() ? dispatch_state::running : get_combined_state();
  }

  const auto faulted = std::ranges::find(queues_, dispatch_state::faulted, &workgroup_queue::get_state);
  if (faulted != queues_.end()) current_queue_ = static_cast<std::size_t>(faulted - queues_.begin());
  run_serial(delay, max_instructions);
  if (queues_[current_queue_].get_state() != dispatch_state::faulted) return get_combined_state();
  fault_ = queues_[current_queue_].get_fault();
  return dispatch_state::faulted;
}

bool sliced_dispatch::preload_arguments(sc_time& delay) {
  for (workgroup_queue& queue : queues_) {
    if (const auto fault = queue.grid.abi.preload_arguments(resources_.port, delay)) {
      fault_ = *fault;
      return false;
    }
  }
  return arguments_preloaded_ = true;
}

bool sliced_dispatch::can_run_parallel(u64 max_instructions) const {
  return queues_.size() > 1 && max_instructions / queues_.size() >= parallel_slice_instructions &&
         counts_.wave_instructions >= serial_until_ && !has_faulted_queue();
}

void sliced_dispatch::run_serial(sc_time& delay, u64 max_instructions) {
  workgroup_queue& queue = queues_[current_queue_];
  const auto code = get_code_cache(current_queue_);
  run_context context{launch_,
                      dispatch_id_,
                      *code,
                      delay,
                      resources_.clock,
                      queue.waits,
                      std::min(max_instructions, max_instruction_limit)};
  // The other threads wait during a retry, so it gets the minimum instruction budget.
  const bool is_retry = queues_.size() > 1 && queue.get_state() == dispatch_state::faulted;
  const u64 previous_progress_count = queue.waits.progress_count;
  queue.run(context, is_retry ? 1 : serial_slice_instructions);
  // Report the PC at which max_instructions was reached.
  if (queue.get_state() == dispatch_state::running && context.instruction_count == context.instruction_limit)
    queue.prefetch_instruction(context);
  accumulate_counts(context, delay);

  if (queue.waits.progress_count != previous_progress_count) {
    reset_idle_intervals();
    for (workgroup_queue& other : queues_) other.waits.polls_per_time_slice = 1;
  } else if (are_all_queues_idle()) {
    schedule_wake_up();
  }
}

void sliced_dispatch::run_parallel(sc_time& delay) {
  struct alignas(64) thread_slice {
    std::shared_ptr<isa::code_cache> code;
    sc_time delay;
    std::optional<run_context> context;
  };
  std::vector<thread_slice> slices(queues_.size());
  alignas(64) std::atomic<bool> stop_requested = false;
  for (std::size_t n = 0; n < slices.size(); ++n) {
    thread_slice& slice = slices[n];
    slice.code = get_code_cache(n);
    slice.delay = delay;
    slice.context.emplace(run_context{launch_, dispatch_id_, *slice.code, slice.delay, resources_.clock,
                                      queues_[n].waits, parallel_slice_instructions, &stop_requested});
  }

  resources_.port.set_dmi_only(true);
  threads_.run([&](unsigned n) {
    if (n >= slices.size()) return;
    float_guard thread_floats;
    const auto model_floats = thread_floats.enter_model();
    run_context& context = *slices[n].context;
    dispatch_state state = dispatch_state::running;
    bool needs_systemc = false;
    while (state == dispatch_state::running && !needs_systemc && !stop_requested) {
      state = queues_[n].run(context, serial_slice_instructions / 16);
      needs_systemc = state == dispatch_state::faulted || context.instruction_count == context.instruction_limit ||
                      context.invalidates_code || !context.interrupts.empty();
      if (queues_[n].is_idle()) break;
    }
    if (needs_systemc) stop_requested = true;
  });
  resources_.port.set_dmi_only(false);

  for (const thread_slice& slice : slices) delay = std::max(delay, slice.delay);
  for (const thread_slice& slice : slices) accumulate_counts(*slice.context, delay);

  // Threads that wait for each other would synchronise at every handoff, which is slower than running them serially.
  if (are_all_queues_idle()) serial_until_ = counts_.wave_instructions + parallel_slice_instructions;
  reset_idle_intervals();
}

bool sliced_dispatch::are_all_queues_idle() const {
  return std::ranges::all_of(queues_,
                             [](const workgroup_queue& queue) { return !queue.has_work() || queue.is_idle(); });
}

void sliced_dispatch::reset_idle_intervals() {
  for (workgroup_queue& queue : queues_) queue.waits.idle = {};
}

/// Time skips ahead only while every wave waits, so that no timeout expires while its producer still has work.
void sliced_dispatch::schedule_wake_up() {
  idle_interval all;
  for (const workgroup_queue& queue : queues_)
    all.add_wave(queue.waits.idle.min_wave_cycle, queue.waits.idle.min_wake_cycle);
  reset_idle_intervals();
  if (all.min_wave_cycle == idle_interval::never) return;
  const bool waits_for_clock = all.min_wake_cycle != idle_interval::never;
  wake_cycle_ = waits_for_clock ? all.min_wake_cycle : all.min_wave_cycle;
  for (workgroup_queue& queue : queues_) {
    unsigned& poll_count = queue.waits.polls_per_time_slice;
    poll_count = waits_for_clock ? 1 : std::min(poll_count + 1, max_polls_per_time_slice);
  }
}

/// Returns whether `max_cycles` passed.
bool sliced_dispatch::idle_until(u64 cycle, u64 max_cycles, sc_time& delay) {
  const u64 now = resources_.clock.get_cycle_at(sc_core::sc_time_stamp() + delay);
  const u64 cycles = std::min(cycle - std::min(cycle, now), max_cycles);
  idle_cycles_ += cycles;
  advance_cycles(cycles, delay);
  return cycles == max_cycles;
}

void sliced_dispatch::advance_cycles(u64 cycles, sc_time& delay) {
  delay += resources_.clock.get_increment(counts_.cycles, cycles);
  counts_.cycles += cycles;
}

/// Leaves `current_queue_` at a queue that is in the state returned.
dispatch_state sliced_dispatch::get_combined_state() {
  using enum dispatch_state;
  for (const dispatch_state candidate : {faulted, running, halted, waiting}) {
    for (std::size_t attempt = 0; attempt < queues_.size(); ++attempt) {
      if (++current_queue_ == queues_.size()) current_queue_ = 0;
      const workgroup_queue& queue = queues_[current_queue_];
      if (queue.has_work() && queue.get_state() == candidate) return candidate == faulted ? running : candidate;
    }
  }
  return done;
}

/// Hardware runs these waves concurrently, so time advances by their issue cycles divided by `busy_simd_count_`.
void sliced_dispatch::accumulate_counts(const run_context& context, sc_time& delay) {
  wave_cycles_ += context.cycle_count;
  const u64 cycles = static_cast<u64>(std::ceil(static_cast<double>(wave_cycles_) / busy_simd_count_)) + idle_cycles_;
  advance_cycles(std::max(cycles, counts_.cycles + 1) - counts_.cycles, delay);
  latest_wave_cycle_ = std::max(latest_wave_cycle_, context.latest_wave_cycle);
  counts_.wave_instructions += context.instruction_count;
  counts_.lane_transactions += context.lane_transactions;
  counts_.waves = 0;
  for (const workgroup_queue& queue : queues_) counts_.waves += queue.grid.get_started_wave_count();

  if (context.invalidates_code) code_.invalidate();
  for (const u32 m0 : context.interrupts) {
    if (launch_.on_interrupt) launch_.on_interrupt(m0);
  }
}

u64 sliced_dispatch::get_completed_workgroup_count() const {
  u64 count = 0;
  for (const workgroup_queue& queue : queues_) count += queue.get_completed_count();
  return count;
}

std::size_t sliced_dispatch::get_resident_wave_count() const {
  std::size_t count = 0;
  for (const workgroup_queue& queue : queues_) {
    for (workgroup* group : queue.get_resident_groups())
      count += static_cast<std::size_t>(std::ranges::count_if(group->get_waves(), is_live));
  }
  return count;
}

wave_snapshot sliced_dispatch::inspect_wave(std::size_t remaining_index) const {
  for (std::size_t queue_offset = 0; queue_offset < queues_.size(); ++queue_offset) {
    const std::size_t queue_index = (current_queue_ + queue_offset) % queues_.size();
    for (workgroup* group : queues_[queue_index].get_resident_groups()) {
      for (unsigned n = 0; n < group->resources.wave_count; ++n) {
        const unsigned wave_index = (group->current_wave + n) % group->resources.wave_count;
        if (is_live(group->slots.at(wave_index)) && remaining_index-- == 0)
          return take_snapshot(*group, wave_index, *get_code_cache(queue_index));
      }
    }
  }
  return {};
}

}  // namespace wave64
