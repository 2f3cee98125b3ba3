#include <algorithm>
#include <memory>
#include <string>
#include <tuple>

#include <wave64/tlm/lane_checker.h>

namespace wave64 {
namespace {

auto tie_request_fields(const lane_request& r) {
  return std::tie(r.command, r.space, r.address_space, r.size, r.mask, r.elements, r.element_stride, r.atomic,
                  r.returns, r.denormals, r.order, r.scope, r.addresses.base, r.addresses.wide, r.addresses.low,
                  r.addresses.high, r.write_data);
}

}  // namespace

void lane_checker::require(bool condition, std::string_view rule) const {
  if (!condition) SC_REPORT_ERROR(report_type, (std::string(name()) + ": " + std::string(rule)).c_str());
}

bool lane_checker::has_lanes(::tlm::tlm_generic_payload& payload) const {
  if (payload.get_extension<lane_extension>() != nullptr) return true;
  require(false, "the payload must have a lane extension");
  payload.set_response_status(::tlm::TLM_GENERIC_ERROR_RESPONSE);
  return false;
}

void lane_checker::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  ++transactions_;
  if (!has_lanes(payload)) return;
  check_request(payload);
  const auto original_request = std::make_unique<lane_request>(lanes_in(payload));
  const sc_core::sc_time request_time = sc_core::sc_time_stamp() + delay;
  out->b_transport(payload, delay);
  require(sc_core::sc_time_stamp() + delay >= request_time, "a response must not be earlier than its request");
  check_response(payload, *original_request);
}

// The four-phase protocol

::tlm::tlm_sync_enum lane_checker::nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  if (!has_lanes(payload)) return ::tlm::TLM_COMPLETED;
  require(!is_calling_, "nb_transport_fw must not be called from within a transport call");
  require(phase == ::tlm::BEGIN_REQ || phase == ::tlm::END_RESP, "an initiator must send BEGIN_REQ or END_RESP");
  if (phase == ::tlm::BEGIN_REQ) {
    ++transactions_;
    require(payload.has_mm(), "a non-blocking payload must have a memory manager");
    require(!open_transactions_.contains(&payload), "a payload must be in one transaction at a time");
    require(request_ == nullptr, "BEGIN_REQ must wait for the END_REQ of the previous request");
    check_request(payload);
    open_transactions_[request_ = &payload] = {lanes_in(payload), ::tlm::BEGIN_REQ, sc_core::sc_time_stamp() + delay};
  } else {
    enter_phase(payload, phase, delay);
  }
  is_calling_ = true;
  const ::tlm::tlm_sync_enum result = out->nb_transport_fw(payload, phase, delay);
  check_call_result(payload, result, phase, delay);
  return result;
}

::tlm::tlm_sync_enum lane_checker::nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                   sc_core::sc_time& delay) {
  require(!is_calling_, "nb_transport_bw must not be called from within a transport call");
  require(phase == ::tlm::END_REQ || phase == ::tlm::BEGIN_RESP, "a target must send END_REQ or BEGIN_RESP");
  enter_phase(payload, phase, delay);
  is_calling_ = true;
  const ::tlm::tlm_sync_enum result = in->nb_transport_bw(payload, phase, delay);
  check_call_result(payload, result, phase, delay);
  return result;
}

void lane_checker::check_call_result(::tlm::tlm_generic_payload& payload, ::tlm::tlm_sync_enum result,
                                     const ::tlm::tlm_phase& phase, const sc_core::sc_time& delay) {
  is_calling_ = false;
  if (result == ::tlm::TLM_UPDATED) enter_phase(payload, phase, delay);
  const auto entry = open_transactions_.find(&payload);
  if (result != ::tlm::TLM_COMPLETED || entry == open_transactions_.end()) return;
  if (entry->second.phase != ::tlm::BEGIN_RESP) enter_phase(payload, ::tlm::BEGIN_RESP, delay);
  enter_phase(payload, ::tlm::END_RESP, delay);
}

void lane_checker::enter_phase(::tlm::tlm_generic_payload& payload, const ::tlm::tlm_phase& phase,
                               const sc_core::sc_time& delay) {
  const auto entry = open_transactions_.find(&payload);
  if (entry == open_transactions_.end()) return require(false, "a transaction must start with BEGIN_REQ");
  open_transaction& transaction = entry->second;
  require(phase > transaction.phase && (phase != ::tlm::END_RESP || transaction.phase == ::tlm::BEGIN_RESP),
          "the phase order must be BEGIN_REQ, END_REQ, BEGIN_RESP, END_RESP");
  require(sc_core::sc_time_stamp() + delay >= transaction.time, "a phase must not be earlier than the previous phase");
  transaction.phase = phase;
  transaction.time = sc_core::sc_time_stamp() + delay;
  if (request_ == &payload) request_ = nullptr;
  if (phase == ::tlm::BEGIN_RESP) {
    require(response_ == nullptr, "BEGIN_RESP must wait for the END_RESP of the previous response");
    response_ = &payload;
    check_response(payload, transaction.original_request);
  } else if (phase == ::tlm::END_RESP) {
    response_ = nullptr;
    open_transactions_.erase(entry);
  }
}

// Payloads

void lane_checker::check_request(::tlm::tlm_generic_payload& payload) const {
  const lane_request& request = lanes_in(payload);
  const bool is_atomic = request.command == lane_command::atomic;
  const bool is_dword_or_qword = request.size == 4 || request.size == 8;
  const bool is_packed = request.atomic == atomic_op::packed_add_f16 || request.atomic == atomic_op::packed_add_bf16;
  require(payload.get_response_status() == ::tlm::TLM_INCOMPLETE_RESPONSE,
          "a request's response status must be TLM_INCOMPLETE_RESPONSE");
  require(request.command == lane_command::load ? payload.is_read() : payload.is_write(),
          "the command must be TLM_READ_COMMAND for a load, and TLM_WRITE_COMMAND otherwise");
  require(request.mask != 0 || request.order != memory_order::relaxed, "mask must not be 0, except in a fence");
  require((request.failed & request.mask) == 0, "failed must contain no lane of mask in a request");
  require(is_dword_or_qword || request.size == 1 || request.size == 2 || request.size == 12 || request.size == 16,
          "size must be 1, 2, 4, 8, 12 or 16");
  require(request.elements == 1 || (request.elements > 1 && is_dword_or_qword && !is_atomic && request.dwords() <= 4),
          "elements must be 1, except in a load or store of size 4 or 8 and at most 16 bytes per lane");
  require(!is_atomic || (is_dword_or_qword && (!is_packed || request.size == 4)),
          "size must be 4 or 8 for an atomic, and 4 for a packed atomic");
}

void lane_checker::check_response(::tlm::tlm_generic_payload& payload, const lane_request& original_request) const {
  const lane_request& request = lanes_in(payload);
  require(payload.get_response_status() != ::tlm::TLM_INCOMPLETE_RESPONSE, "a target must set the response status");
  require(tie_request_fields(request) == tie_request_fields(original_request),
          "a target must not modify the request fields");
  require((request.failed & ~original_request.failed & ~original_request.mask) == 0, "failed must be a subset of mask");
  require(payload.is_response_ok() == (request.failed == 0),
          "the response status must be TLM_OK_RESPONSE if and only if failed is 0");
  for (const unsigned lane : lanes_of(request.failed)) {
    require(request.failure[lane] != lane_status::ok, "failure[lane] must not be ok for a failed lane");
  }
}

}  // namespace wave64
