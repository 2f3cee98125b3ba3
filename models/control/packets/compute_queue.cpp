#include <limits>
#include <utility>

#include <wave64/models/control/packets/compute_queue.h>
#include <wave64/models/control/packets/fences.h>

namespace wave64 {
namespace {

u32 to_stop_cause(launch_error error) {
  switch (error) {
  case launch_error::empty_grid: return WAVE64_STOP_BAD_GRID;
  case launch_error::workgroup_too_large: return WAVE64_STOP_WORKGROUP_TOO_LARGE;
  case launch_error::lds_too_large: return WAVE64_STOP_LDS_TOO_LARGE;
  case launch_error::too_many_registers: return WAVE64_STOP_TOO_MANY_REGISTERS;
  case launch_error::scratch_too_small: return WAVE64_STOP_SCRATCH_TOO_SMALL;
  case launch_error::bad_descriptor: break;
  }
  return WAVE64_STOP_BAD_DESCRIPTOR;
}

u32 to_stop_cause(fault_kind kind) {
  switch (kind) {
  case fault_kind::memory: return WAVE64_STOP_WAVE_MEMORY;
  case fault_kind::illegal_instruction: return WAVE64_STOP_ILLEGAL_INSTRUCTION;
  case fault_kind::unsupported_instruction: return WAVE64_STOP_UNSUPPORTED_INSTRUCTION;
  case fault_kind::trap: break;
  }
  return WAVE64_STOP_TRAP;
}

[[noreturn]] void throw_wave_fault(const wave_fault& fault) {
  queue_stop stop;
  stop.cause = to_stop_cause(fault.kind);
  stop.has_wave = true;
  stop.fault = fault;
  throw stop;
}

}  // namespace

step_result compute_queue::step(u64 instruction_limit) {
  instruction_limit_ = instruction_limit;
  // The driver may have moved the queue's memory meanwhile.
  if (std::exchange(was_preempted_, false)) acquire_fence(services_, WAVE64_FENCE_SYSTEM);
  return step_packet();
}

kernel_launch compute_queue::create_launch() {
  kernel_launch launch;
  launch.address_space = config_.address_space;
  launch.doorbell_id = config_.amd ? config_.amd->doorbell_id : id_;
  launch.trap_handler = services_.traps[config_.address_space].handler;
  launch.trap_memory = services_.traps[config_.address_space].memory;
  launch.clock_offset_ns = services_.clock_offsets[id_];
  launch.on_interrupt = [this](u32 m0) { post_event(WAVE64_EVENT_WAVE, m0); };
  return launch;
}

void compute_queue::start_dispatch(const kernel_launch& launch, const sc_core::sc_time& start_time) {
  if (const auto error = services_.dispatcher.check_launch(launch)) stop_queue(to_stop_cause(*error));
  kernel_object_ = launch.descriptor_address;
  dispatch_start_time_ = start_time;
  dispatch_ = services_.dispatcher.start(launch);
}

std::optional<step_result> compute_queue::run_dispatch() {
  u64 instruction_budget = std::numeric_limits<u64>::max();
  if (instruction_limit_ != 0) {
    const u64 executed_count = counters_.execution.wave_instructions + dispatch_->get_counts().wave_instructions;
    instruction_budget = instruction_limit_ - std::min(executed_count, instruction_limit_);
  }
  switch (dispatch_->run_slice(services_.clock.get_delay(), instruction_budget)) {
  case dispatch_state::running:
    if (instruction_budget == 0) stop_queue(WAVE64_STOP_INSTRUCTION_LIMIT);
    return step_result::ready;
  case dispatch_state::waiting: return step_result::polling;
  case dispatch_state::halted: stop_queue(WAVE64_STOP_DEADLOCK);
  case dispatch_state::faulted: throw_wave_fault(dispatch_->get_fault());
  case dispatch_state::done: break;
  }
  services_.observers.notify(&gpu_observer::dispatch_ended,
                             dispatch_record{id_, read_index_, kernel_object_, dispatch_->get_counts(),
                                             dispatch_start_time_, now(), dispatch_->get_timing()});
  compute_queue::drop_packet();
  return std::nullopt;
}

void compute_queue::drop_packet() {
  counters_ = get_counters();
  dispatch_.reset();
}

void compute_queue::on_stop(queue_stop& stop) {
  if (!dispatch_) return;
  dispatch_->pause();
  if (!stop.has_wave) record_next_wave(stop);
}

bool compute_queue::preempt() {
  const dispatch_state state = dispatch_ ? dispatch_->preempt(services_.clock.get_delay()) : dispatch_state::waiting;
  if (state == dispatch_state::faulted) throw_wave_fault(dispatch_->get_fault());
  if (state == dispatch_state::running) return false;
  release_fence(services_, WAVE64_FENCE_SYSTEM);
  return was_preempted_ = true;
}

void compute_queue::remap(unsigned id, const queue_config& config) {
  packet_queue::remap(id, config);
  if (dispatch_) dispatch_->set_address_space(config.address_space);
}

void compute_queue::record_next_wave(queue_stop& stop) {
  if (dispatch_->get_resident_wave_count() == 0) return;
  const wave_snapshot wave = dispatch_->inspect_wave(0);
  stop.has_wave = true;
  stop.fault.location = wave.location;
  stop.fault.instruction = wave.instruction;
  if (wave.instruction != std::array<u32, 2>{}) return;
  for (unsigned n = 0; n < 2; ++n) {
    stop.fault.instruction[n] = memory_.read<u32>(wave.location.pc + 4 * n, access_kind::fetch);
  }
}

queue_counters compute_queue::get_counters() const {
  queue_counters sum = counters_;
  if (dispatch_) {
    const execution_counts& dispatch_counts = dispatch_->get_counts();
    sum.execution.wave_instructions += dispatch_counts.wave_instructions;
    sum.execution.lane_transactions += dispatch_counts.lane_transactions;
    sum.execution.waves += dispatch_counts.waves;
    sum.execution.cycles += dispatch_counts.cycles;
    sum.workgroups += dispatch_->get_completed_workgroup_count();
  }
  return sum;
}

}  // namespace wave64
