// A memory instruction from its issue to its write-back.
#include <utility>

#include <wave64/models/compute_unit/timed/simd_unit_timing.h>
#include <wave64/models/compute_unit/wave_report.h>
#include <wave64/models/execution/interpreter/memory_micro_ops.h>
#include <wave64/tlm/adapter/lane_retry.h>

namespace wave64 {
namespace {

bool accesses_lds(const lane_request& request) {
  if (request.space != segment::flat) return false;
  for (const unsigned lane : lanes_of(request.mask)) {
    if (request.addresses[lane] >> 32 == request.group_aperture) return true;
  }
  return false;
}

/// Returns false only if the wave also needs a later response, which will wake it.
bool should_wake_wave(const pending_access& completed) {
  timed_wave& wave = *completed.wave;
  if (wave.stall_reason != stall::vmcnt || !completed.is_response_ok() || completed.failed_attempt) return true;
  if (completed.block->kind != timed_block_kind::vector_memory) return false;
  fifo<queued_access>& queue = wave.vector_accesses;
  const u64 younger_count = queue.get_front_index() + queue.size() - 1 - completed.queue_index;
  return younger_count <= wave.limits.vector || queue[completed.queue_index + 1].ready_cycle != invalid_cycle;
}

void finish_retry(pending_access& access) {
  if (!access.failed_attempt) return;
  end_retry(access.request, *access.failed_attempt);
  access.failed_attempt.reset();
}

}  // namespace

// Issue

/// Runs the instruction's micro-ops until they have built a request. The remaining ones run after the response.
void simd_unit_timing::issue_access(timed_wave& wave, const timed_block& block) {
  isa::wave& w = *wave.registers;
  pending_access& access = *(current_access_ = &resources_.accesses.acquire());
  lane_request& request = *(w.request = &access.request);
  access.wave = &wave;
  access.block = &block;
  access.issue_cycle = wave.next_issue_cycle;
  access.is_sent = false;
  request.address_space = wave.grid->launch.address_space;
  request.origin = {w.pc, wave.grid->dispatch_id, wave.group->allocation->first_wave + wave.index};
  request.failed = 0;
  is_request_built_ = false;
  // An instruction that sends no request still occupies an entry of its counter's queue.
  lds_completion_cycle_ =
      wave.next_issue_cycle + (block.kind == timed_block_kind::lds ? context_.config.lds_latency : 0);

  const isa::micro_op* op = block.code.micro_ops.data();
  while (op != nullptr && !is_request_built_) op = run_single_op(w, op);
  if (w.event != isa::wave_event::none) return access.release();
  if (op != nullptr) run_single_op(w, block.get_exit_op());
  if (block.order != memory_order::relaxed) build_fence_request(block);

  access.write_back = op;
  access.exec = w.exec();
  access.m0 = w.m0();
  const bool is_external = is_request_built_ && block.kind != timed_block_kind::lds;
  access.accesses_lds = is_external && accesses_lds(request);
  wave.flat_lds_count = static_cast<u8>(wave.flat_lds_count + (access.accesses_lds ? 1 : 0));
  access.queue_index = wave.get_queue(block.kind).push({&access, lds_completion_cycle_});
  ++wave.grid->pending_access_count;
  if (is_external) send(access);
}

void simd_unit_timing::build_fence_request(const timed_block& block) {
  lane_request& request = current_access_->request;
  static_cast<lane_access&>(request) = {.order = block.order, .scope = block.scope, .cache = {}};
  request.mask = 0;
  is_request_built_ = true;
}

void simd_unit_timing::access_lanes() {
  timed_wave& wave = *current_wave_;
  lane_request& request = current_access_->request;
  const u8 deferred_bytes = current_access_->block->deferred_bytes;
  ++wave.grid->lane_transactions;
  begin_request(*current_access_, request);
  if (request.space == segment::group) {
    unit_.to_lds.send(*current_access_, wave.next_issue_cycle);
    is_request_built_ = deferred_bytes != 0 && current_access_->block->kind == timed_block_kind::lds;
  } else if (request.size * request.elements == deferred_bytes) {
    is_request_built_ = true;
  } else {
    // The micro-op needs the response to continue.
    sc_core::sc_time delay = context_.events.get_delay_until(wave.next_issue_cycle);
    unit_.to_pipeline.socket->b_transport(*current_access_, delay);
    stall_until(wave, context_.events.now(), stall::vmcnt);
  }
}

lane_status simd_unit_timing::access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) {
  if (kind == access_kind::fetch)
    return scalars_.read_instructions(current_wave_->grid->launch.address_space, address, bytes);
  if (!bytes.empty()) {
    scalar_unit_timing::build_request(*current_access_, address, bytes, kind);
    is_request_built_ = true;
  }
  return lane_status::ok;
}

// Requests and responses

void simd_unit_timing::send(pending_access& access) {
  timed_wave& wave = *access.wave;
  wave.get_queue(access.block->kind)[access.queue_index].ready_cycle = invalid_cycle;
  wave.unaccepted = &access;
  access.is_sent = true;
  ++context_.signals.lane_requests;
  begin_request(access, access.request);
  (access.block->kind == timed_block_kind::scalar_memory ? scalars_.to_cache : unit_.to_pipeline)
      .send(access, wave.next_issue_cycle);
}

void response_router::on_accepted(lane_transaction& payload, cycle at_cycle) {
  auto& access = static_cast<pending_access&>(payload);
  access.wave->simd->on_accepted(access, at_cycle);
}

void response_router::on_response(lane_transaction& payload, cycle at_cycle) {
  auto& access = static_cast<pending_access&>(payload);
  access.wave->simd->on_response(access, at_cycle);
}

void simd_unit_timing::on_accepted(pending_access& access, cycle at_cycle) {
  timed_wave& wave = *access.wave;
  if (wave.unaccepted != &access) return;
  wave.unaccepted = nullptr;
  if (wave.waits_for_memory)
    context_.events.schedule(wave, std::max(wave.next_issue_cycle, std::min(at_cycle, context_.events.now())));
}

void simd_unit_timing::on_response(pending_access& access, cycle at_cycle) {
  timed_wave& wave = *access.wave;
  if (!context_.observers.empty()) {
    const lane_request& request = access.request;
    context_.notify(&timing_observer::transaction_ended,
                    unit_.make_wave_span(wave, access.issue_cycle, at_cycle, request.origin.pc),
                    access.block->get_first_instruction().definition->mnemonic, request.mask);
  }
  if (!std::exchange(access.is_sent, false)) {
    lds_completion_cycle_ = at_cycle;
    return;
  }
  --context_.signals.lane_requests;
  wave.get_queue(access.block->kind)[access.queue_index].ready_cycle = at_cycle;
  if (wave.waits_for_memory && should_wake_wave(access))
    context_.events.schedule(wave, std::max(wave.next_issue_cycle, at_cycle));
}

// Write-back

void simd_unit_timing::retire_accesses(timed_wave& wave, fifo<queued_access>& queue) {
  while (!queue.empty() && queue.front().ready_cycle <= wave.next_issue_cycle) {
    pending_access& access = *queue.front().access;
    if (!wave.grid->is_killed) {
      if (access.request.failed != 0) return report_or_retry(access);
      finish_retry(access);
      if (access.write_back != nullptr) write_back(access);
    }
    queue.pop();
    wave.flat_lds_count = static_cast<u8>(wave.flat_lds_count - (access.accesses_lds ? 1 : 0));
    --wave.grid->pending_access_count;
    access.failed_attempt.reset();
    access.is_fault_reported = false;
    access.release();
  }
}

/// A fault pauses the dispatch. When the dispatch resumes, the failed lanes are retried.
void simd_unit_timing::report_or_retry(pending_access& access) {
  timed_wave& wave = *access.wave;
  if (wave.grid->is_paused) {
    // The driver may map this page before the dispatch resumes, so the access is retried before it is reported.
    access.is_fault_reported = true;
    return;
  }
  lane_request& request = access.request;
  if (std::exchange(access.is_fault_reported, false)) {
    finish_retry(access);
    access.failed_attempt = std::make_unique<lane_request>(request);
    begin_retry(request, *access.failed_attempt);
    return send(access);
  }
  access.is_fault_reported = true;
  isa::wave& w = *wave.registers;
  w.request = &request;
  isa::record_fault(w);
  if (access.block->kind == timed_block_kind::scalar_memory) w.fault.lane = 0;
  w.event = isa::wave_event::memory_fault;
  w.faulting_instruction = access.block->get_first_instruction().words;
  wave.grid->on_wave_faulted(wave, make_wave_fault(w, wave.get_location(request.origin.pc)));
  w.event = isa::wave_event::none;
}

void simd_unit_timing::write_back(pending_access& access) {
  if (access.block->kind == timed_block_kind::scalar_memory) return scalar_unit_timing::write_back(access);
  isa::wave& w = *access.wave->registers;
  const lane_mask exec = w.exec();
  const u32 m0 = std::exchange(w.m0(), access.m0);
  w.set_exec(access.exec);
  w.request = &access.request;
  current_access_ = &access;
  for (const isa::micro_op* op = access.write_back; op != access.block->get_exit_op() && op != nullptr;)
    op = run_single_op(w, op);
  w.set_exec(exec);
  w.m0() = m0;
}

}  // namespace wave64
