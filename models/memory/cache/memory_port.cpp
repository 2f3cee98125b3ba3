#include <wave64/models/memory/cache/memory_port.h>
#include <wave64/tlm/host_simd/lane_moves.h>

namespace wave64 {
namespace {

bool is_fence(const line_request& request) { return request.command == lane_command::store && request.bytes == 0; }

}  // namespace

memory_port::memory_port(timed_context& context, lane_adapter& adapter)
    : context_(context),
      adapter_(adapter),
      dram_(context, resource::dram, 1),
      dram_line_seconds_(line_bytes / (1e9 * context.config.dram_gb_per_second)) {
  adapter.set_listener(*this);
}

void memory_port::invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) {
  dmi_region_ = {};
  dmi_denied_page_ = invalid_cycle;
}

void memory_port::on_translations_changed() {
  ++tlb_epoch_;
  on_unmapping();
}

void memory_port::submit(line_request& request) {
  if (!is_fence(request)) {
    if (request.command != lane_command::store) context_.counts.dram_read_bytes += line_bytes;
    if (request.command != lane_command::load) context_.counts.dram_written_bytes += line_bytes;
  }
  if (waiting_.empty() && !must_wait(request) && serve_via_dmi(request)) return;
  waiting_.push(&request);
  context_.events.schedule(send_event_, next_request_cycle_);
}

bool memory_port::must_wait(const line_request& request) {
  if (outstanding_transfers_ == 0) return false;
  if (is_fence(request)) return outstanding_writes_ != 0;
  const line_usage& usage = get_line_usage(request);
  return usage.write_count != 0 || (request.command != lane_command::load && usage.read_count != 0);
}

// The built-in DRAM

bool memory_port::acquire_dmi_region(const line_request& request) {
  constexpr u64 page_bytes = 4096;
  const u64 address = request.physical;
  const u64 space_bit = u64{1} << request.address_space;
  if (dmi_region_.contains(address, line_bytes) && (dmi_space_mask_ & space_bit) != 0) return true;
  if (context_.config.external_memory || address / page_bytes == dmi_denied_page_) return false;
  burst_payload payload;
  std::byte unused{};
  payload.prepare({::tlm::TLM_WRITE_COMMAND, address, {&unused, 1}, {request.address_space}},
                  {.requester_id = adapter_.get_bus_config().requester_id});
  ::tlm::tlm_dmi dmi;
  const auto host_floats = context_.floats.leave_model();
  if (adapter_.memory->get_direct_mem_ptr(payload, dmi) && dmi.get_dmi_ptr() != nullptr &&
      dmi.is_read_write_allowed()) {
    const dmi_region granted{dmi.get_start_address(),
                             std::min<u64>(dmi.get_end_address() - dmi.get_start_address(), invalid_cycle - 1) + 1,
                             reinterpret_cast<std::byte*>(dmi.get_dmi_ptr())};
    const bool is_same =
        granted.first == dmi_region_.first && granted.size == dmi_region_.size && granted.host == dmi_region_.host;
    dmi_space_mask_ = (is_same ? dmi_space_mask_ : 0) | space_bit;
    dmi_region_ = granted;
    dmi_latency_ = dmi.get_read_latency();
    if (dmi_region_.contains(address, line_bytes)) return true;
  }
  dmi_denied_page_ = address / page_bytes;
  return false;
}

bool memory_port::serve_via_dmi(line_request& request) {
  event_queue& events = context_.events;
  if (is_fence(request)) {
    request.timestamp = std::max(events.now(), last_store_cycle_);
    request.respond();
    return true;
  }
  if (!acquire_dmi_region(request)) return false;
  cycle latency = context_.config.dram_latency - context_.config.l2_latency;
  if (dmi_latency_ != sc_core::SC_ZERO_TIME) latency = std::max(latency, events.clock.to_cycles(dmi_latency_));
  const double line_cycles = dram_line_seconds_ / events.clock.get_period_seconds();
  request.timestamp = std::max(request.timestamp, dram_.reserve(events.now(), line_cycles)) + latency;
  switch (request.command) {
  case lane_command::load: copy_bytes(request.data.data(), dmi_region_.at(request.physical), request.bytes); break;
  case lane_command::store: copy_bytes(dmi_region_.at(request.physical), request.data.data(), request.bytes); break;
  case lane_command::atomic: request.timestamp += execute_atomic(request); break;
  }
  if (request.command != lane_command::load) last_store_cycle_ = std::max(last_store_cycle_, request.timestamp);
  request.respond();
  return true;
}

// The four-phase base protocol

void memory_port::send_waiting() {
  event_queue& events = context_.events;
  // The bursts of one request are disjoint, so they need no ordering among themselves.
  while (!waiting_.empty() && pending_request_ == nullptr && (unsent_bytes_ != 0 || !must_wait(*waiting_.front()))) {
    if (next_request_cycle_ > events.now()) return events.schedule(send_event_, next_request_cycle_);
    line_request& request = *waiting_.front();
    if (is_front_dropped()) {
      if (request.command != lane_command::store) request.status = lane_status::unmapped;
      unsent_bytes_ = 0;
      waiting_.pop();
      if (request.outstanding_bursts == 0) request.schedule_delivery(events, *request.sender, events.now());
    } else if (unsent_bytes_ != 0) {
      send_next_burst(request);
    } else if (serve_via_dmi(request)) {
      waiting_.pop();
    } else if (request.command == lane_command::atomic) {
      // A locked read-modify-write: no other request is issued until it completes.
      const cycle elapsed_cycles = execute_atomic(request);
      next_request_cycle_ = events.get_cycle_after(sc_core::SC_ZERO_TIME) + elapsed_cycles;
      waiting_.pop()->schedule_delivery(events, *request.sender, next_request_cycle_);
    } else {
      unsent_bytes_ = request.command == lane_command::store ? request.bytes : fill_gaps(request.bytes);
    }
  }
}

void memory_port::send_next_burst(line_request& request) {
  const auto host_floats = context_.floats.leave_model();
  const bool writes = request.command == lane_command::store;
  const unsigned offset = first_lane(unsent_bytes_);
  const bus_config& bus = adapter_.get_bus_config();
  const auto run_size = static_cast<u64>(std::countr_one(unsent_bytes_ >> offset));
  const burst_range burst{request.physical + offset, get_first_burst_size(request.physical + offset, run_size, bus)};
  auto write_lock = writes ? adapter_.lock_for_write(burst.address, burst.size) : bus_lock_table::lock();
  // A reset may have occurred while waiting for the lock.
  if (is_front_dropped()) return;
  unsent_bytes_ &= ~(lowest_lanes(static_cast<unsigned>(burst.size)) << offset);
  if (unsent_bytes_ == 0) waiting_.pop();

  transfer& outgoing = *transfers_.acquire().release();
  outgoing.request = &request;
  outgoing.bytes = std::span(request.data).subspan(offset, burst.size);
  outgoing.write_lock = std::move(write_lock);
  const auto command = writes ? ::tlm::TLM_WRITE_COMMAND : ::tlm::TLM_READ_COMMAND;
  outgoing.prepare({command, burst.address, outgoing.bytes, {request.address_space}}, bus);
  ++request.outstanding_bursts;
  ++(writes ? get_line_usage(request).write_count : get_line_usage(request).read_count);
  ++outstanding_transfers_;
  outstanding_writes_ += writes ? 1 : 0;
  pending_request_ = &outgoing;

  ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const ::tlm::tlm_sync_enum result = adapter_.memory->nb_transport_fw(outgoing, phase, delay);
  if (result == ::tlm::TLM_ACCEPTED) return;
  pending_request_ = nullptr;
  next_request_cycle_ = context_.events.get_cycle_after(delay);
  if (result == ::tlm::TLM_UPDATED && phase == ::tlm::END_REQ) return;
  if (result == ::tlm::TLM_UPDATED) adapter_.memory->nb_transport_fw(outgoing, phase = ::tlm::END_RESP, delay);
  complete_transfer(outgoing, next_request_cycle_);
}

::tlm::tlm_sync_enum memory_port::nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                  sc_core::sc_time& delay) {
  if (phase != ::tlm::END_REQ && phase != ::tlm::BEGIN_RESP) return ::tlm::TLM_ACCEPTED;
  const cycle at_cycle = context_.events.get_cycle_after(delay);
  if (&payload == pending_request_) {
    pending_request_ = nullptr;
    next_request_cycle_ = at_cycle;
  }
  if (!waiting_.empty()) context_.events.schedule(send_event_, next_request_cycle_);
  if (phase == ::tlm::END_REQ) return ::tlm::TLM_ACCEPTED;
  complete_transfer(static_cast<transfer&>(payload), at_cycle);
  // TLM_COMPLETED is also legal, but some targets then wait indefinitely for END_RESP.
  phase = ::tlm::END_RESP;
  return ::tlm::TLM_UPDATED;
}

void memory_port::complete_transfer(transfer& completed, cycle at_cycle) {
  line_request& request = *completed.request;
  const bool is_write = request.command == lane_command::store;
  --(is_write ? get_line_usage(request).write_count : get_line_usage(request).read_count);
  --outstanding_transfers_;
  outstanding_writes_ -= is_write ? 1 : 0;
  if (is_write) last_store_cycle_ = std::max(last_store_cycle_, at_cycle);
  // Some memories never set the response status, so TLM_INCOMPLETE_RESPONSE counts as success.
  if (completed.get_response_status() < ::tlm::TLM_INCOMPLETE_RESPONSE) request.status = lane_status::bus_error;
  if (completed.is_dmi_allowed()) dmi_denied_page_ = invalid_cycle;
  if (!is_write) completed.copy_read_data(completed.bytes);
  completed.write_lock = {};
  const bool has_unsent_bytes = unsent_bytes_ != 0 && waiting_.front() == &request;
  if (--request.outstanding_bursts == 0 && !has_unsent_bytes)
    request.schedule_delivery(context_.events, *request.sender, at_cycle);
  completed.release();
}

}  // namespace wave64
