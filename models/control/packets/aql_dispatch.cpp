// Kernel dispatch packets, and the protocol that requests scratch memory from the runtime.
#include <limits>

#include <wave64/models/control/packets/aql_queue.h>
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

step_result aql_queue::launch_kernel() {
  const u32 dimensions = packet_.dispatch.dimensions;
  if (dimensions < 1 || dimensions > 3) stop_queue(WAVE64_STOP_BAD_GRID);
  if (packet_.dispatch.kernel_object == 0) stop_queue(WAVE64_STOP_BAD_DESCRIPTOR);

  const kernel_launch launch = build_launch(memory_.read<wave64_queue_descriptor>(get_descriptor_address()));
  if (const auto error = services_.dispatcher.check_launch(launch)) {
    const bool can_request_scratch =
        *error == launch_error::scratch_too_small && launch.scratch_per_wave() <= u64{WAVE64_SCRATCH_MAX_KIB} * 1024;
    if (!can_request_scratch || !set_inactive_signal(WAVE64_INACTIVE_NEEDS_SCRATCH)) stop_queue(to_stop_cause(*error));
    return set_phase(phase::await_scratch, step_result::polling);
  }
  used_scratch_ = launch.private_segment_size != 0;
  dispatch_ = services_.dispatcher.start(launch);
  return set_phase(phase::run_kernel);
}

kernel_launch aql_queue::build_launch(const wave64_queue_descriptor& queue) {
  const wave64_dispatch_packet& packet = packet_.dispatch;
  kernel_launch launch;
  launch.address_space = config_.address_space;
  launch.descriptor = memory_.read<kernel_descriptor>(packet.kernel_object);
  launch.descriptor_address = packet.kernel_object;
  for (unsigned axis = 0; axis < packet.dimensions; ++axis) {
    launch.grid[axis] = packet.grid[axis];
    launch.workgroup[axis] = packet.workgroup[axis];
  }
  launch.group_segment_size = packet.group_segment_size;
  launch.private_segment_size = packet.private_segment_size;
  launch.kernarg_address = packet.kernarg_address;
  launch.packet_address = get_packet_address();
  launch.packet_id = read_index_;

  launch.queue_address = get_descriptor_address();
  launch.doorbell_id = config_.amd ? config_.amd->doorbell_id : id_;
  if (queue.group_aperture_high != 0) launch.group_aperture = combine_dwords(0, queue.group_aperture_high);
  if (queue.scratch_aperture_high != 0) launch.scratch_aperture = combine_dwords(0, queue.scratch_aperture_high);
  const u64 wave_bytes = u64{queue.scratch_ring >> WAVE64_SCRATCH_KIB_SHIFT & WAVE64_SCRATCH_MAX_KIB} * 1024;
  if (wave_bytes >= launch.scratch_per_wave()) {
    launch.scratch_address = combine_dwords(queue.scratch_resource[0], queue.scratch_resource[1] & 0xffff);
    launch.scratch_size = wave_bytes * (queue.scratch_ring & WAVE64_SCRATCH_MAX_WAVES);
  }
  launch.trap_handler = services_.traps[config_.address_space].handler;
  launch.trap_memory = services_.traps[config_.address_space].memory;
  launch.clock_offset_ns = services_.clock_offsets[id_];
  launch.on_interrupt = [this](u32 m0) { post_event(WAVE64_EVENT_WAVE, m0); };
  return launch;
}

step_result aql_queue::await_scratch() {
  return read_signal_value(read_inactive_signal()) == 0 ? set_phase(phase::start_packet) : step_result::polling;
}

step_result aql_queue::run_kernel(u64 instruction_limit) {
  u64 instruction_budget = std::numeric_limits<u64>::max();
  if (instruction_limit != 0) {
    const u64 executed_count = counters_.execution.wave_instructions + dispatch_->get_counts().wave_instructions;
    instruction_budget = instruction_limit - std::min(executed_count, instruction_limit);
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
  return end_kernel();
}

bool aql_queue::preempt() {
  const dispatch_state state = dispatch_ ? dispatch_->preempt(services_.clock.get_delay()) : dispatch_state::waiting;
  if (state == dispatch_state::faulted) throw_wave_fault(dispatch_->get_fault());
  if (state == dispatch_state::running) return false;
  release_fence(services_, WAVE64_FENCE_SYSTEM);
  return was_preempted_ = true;
}

void aql_queue::remap(unsigned id, const queue_config& config) {
  packet_queue::remap(id, config);
  if (dispatch_) dispatch_->set_address_space(config.address_space);
}

step_result aql_queue::end_kernel() {
  services_.observers.notify(&gpu_observer::dispatch_ended,
                             dispatch_record{id_, read_index_, packet_.dispatch.kernel_object, dispatch_->get_counts(),
                                             start_time_, now(), dispatch_->get_timing()});
  counters_ = get_counters();
  dispatch_.reset();
  return finish_packet();
}

void aql_queue::record_next_wave(queue_stop& stop) {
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

/// ROCm's runtime allocates a large scratch buffer for a single dispatch, and reclaims it afterwards.
step_result aql_queue::return_scratch() {
  const bool is_single_use = used_scratch_ && (read_properties() & WAVE64_PROPERTY_SCRATCH_ONCE) != 0;
  return set_phase(is_single_use && set_inactive_signal(WAVE64_INACTIVE_SCRATCH_USED) ? phase::await_scratch_return
                                                                                      : phase::fetch_packet);
}

step_result aql_queue::await_scratch_return() {
  return (read_properties() & WAVE64_PROPERTY_SCRATCH_ONCE) == 0 ? set_phase(phase::fetch_packet)
                                                                 : step_result::polling;
}

queue_counters aql_queue::get_counters() const {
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
