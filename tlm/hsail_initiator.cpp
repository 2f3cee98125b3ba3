#include <stdexcept>
#include <string>
#include <utility>

#include <wave64/tlm/hsail_initiator.h>

namespace wave64::hsail {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

void require_legal(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

void require_size(bool condition, unsigned size, const char* expected) {
  if (!condition) throw std::invalid_argument("size is " + std::to_string(size) + "; expected " + expected);
}

void check_operation(const operation& access, lane_command command) {
  const bool is_shared =
      access.segment == segment::global || access.segment == segment::group || access.segment == segment::flat;
  const bool is_constant = access.segment == segment::kernarg || access.segment == segment::readonly;
  require_legal(access.lanes != 0, "lanes is 0; expected at least one lane");
  require_size(std::has_single_bit(access.size) && access.size <= 8, access.size, "1, 2, 4 or 8");
  require_size(command != lane_command::atomic || access.size >= 4, access.size, "4 or 8 for an atomic");
  require_legal(command == lane_command::load || !is_constant,
                "segment is kernarg or readonly; expected a writable segment");
  require_legal(is_shared || (command != lane_command::atomic && access.order == memory_order::relaxed),
                "an atomic or a non-relaxed order requires segment global, group or flat");
  require_legal(command != lane_command::load || !releases(access.order),
                "order includes release; expected relaxed or acquire for a load");
  require_legal(command != lane_command::store || !acquires(access.order),
                "order includes acquire; expected relaxed or release for a store");
}

void wait_until(const sc_time& time) {
  if (time > sc_time_stamp()) sc_core::wait(time - sc_time_stamp());
}

void set_write_data(lane_request& request, const lane_values& values, unsigned dword_index) {
  for (const unsigned lane : lanes_of(request.mask)) request.write_data.set_qword(lane, values[lane], dword_index);
}

}  // namespace

initiator::initiator(const sc_core::sc_module_name& name, timing_style style) : sc_module(name), style_(style) {
  socket.hand_responses_to(*this);
}

u64 initiator::address_of(segment address_segment, u64 address) const {
  const auto to_flat_address = [](u32 aperture, u64 offset) { return u64{aperture} << 32 | static_cast<u32>(offset); };
  switch (address_segment) {
  case segment::group: return to_flat_address(segments.group_aperture, address);
  case segment::private_: return to_flat_address(segments.scratch_aperture, address);
  case segment::spill: return to_flat_address(segments.scratch_aperture, segments.spill_offset + address);
  case segment::kernarg: return segments.kernarg_base + address;
  case segment::readonly: return segments.readonly_base + address;
  default: return address;
  }
}

result initiator::load(const operation& access) {
  return execute_request(access, create_request(access, lane_command::load));
}

void initiator::store(const operation& access, const lane_values& values) {
  request_handle payload = create_request(access, lane_command::store);
  set_write_data(payload->lanes(), values, 0);
  execute_request(access, std::move(payload));
}

result initiator::atomic(const operation& access, atomic_op op, const lane_values& data, const lane_values& second) {
  require_size(access.size == 4 || op < atomic_op::packed_add_f16, access.size, "4 for a packed atomic");
  request_handle payload = create_request(access, lane_command::atomic);
  lane_request& request = payload->lanes();
  request.atomic = op;
  request.returns = true;
  set_write_data(request, data, 0);
  set_write_data(request, second, lane_request::second_operand);
  return execute_request(access, std::move(payload));
}

void initiator::fence(memory_order order, memory_scope scope) {
  require_legal(order != memory_order::relaxed,
                "order is relaxed; expected acquire, release or acquire_release for a fence");
  const request_handle payload = create_request({.scope = scope}, lane_command::load);
  payload->lanes().order = order;
  payload->lanes().mask = 0;
  await_responses();
  send(*payload);
  await_responses();
}

lane_status initiator::drain() {
  await_responses();
  return std::exchange(store_status_, lane_status::ok);
}

initiator::request_handle initiator::create_request(const operation& access, lane_command command) {
  check_operation(access, command);
  using enum wave64::segment;
  constexpr std::array spaces{global, group, scratch, scratch, global, global, flat};
  request_handle payload = payloads_.acquire();
  lane_request& request = payload->lanes();
  static_cast<lane_access&>(request) = {.command = command,
                                        .space = spaces.at(static_cast<std::size_t>(access.segment)),
                                        .size = access.size,
                                        .order = access.order,
                                        .scope = access.scope,
                                        .cache = {}};
  static_cast<segment_layout&>(request) = segments;
  request.address_space = segments.address_space;
  request.mask = access.lanes;
  const u64 address = address_of(access.segment, access.address);
  const bool is_offset = request.space == group || request.space == scratch;
  request.addresses.set_strided(is_offset ? static_cast<u32>(address) : address, access.stride);
  return payload;
}

result initiator::execute_request(const operation& access, request_handle payload) {
  const lane_request& request = payload->lanes();
  // An access that may resolve to the LDS bypasses the caches, so separate fences apply its memory order to them.
  const bool needs_fences = access.segment != segment::global && access.scope >= memory_scope::agent;
  if (releases(access.order) && access.scope >= memory_scope::work_group) await_responses();
  if (releases(access.order) && needs_fences) fence(memory_order::release, access.scope);
  send(*payload);
  // A later access of the group segment could overtake a flat store.
  if (request.command == lane_command::store && access.segment != segment::flat) return {};
  await_responses();
  if (acquires(access.order) && needs_fences) fence(memory_order::acquire, access.scope);

  result outcome{{}, request.failed, request.status(first_lane(request.failed) % wave_size)};
  for (const unsigned lane : lanes_of(request.mask & ~request.failed)) {
    outcome.values[lane] = access.size == 8 ? request.read_data.qword(lane) : request.read_data[0][lane];
  }
  return outcome;
}

// Transport

/// Returns when the target has accepted the request.
void initiator::send(lane_payload& payload) {
  begin_request(payload);
  payload.acquire();
  ++outstanding_count_;
  sc_time delay;
  ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
  ::tlm::tlm_sync_enum status = ::tlm::TLM_COMPLETED;
  if (style_ == timing_style::loose) {
    socket->b_transport(payload, delay);
  } else {
    status = socket->nb_transport_fw(payload, phase, delay);
  }
  pending_request_ = &payload;
  if (status == ::tlm::TLM_UPDATED && phase == ::tlm::BEGIN_RESP) {
    socket->nb_transport_fw(payload, phase = ::tlm::END_RESP, delay);
  }
  // Handle the return path like the equivalent backward call.
  if (status == ::tlm::TLM_COMPLETED || phase == ::tlm::END_RESP) phase = ::tlm::BEGIN_RESP;
  if (status != ::tlm::TLM_ACCEPTED) nb_transport_bw(payload, phase, delay);
  while (pending_request_ != nullptr) wait(progress_event_);
  wait_until(accept_time_);
}

::tlm::tlm_sync_enum initiator::nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                sc_time& delay) {
  progress_event_.notify(sc_core::SC_ZERO_TIME);
  if (&payload == pending_request_) {
    pending_request_ = nullptr;
    accept_time_ = sc_time_stamp() + delay;
  }
  if (phase != ::tlm::BEGIN_RESP) return ::tlm::TLM_ACCEPTED;
  response_time_ = std::max(response_time_, sc_time_stamp() + delay);
  complete_request(payload);
  phase = ::tlm::END_RESP;
  return ::tlm::TLM_UPDATED;
}

void initiator::complete_request(::tlm::tlm_generic_payload& payload) {
  const lane_request& request = lanes_in(payload);
  if (request.command == lane_command::store && request.failed != 0 && store_status_ == lane_status::ok) {
    store_status_ = request.status(first_lane(request.failed));
  }
  --outstanding_count_;
  payload.release();
}

void initiator::await_responses() {
  while (outstanding_count_ != 0) wait(progress_event_);
  wait_until(response_time_);
  // Loosely timed memory may take zero time, so yield to let other processes run during a polling loop.
  if (style_ == timing_style::loose) wait(sc_core::SC_ZERO_TIME);
}

}  // namespace wave64::hsail
