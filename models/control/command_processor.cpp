#include <algorithm>
#include <optional>
#include <utility>

#include <wave64/models/control/command_processor.h>
#include <wave64/models/control/packets/aql_queue.h>
#include <wave64/models/control/packets/dma_queue.h>
#include <wave64/models/control/packets/pm4_queue.h>

namespace wave64 {
namespace {

// Bounds of a polling queue's exponential backoff.
constexpr u64 min_poll_cycles = 128;
constexpr u64 max_poll_cycles = 128 * 1024;

constexpr u64 get_queue_bit(unsigned id) { return u64{1} << id; }

}  // namespace

command_processor::command_processor(const sc_core::sc_module_name& name, unsigned queues, lane_adapter& port,
                                     queue_services& services)
    : sc_module(name), port_(port), services_(services), slots_(queues) {
  SC_THREAD(run);
  // Kernels, atomic units and the platform's memory all run on this stack.
  set_stack_size(1 << 20);
}

// Control interface for the register file

u32 command_processor::get_state(unsigned id) const {
  if (!slots_.at(id).queue) return WAVE64_QUEUE_DISABLED;
  if ((stopped_mask_ & get_queue_bit(id)) != 0) return WAVE64_QUEUE_STOPPED;
  if ((runnable_mask_ & get_queue_bit(id)) != 0) return WAVE64_QUEUE_RUNNING;
  return (polling_mask_ & get_queue_bit(id)) != 0 ? WAVE64_QUEUE_POLLING : WAVE64_QUEUE_IDLE;
}

queue_counters command_processor::get_counters(unsigned id) const {
  return slots_.at(id).queue ? slots_[id].queue->get_counters() : queue_counters{};
}

void command_processor::enable(unsigned id) {
  queue_slot& entry = slots_.at(id);
  if (entry.config.type == WAVE64_QUEUE_TYPE_AQL) {
    entry.queue = std::make_unique<aql_queue>(id, entry.config, services_);
  } else if (entry.config.type == pm4_queue_type) {
    entry.queue = std::make_unique<pm4_queue>(id, entry.config, services_);
  } else {
    entry.queue = std::make_unique<dma_queue>(id, entry.config, services_);
  }
}

void command_processor::disable(unsigned id) {
  queue_slot& entry = slots_.at(id);
  if (entry.queue && entry.queue.get() == active_queue_) {
    disabled_active_queue_ = std::move(entry.queue);
    port_.set_aborting(true);
  }
  entry.queue.reset();
  entry.stop = {};
  entry.halt_requested = entry.preemption_requested = false;
  entry.pending_stop.reset();
  entry.time = entry.poll_interval = sc_core::SC_ZERO_TIME;
  // The thread may have a timeout pending for this queue. Wake it, so that an idle GPU has no pending event.
  if (((runnable_mask_ | polling_mask_) & get_queue_bit(id)) != 0) work_event_.notify(sc_core::SC_ZERO_TIME);
  for (u64* queue_mask : {&runnable_mask_, &polling_mask_, &stopped_mask_}) *queue_mask &= ~get_queue_bit(id);
}

void command_processor::ring_doorbell(unsigned id, const sc_core::sc_time& delay) {
  if ((stopped_mask_ & get_queue_bit(id)) != 0) return;
  slots_.at(id).doorbell_rung = true;
  if ((runnable_mask_ & get_queue_bit(id)) != 0) return;
  wake_queue(id, sc_core::sc_time_stamp() + delay);
  work_event_.notify(delay);
}

void command_processor::wake_queue(unsigned id, const sc_core::sc_time& time) {
  slots_[id].time = std::max(slots_[id].time, time);
  slots_[id].needs_sync = true;
  polling_mask_ &= ~get_queue_bit(id);
  runnable_mask_ |= get_queue_bit(id);
}

void command_processor::halt(unsigned id, const sc_core::sc_time& delay) {
  slots_.at(id).halt_requested = (stopped_mask_ & get_queue_bit(id)) == 0;
  ring_doorbell(id, delay);
}

void command_processor::resume(unsigned id, const sc_core::sc_time& delay) {
  slots_.at(id).stop = {};
  stopped_mask_ &= ~get_queue_bit(id);
  ring_doorbell(id, delay);
}

void command_processor::kill(unsigned id, const sc_core::sc_time& delay) {
  slots_.at(id).queue->drop_packet();
  resume(id, delay);
}

void command_processor::preempt(unsigned id) {
  slots_.at(id).preemption_requested = true;
  stopped_mask_ &= ~get_queue_bit(id);
  ring_doorbell(id, sc_core::SC_ZERO_TIME);
}

void command_processor::restore(unsigned id, saved_queue saved) {
  queue_slot& entry = slots_.at(id);
  entry.queue = std::move(saved.queue);
  entry.queue->remap(id, entry.config);
  entry.stop = saved.stop;
  if (entry.stop.cause != WAVE64_STOP_NONE) stopped_mask_ |= get_queue_bit(id);
}

void command_processor::reset() {
  for (unsigned id = 0; id < get_queue_count(); ++id) {
    disable(id);
    slots_[id] = {};
  }
  services_.traps = {};
}

sc_core::sc_time command_processor::get_latest_time() const {
  sc_core::sc_time latest = active_queue_ != nullptr ? services_.clock.get_current_time() : sc_core::sc_time_stamp();
  for (const queue_slot& entry : slots_) latest = std::max(latest, entry.time);
  return latest;
}

void command_processor::on_clock_started() {
  for (queue_slot& entry : slots_) entry.time = std::max(entry.time, sc_core::sc_time_stamp());
  work_event_.notify(sc_core::SC_ZERO_TIME);
}

// Scheduler thread

void command_processor::run() {
  services_.clock.reset();
  for (;;) {
    if (const std::optional<unsigned> id = find_earliest_queue(); !id) {
      wait(work_event_);
      services_.clock.reset();
    } else if (synchronize(*id)) {
      step_queue(*id);
    }
  }
}

sc_core::sc_time command_processor::get_due_time(unsigned id) const {
  return (polling_mask_ & get_queue_bit(id)) != 0 ? slots_[id].poll_time : slots_[id].time;
}

std::optional<unsigned> command_processor::find_earliest_queue() const {
  if (services_.clock.get_domain().is_stopped()) return std::nullopt;
  std::optional<unsigned> earliest;
  for (const unsigned id : lanes_of(runnable_mask_ | polling_mask_)) {
    if (!earliest || get_due_time(id) < get_due_time(*earliest)) earliest = id;
  }
  return earliest;
}

/// Sets the local clock to the queue's time and, if required, synchronizes with the SystemC kernel. Returns false if
/// the caller must select a queue again.
bool command_processor::synchronize(unsigned id) {
  local_clock& clock = services_.clock;
  clock.set(std::max(get_due_time(id), sc_core::sc_time_stamp()) - sc_core::sc_time_stamp());
  if (!slots_[id].needs_sync && !clock.need_sync()) return true;
  wait(clock.get_local_time(), work_event_);
  clock.reset();
  return find_earliest_queue() == id && get_due_time(id) <= sc_core::sc_time_stamp();
}

void command_processor::step_queue(unsigned id) {
  queue_slot& entry = slots_[id];
  const u64 start_stamp = sc_core::sc_time_stamp().value();
  wake_queue(id, get_due_time(id));
  const sc_core::sc_time lag = std::max(entry.time, sc_core::sc_time_stamp()) - entry.time;
  entry.doorbell_rung = entry.needs_sync = false;
  active_queue_ = entry.queue.get();
  if (entry.pending_stop) return report_stop(id);

  const bool is_preempting = entry.preemption_requested;
  const step_result result = run_step(id);
  if (!end_step()) return;
  entry.time = services_.clock.get_current_time();
  if (is_preempting && result == step_result::idle) return finish_preemption(id);
  if (result != step_result::ready) return schedule_queue(id, result);
  // A wait() in another queue delayed this queue by `lag`. Keep its local time, so that it catches up.
  if (sc_core::sc_time_stamp().value() == start_stamp) entry.time -= lag;
}

/// During a preemption, `idle` means that the queue has drained.
step_result command_processor::run_step(unsigned id) {
  queue_slot& entry = slots_[id];
  try {
    if (entry.halt_requested) stop_queue(WAVE64_STOP_HALTED);
    if (!entry.preemption_requested) return entry.queue->step(entry.instruction_limit);
    if (entry.stop.cause == WAVE64_STOP_NONE && !entry.queue->preempt()) return step_result::needs_sync;
    if (!disabled_active_queue_) services_.listener->on_queue_drained(id);
    return step_result::idle;
  } catch (const queue_stop& thrown) {
    if (!disabled_active_queue_) entry.pending_stop = thrown;
    services_.clock.add_cycles(1);
    return step_result::needs_sync;
  }
}

void command_processor::finish_preemption(unsigned id) {
  saved_queue saved{std::move(slots_[id].queue), slots_[id].stop};
  wake_polling_queues(slots_[id].time);
  disable(id);
  services_.listener->on_queue_preempted(id, std::move(saved));
}

void command_processor::wake_polling_queues(const sc_core::sc_time& time) {
  for (const unsigned id : lanes_of(polling_mask_)) wake_queue(id, std::min(time, slots_[id].poll_time));
}

/// Returns false if the queue was disabled during the step.
bool command_processor::end_step() {
  active_queue_ = nullptr;
  if (!disabled_active_queue_) [[likely]] {
    return true;
  }
  disabled_active_queue_.reset();
  port_.set_aborting(false);
  return false;
}

void command_processor::schedule_queue(unsigned id, step_result result) {
  queue_slot& entry = slots_[id];
  entry.needs_sync = true;
  if (result == step_result::needs_sync) {
    // This packet may have satisfied a polling queue's condition.
    wake_polling_queues(entry.time);
    entry.poll_interval = sc_core::SC_ZERO_TIME;
    return;
  }
  if (entry.doorbell_rung) return;
  runnable_mask_ &= ~get_queue_bit(id);
  if (result == step_result::polling) {
    const local_clock& clock = services_.clock;
    entry.poll_interval = std::clamp(2 * entry.poll_interval, clock.cycles_to_time(min_poll_cycles),
                                     clock.cycles_to_time(max_poll_cycles));
    // Under a coarse time resolution, the bounds can round to 0.
    entry.poll_interval = std::max(entry.poll_interval, sc_core::sc_get_time_resolution());
    entry.poll_time = entry.time + entry.poll_interval;
    polling_mask_ |= get_queue_bit(id);
  }
}

void command_processor::report_stop(unsigned id) {
  queue_slot& entry = slots_[id];
  queue_stop reason = *std::exchange(entry.pending_stop, std::nullopt);
  reason.packet_index = entry.queue->get_read_index();
  if (reason.cause != WAVE64_STOP_QUEUE_MEMORY) reason.address_space = entry.config.address_space;
  try {
    entry.queue->on_stop(reason);
  } catch (const queue_stop&) {  // NOLINT(bugprone-empty-catch): the first cause is the one to report
  }
  if (!end_step()) return;
  entry.time = services_.clock.get_current_time();
  entry.stop = reason;
  entry.halt_requested = false;
  runnable_mask_ &= ~get_queue_bit(id);
  stopped_mask_ |= get_queue_bit(id);
  services_.observers.notify(&gpu_observer::queue_stopped, services_.clock.get_current_time(), id, reason);
  services_.listener->on_queue_stopped(id, reason);
  if (entry.preemption_requested) preempt(id);
}

}  // namespace wave64
