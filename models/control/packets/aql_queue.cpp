// The packet state machine, and all packet types except kernel dispatch.
#include <algorithm>
#include <utility>

#include <wave64/models/control/packets/aql_queue.h>
#include <wave64/models/control/packets/fences.h>
#include <wave64/models/control/packets/pm4_packet.h>

namespace wave64 {
namespace {

/// Returns the inactive-signal code that ROCm's runtime expects for `cause`, or 0 if there is none.
i64 to_inactive_code(u32 cause) {
  switch (cause) {
  case WAVE64_STOP_BAD_PACKET:
  case WAVE64_STOP_UNSUPPORTED_PACKET: return WAVE64_INACTIVE_BAD_PACKET;
  case WAVE64_STOP_BAD_GRID: return WAVE64_INACTIVE_BAD_GRID;
  case WAVE64_STOP_WORKGROUP_TOO_LARGE: return WAVE64_INACTIVE_BAD_WORKGROUP;
  case WAVE64_STOP_SCRATCH_TOO_SMALL:
  case WAVE64_STOP_LDS_TOO_LARGE: return WAVE64_INACTIVE_BAD_LDS;
  case WAVE64_STOP_TOO_MANY_REGISTERS: return WAVE64_INACTIVE_BAD_REGISTERS;
  case WAVE64_STOP_BAD_DESCRIPTOR: return WAVE64_INACTIVE_BAD_CODE;
  default: return 0;
  }
}

/// Returns the code that the trap handler would store on a card, for an exception that the model raises no trap for.
i64 to_exception_code(const queue_stop& stop) {
  if (stop.cause == WAVE64_STOP_ILLEGAL_INSTRUCTION || stop.cause == WAVE64_STOP_UNSUPPORTED_INSTRUCTION)
    return WAVE64_INACTIVE_ILLEGAL_INSTRUCTION;
  return stop.cause == WAVE64_STOP_WAVE_MEMORY && is_aperture_violation(stop.fault) ? WAVE64_INACTIVE_APERTURE_VIOLATION
                                                                                    : 0;
}

}  // namespace

step_result aql_queue::step(u64 instruction_limit) {
  // The driver may have moved the queue's memory meanwhile.
  if (std::exchange(was_preempted_, false)) acquire_fence(services_, WAVE64_FENCE_SYSTEM);
  switch (phase_) {
  case phase::open_ring: return open_ring();
  case phase::fetch_packet: return fetch_packet();
  case phase::start_packet: return start_packet();
  case phase::await_scratch: return await_scratch();
  case phase::await_signals: return await_signals();
  case phase::run_pm4: return run_pm4();
  case phase::run_kernel: return run_kernel(instruction_limit);
  case phase::free_slot: return free_slot();
  case phase::signal: return signal_completion();
  case phase::notify_completion: return notify_completion();
  case phase::return_scratch: return return_scratch();
  case phase::await_scratch_return: break;
  }
  return await_scratch_return();
}

step_result aql_queue::set_phase(phase next, step_result result) {
  phase_ = next;
  return result;
}

step_result aql_queue::open_ring() {
  check_ring();
  read_index_ = memory_.load<u64>(config_.read_pointer);
  return set_phase(phase::fetch_packet);
}

step_result aql_queue::fetch_packet() {
  if (memory_.load<u64>(config_.write_pointer) <= read_index_) return step_result::idle;
  // A producer reserves the slot first, and rings the doorbell again after writing the header.
  if ((memory_.load<u16>(get_packet_address()) & 0xff) == WAVE64_PACKET_INVALID) return step_result::idle;
  packet_ = {};
  return set_phase(phase::start_packet);
}

step_result aql_queue::start_packet() {
  packet_ = memory_.read<wave64_packet>(get_packet_address());
  completion_signal_ = packet_.dispatch.completion_signal;
  used_scratch_ = false;
  start_time_ = now();
  services_.observers.notify(&gpu_observer::aql_packet_started, start_time_, id_, read_index_,
                             std::span(packet_.dwords));
  services_.clock.add_cycles(packet_cycles);

  // Before gfx9, the runtime fills the entire slot with PM4 commands.
  if (has_feature(services_.target, feature::legacy_queues) && pm4::is_header(packet_.dwords[0])) {
    packet_.dwords[0] = WAVE64_PACKET_VENDOR;
    completion_signal_ = 0;
    return start_pm4(get_packet_address(), WAVE64_PACKET_BYTES);
  }

  const u32 acquire = get_fence_scope(WAVE64_HEADER_ACQUIRE_SHIFT);
  if (std::max(acquire, get_fence_scope(WAVE64_HEADER_RELEASE_SHIFT)) > WAVE64_FENCE_SYSTEM) {
    stop_queue(WAVE64_STOP_BAD_PACKET);
  }
  switch (get_packet_type()) {
  case WAVE64_PACKET_DISPATCH: acquire_fence(services_, acquire); return launch_kernel();
  case WAVE64_PACKET_BARRIER_AND:
  case WAVE64_PACKET_BARRIER_OR: return set_phase(phase::await_signals);
  case WAVE64_PACKET_VENDOR: return start_vendor_packet();
  case WAVE64_PACKET_AGENT_DISPATCH: stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  default: stop_queue(WAVE64_STOP_BAD_PACKET);
  }
}

step_result aql_queue::start_vendor_packet() {
  switch (packet_.pm4.format & 0xff) {
  case WAVE64_VENDOR_PM4:
    return start_pm4(get_packet_address() + offsetof(wave64_pm4_packet, jump), sizeof packet_.pm4.jump);
  case WAVE64_VENDOR_BARRIER_VALUE:
    if (packet_.barrier_value.condition > WAVE64_GREATER_OR_EQUAL) stop_queue(WAVE64_STOP_BAD_PACKET);
    return set_phase(phase::await_signals);
  default: stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  }
}

step_result aql_queue::start_pm4(u64 address, u64 byte_count) {
  pm4_engine_.reset();
  pm4_commands_ = {.base = address, .end = byte_count};
  return set_phase(phase::run_pm4);
}

step_result aql_queue::run_pm4() {
  const step_result result = pm4_engine_.run(pm4_commands_);
  return result == step_result::idle ? finish_packet() : result;
}

step_result aql_queue::await_signals() {
  auto& signals = packet_.barrier.signals;
  bool is_satisfied = false;
  if (get_packet_type() == WAVE64_PACKET_BARRIER_AND) {
    // Each signal must be observed at 0 once; they need not be 0 simultaneously.
    for (u64& signal : signals) {
      if (signal != 0 && read_signal_value(signal) == 0) signal = 0;
    }
    is_satisfied = std::ranges::all_of(signals, [](u64 signal) { return signal == 0; });
  } else if (get_packet_type() == WAVE64_PACKET_BARRIER_OR) {
    is_satisfied =
        std::ranges::any_of(signals, [&](u64 signal) { return signal != 0 && read_signal_value(signal) == 0; });
  } else {
    is_satisfied = is_barrier_value_satisfied();
  }
  if (!is_satisfied) return step_result::polling;
  acquire_fence(services_, get_fence_scope(WAVE64_HEADER_ACQUIRE_SHIFT));
  return finish_packet();
}

bool aql_queue::is_barrier_value_satisfied() {
  const wave64_barrier_value_packet& barrier = packet_.barrier_value;
  if (barrier.signal == 0) return true;
  const i64 value = read_signal_value(barrier.signal) & barrier.mask;
  switch (barrier.condition) {
  case WAVE64_EQUAL: return value == barrier.value;
  case WAVE64_NOT_EQUAL: return value != barrier.value;
  case WAVE64_LESS: return value < barrier.value;
  default: return value >= barrier.value;
  }
}

step_result aql_queue::finish_packet() {
  release_fence(services_, get_fence_scope(WAVE64_HEADER_RELEASE_SHIFT));
  end_time_ = now();
  ++counters_.packets;
  return set_phase(phase::free_slot, step_result::needs_sync);
}

/// The slot is freed only after completion, because a kernel reads its dispatch packet.
step_result aql_queue::free_slot() {
  memory_.store<u16>(get_packet_address(), WAVE64_PACKET_INVALID);
  memory_.store<u64>(config_.read_pointer, read_index_ + 1);
  ++read_index_;
  return set_phase(phase::signal);
}

step_result aql_queue::signal_completion() {
  if (completion_signal_ == 0) return set_phase(phase::return_scratch);
  if ((read_properties() & WAVE64_PROPERTY_PROFILING) != 0) {
    memory_.store(completion_signal_ + offsetof(wave64_signal, start_time), get_timestamp(start_time_));
    memory_.store(completion_signal_ + offsetof(wave64_signal, end_time), get_timestamp(end_time_));
  }
  // The runtime may free the signal as soon as its value changes, so read the mailbox first.
  mailbox_ = read_mailbox(completion_signal_);
  memory_.add(completion_signal_ + offsetof(wave64_signal, value), ~u64{0});
  return set_phase(phase::notify_completion, step_result::needs_sync);
}

step_result aql_queue::notify_completion() {
  send_event(mailbox_);
  return set_phase(phase::return_scratch);
}

aql_queue::mailbox aql_queue::read_mailbox(u64 signal) {
  return {memory_.load<u64>(signal + offsetof(wave64_signal, mailbox)),
          memory_.load<u32>(signal + offsetof(wave64_signal, event_id))};
}

void aql_queue::send_event(const mailbox& destination) {
  if (destination.address == 0) return;
  memory_.store<u64>(destination.address, destination.event_id);
  post_event(WAVE64_EVENT_SIGNAL, destination.event_id);
}

bool aql_queue::set_inactive_signal(i64 code) {
  const u64 signal = read_inactive_signal();
  if (signal == 0) return false;
  const mailbox destination = read_mailbox(signal);
  memory_.store(signal + offsetof(wave64_signal, value), code);
  send_event(destination);
  return true;
}

void aql_queue::on_stop(queue_stop& stop) {
  const bool has_packet = phase_ >= phase::start_packet && phase_ <= phase::run_kernel;
  if (has_packet && get_packet_type() == WAVE64_PACKET_DISPATCH) stop.kernel_object = packet_.dispatch.kernel_object;
  if (phase_ == phase::run_pm4) stop.pm4_header = pm4_engine_.get_current_header();
  if (dispatch_) dispatch_->pause();
  if (dispatch_ && !stop.has_wave) record_next_wave(stop);
  if (const i64 code = config_.amd ? to_exception_code(stop) : 0) set_inactive_signal(code);
  if (const i64 code = to_inactive_code(stop.cause)) set_inactive_signal(code);
}

void aql_queue::drop_packet() {
  counters_ = get_counters();
  dispatch_.reset();
  completion_signal_ = 0;
  mailbox_ = {};
  if (phase_ >= phase::start_packet && phase_ <= phase::run_kernel) phase_ = phase::free_slot;
  if (phase_ >= phase::return_scratch) phase_ = phase::fetch_packet;
}

}  // namespace wave64
