// Instruction issue and stalls.
#include <utility>

#include <wave64/models/compute_unit/timed/simd_unit_timing.h>
#include <wave64/models/compute_unit/wave_report.h>

namespace wave64 {
namespace {

// Switching waves after each instruction would thrash the host's caches, so a wave may run ahead of the event queue:
// by `max_lookahead_cycles` for cache accesses, and by about `time_slice_cycles` of its issue cycles for instructions
// that stay within the compute unit.
constexpr cycle max_lookahead_cycles = 32;
constexpr cycle time_slice_cycles = 256;
/// In addition to the issue cycles. Measured by CLRX.
constexpr cycle taken_branch_cycles = 16;

}  // namespace

void timed_wave::fire() { simd->resume(*this); }

simd_unit_timing::simd_unit_timing(compute_unit_timing& unit, scalar_unit_timing& scalars)
    : resources_(unit.resources),
      context_(resources_.context),
      unit_(unit),
      scalars_(scalars),
      vector_alu_(context_, resource::vector_alu, resources_.unit_count * simds_per_cu),
      scalar_alu_(context_, resource::scalar_alu, resources_.unit_count * simds_per_cu),
      matrix_unit_(context_, resource::matrix_unit, resources_.unit_count * simds_per_cu) {}

void simd_unit_timing::start_wave(timed_wave& wave, cycle start_cycle) {
  wave.simd = this;
  wave.registers->host = this;
  wave.start_cycle = wave.next_issue_cycle = start_cycle;
  wave.limits = resources_.max_outstanding;
  wave.is_ending = wave.is_drained = false;
  // A restored wave may be at a barrier.
  if (wave.get_state() == wave_state::ready) context_.events.schedule(wave, start_cycle);
}

void simd_unit_timing::resume(timed_wave& wave) {
  const cycle now = context_.events.now();
  current_wave_ = &wave;
  wave.waits_for_memory = false;
  stall_until(wave, now, wave.stall_reason);
  time_slice_end_ = wave.next_issue_cycle + time_slice_cycles;
  host_prefetch(&wave.registers->scc, 192);
  host_prefetch(wave.registers->file.data(), 192);
  host_prefetch(&wave.registers->file[isa::scalar_id::vcc], 128);
  while (advance_wave(wave)) continue;
}

void simd_unit_timing::stall_until(timed_wave& wave, cycle end_cycle, stall reason) {
  if (end_cycle <= wave.next_issue_cycle) return;
  context_.counts.stall_cycles[reason] += end_cycle - wave.next_issue_cycle;
  wave.next_issue_cycle = end_cycle;
}

/// Returns false if `wave` has ended, has been scheduled, or is blocked until another event schedules it.
bool simd_unit_timing::advance_wave(timed_wave& wave) {
  running_grid& grid = *wave.grid;
  if (grid.is_killed || grid.is_draining) [[unlikely]] {
    wave.is_ending |= grid.is_killed;
    wave.limits = {};
  }
  for (fifo<queued_access>* queue : {&wave.vector_accesses, &wave.lds_accesses, &wave.scalar_accesses}) {
    if (!queue->empty() && queue->front().ready_cycle <= wave.next_issue_cycle) retire_accesses(wave, *queue);
  }
  if (grid.is_paused || (grid.instruction_count >= grid.instruction_limit && !wave.is_ending)) [[unlikely]] {
    wave.stall_reason = stall::sleep;
    grid.suspended_waves.push_back(&wave);
    return false;
  }
  if (wave.unaccepted != nullptr) {
    wave.stall_reason = stall::memory_queue;
    wave.waits_for_memory = true;
    return false;
  }
  if (wave.vector_accesses.size() > wave.limits.vector ||
      wave.lds_accesses.size() + wave.scalar_accesses.size() + wave.flat_lds_count > wave.limits.lgkm) {
    return await_counters(wave);
  }
  if (wave.is_ending && wave.next_issue_cycle > context_.events.now()) {
    context_.events.schedule(wave, wave.next_issue_cycle);
    return false;
  }
  if (wave.is_ending) {
    unit_.end_wave(wave);
    return false;
  }
  if (grid.is_draining) [[unlikely]] {
    wave.is_drained = true;
    return false;
  }
  wave.limits = resources_.max_outstanding;
  return issue(wave);
}

bool simd_unit_timing::await_counters(timed_wave& wave) {
  const auto get_next_ready_cycle = [](fifo<queued_access>& queue) {
    return queue.empty() ? invalid_cycle : queue.front().ready_cycle;
  };
  const bool needs_vector = wave.vector_accesses.size() > wave.limits.vector;
  wave.stall_reason = needs_vector ? stall::vmcnt : stall::lgkmcnt;
  cycle next = needs_vector || wave.flat_lds_count != 0 ? get_next_ready_cycle(wave.vector_accesses) : invalid_cycle;
  if (!needs_vector)
    next = std::min({next, get_next_ready_cycle(wave.lds_accesses), get_next_ready_cycle(wave.scalar_accesses)});
  wave.waits_for_memory = next == invalid_cycle;
  if (next != invalid_cycle) stall_until(wave, next, wave.stall_reason);
  return next != invalid_cycle;
}

bool simd_unit_timing::issue(timed_wave& wave) {
  running_grid& grid = *wave.grid;
  isa::wave& w = *wave.registers;
  w.event = isa::wave_event::none;
  const timed_block* const block =
      grid.code->get_block(w, grid.instruction_limit - grid.instruction_count < timed_code::max_instructions);
  if (block == nullptr) return handle_wave_event(wave);
  const bool is_unit_local = block->kind <= timed_block_kind::lds && wave.next_issue_cycle <= time_slice_end_;
  if (!is_unit_local && wave.next_issue_cycle > context_.events.now() + max_lookahead_cycles) {
    context_.events.schedule(wave, wave.next_issue_cycle);
    return false;
  }
  const u64 start = w.pc;
  stall_until(wave, scalars_.look_up_instructions(start, start + block->costs.back().code_bytes, wave.next_issue_cycle),
              stall::fetch);

  w.instructions = 0;
  if (block->kind == timed_block_kind::arithmetic || block->kind == timed_block_kind::wait) {
    for (const isa::micro_op* op = block->code.micro_ops.data(); op != nullptr;) op = op->run(w, op);
    if (block->kind == timed_block_kind::wait) wave.limits = block->limits;
  } else {
    issue_access(wave, *block);
  }
  grid.instruction_count += w.instructions;
  const issue_costs& costs = block->costs[w.instructions];
  charge_issue_costs(wave, costs);
  if (w.pc != start + costs.code_bytes) stall_until(wave, wave.next_issue_cycle + taken_branch_cycles, stall::fetch);
  return w.event == isa::wave_event::none || handle_wave_event(wave);
}

/// A block completes when the wave has issued it and each shared ALU has executed its instructions.
void simd_unit_timing::charge_issue_costs(timed_wave& wave, const issue_costs& costs) {
  const cycle now = context_.events.now();
  const cycle start = wave.next_issue_cycle;
  const auto reserve_unit = [&](shared_resource& unit, u32 cycles) {
    return cycles == 0 ? 0 : std::max(unit.reserve(now, cycles), start) + cycles;
  };
  const cycle completion_cycle =
      std::max({reserve_unit(vector_alu_, costs.vector_alu), reserve_unit(scalar_alu_, costs.scalar_alu),
                reserve_unit(matrix_unit_, costs.matrix_unit)});
  wave.next_issue_cycle += costs.wave;
  if (completion_cycle > wave.next_issue_cycle) time_slice_end_ += completion_cycle - wave.next_issue_cycle;
  stall_until(wave, completion_cycle, stall::alu_busy);
}

bool simd_unit_timing::handle_wave_event(timed_wave& wave) {
  isa::wave& w = *wave.registers;
  // The grid may have been killed while a micro-op waited for memory. A wave that blocked now would never end.
  if (wave.grid->is_killed) return true;
  switch (w.event) {
  case isa::wave_event::yielded:
    stall_until(wave, wave.next_issue_cycle + std::exchange(w.sleep_cycles, 0), stall::sleep);
    return true;
  case isa::wave_event::ended:
    wave.is_ending = true;
    wave.limits = {};
    return true;
  case isa::wave_event::barrier:
    wave.stall_reason = stall::barrier;
    unit_.stop_wave(wave, wave_state::at_barrier);
    return false;
  case isa::wave_event::halted: unit_.stop_wave(wave, wave_state::halted); return false;
  default: wave.grid->on_wave_faulted(wave, make_wave_fault(w, wave.get_location(w.pc))); return true;
  }
}

// isa::wave_host

u64 simd_unit_timing::get_time(isa::wave& /*requester*/, bool real_time) {
  return context_.events.clock.read_counter(current_wave_->next_issue_cycle, real_time,
                                            current_wave_->grid->launch.clock_offset_ns);
}

void simd_unit_timing::raise_interrupt(u32 m0) {
  const running_grid& grid = *current_wave_->grid;
  const auto host_floats = context_.floats.leave_model();
  if (grid.launch.on_interrupt && !grid.is_killed) grid.launch.on_interrupt(m0);
}

void simd_unit_timing::invalidate_instruction_cache() { current_wave_->grid->invalidate_code(); }

}  // namespace wave64
