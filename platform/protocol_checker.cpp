#include <algorithm>

#include <fmt/core.h>

#include <wave64/platform/protocol_checker.h>
#include <wave64/tlm/blocking_target.h>

namespace wave64 {
namespace {

/// Extended phases are ignorable.
bool is_base_phase(const ::tlm::tlm_phase& phase) { return phase <= ::tlm::END_RESP; }

}  // namespace

protocol_checker_base::attributes::attributes(const payload& p)
    : command(p.get_command()),
      data(p.get_data_ptr()),
      length(p.get_data_length()),
      byte_enables(p.get_byte_enable_ptr()),
      byte_enable_length(p.get_byte_enable_length()),
      streaming_width(p.get_streaming_width()) {}

void protocol_checker_base::require(bool condition, std::string_view violation) const {
  if (!condition) SC_REPORT_ERROR("wave64/base_protocol", fmt::format("{}: {}", name(), violation).c_str());
}

// Transaction attributes

void protocol_checker_base::begin_transaction(const payload& p) {
  const attributes request_attributes(p);
  const bool has_data = request_attributes.command != ::tlm::TLM_IGNORE_COMMAND;
  require(!outstanding_.contains(&p), "a payload was sent while it was outstanding");
  require(!has_data || (request_attributes.data != nullptr && request_attributes.length != 0), "a request has no data");
  require(!has_data || request_attributes.streaming_width != 0, "a request's streaming width is 0");
  if (request_attributes.byte_enables != nullptr) {
    require(request_attributes.byte_enable_length != 0, "a request's byte-enable length is 0");
    require(std::all_of(request_attributes.byte_enables,
                        request_attributes.byte_enables + request_attributes.byte_enable_length,
                        [](unsigned char enable) { return enable == TLM_BYTE_ENABLED || enable == TLM_BYTE_DISABLED; }),
            "a byte enable is neither 0 nor 0xff");
  }
  require(!p.is_dmi_allowed(), "a request has its DMI hint set");
  require(p.get_response_status() == ::tlm::TLM_INCOMPLETE_RESPONSE, "a request has a response status");

  const bool has_fixed_bytes = request_attributes.data != nullptr &&
                               (p.is_write() || (p.is_read() && request_attributes.byte_enables != nullptr));
  outstanding_.insert_or_assign(
      &p, transaction{
              request_attributes,
              {request_attributes.data, request_attributes.data + (has_fixed_bytes ? request_attributes.length : 0)}});
}

void protocol_checker_base::check_response(const payload& p, const transaction& request) const {
  require(p.get_response_status() != ::tlm::TLM_INCOMPLETE_RESPONSE, "a response has no status");
  const bool unchanged = attributes(p) == request.request_attributes;
  require(unchanged, "the target changed the command, a pointer, a length or the streaming width");
  if (!unchanged) return;
  if (p.is_write()) {
    return require(std::equal(request.data.begin(), request.data.end(), p.get_data_ptr()),
                   "the target changed the data of a write");
  }
  for (unsigned n = 0; n < request.data.size(); ++n) {
    require(is_byte_enabled(p, n) || p.get_data_ptr()[n] == request.data[n], "the target changed a disabled byte");
  }
}

void protocol_checker_base::end_transaction(const payload& p) {
  outstanding_.erase(&p);
  if (request_ == &p) request_ = nullptr;
  if (response_ == &p) response_ = nullptr;
}

void protocol_checker_base::b_transport(payload& p, sc_core::sc_time& delay) {
  // Between runs the handle refers to the last process created, not to the caller.
  const bool in_method = sc_core::sc_get_status() == sc_core::SC_RUNNING &&
                         sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_METHOD_PROC_;
  require(!in_method, "b_transport was called from a method process");
  begin_transaction(p);
  const sc_core::sc_time request_time = sc_core::sc_time_stamp() + delay;
  forward().b_transport(p, delay);
  const auto request = outstanding_.extract(&p);
  if (request) check_response(p, request.mapped());
  require(sc_core::sc_time_stamp() + delay >= request_time, "a response is earlier than its request");
}

// Phases

void protocol_checker_base::enter_phase(const payload& p, const ::tlm::tlm_phase& phase, bool from_initiator) {
  if (!is_base_phase(phase)) return;
  require(from_initiator == (phase == ::tlm::BEGIN_REQ || phase == ::tlm::END_RESP),
          "a phase came from the wrong side");
  if (phase == ::tlm::BEGIN_REQ) {
    require(p.has_mm(), "a non-blocking request has no memory manager");
    require(request_ == nullptr, "BEGIN_REQ came before the last request had ended");
    begin_transaction(p);
    request_ = &p;
    return;
  }
  const auto found = outstanding_.find(&p);
  require(found != outstanding_.end(), "a phase came for a transaction that had not begun");
  if (found == outstanding_.end()) return;
  transaction& outstanding = found->second;
  require(phase == ::tlm::END_RESP ? outstanding.phase == ::tlm::BEGIN_RESP : outstanding.phase < phase,
          "a phase came out of order");
  outstanding.phase = phase;
  if (request_ == &p) request_ = nullptr;
  if (phase == ::tlm::BEGIN_RESP) {
    require(response_ == nullptr, "BEGIN_RESP came before the last response had ended");
    check_response(p, outstanding);
    response_ = &p;
  } else if (phase == ::tlm::END_RESP) {
    end_transaction(p);
  }
}

void protocol_checker_base::check_return_path(const payload& p, ::tlm::tlm_sync_enum result,
                                              const ::tlm::tlm_phase& phase, bool from_initiator) {
  if (result == ::tlm::TLM_UPDATED) enter_phase(p, phase, from_initiator);
  const auto found = outstanding_.find(&p);
  if (result != ::tlm::TLM_COMPLETED || found == outstanding_.end()) return;
  if (!from_initiator) check_response(p, found->second);
  end_transaction(p);
}

::tlm::tlm_sync_enum protocol_checker_base::nb_transport_fw(payload& p, ::tlm::tlm_phase& phase,
                                                            sc_core::sc_time& delay) {
  enter_phase(p, phase, true);
  const sc_core::sc_time initial_delay = delay;
  const ::tlm::tlm_sync_enum result = forward().nb_transport_fw(p, phase, delay);
  require(delay >= initial_delay, "nb_transport_fw decreased the delay");
  check_return_path(p, result, phase, false);
  return result;
}

::tlm::tlm_sync_enum protocol_checker_base::nb_transport_bw(payload& p, ::tlm::tlm_phase& phase,
                                                            sc_core::sc_time& delay) {
  enter_phase(p, phase, false);
  const sc_core::sc_time initial_delay = delay;
  const ::tlm::tlm_sync_enum result = backward().nb_transport_bw(p, phase, delay);
  require(delay >= initial_delay, "nb_transport_bw decreased the delay");
  check_return_path(p, result, phase, true);
  return result;
}

// DMI and debug

bool protocol_checker_base::get_direct_mem_ptr(payload& p, ::tlm::tlm_dmi& dmi) {
  require(p.is_read() || p.is_write(), "a DMI request is neither a read nor a write");
  require(dmi.get_dmi_ptr() == nullptr && dmi.is_none_allowed(), "a DMI descriptor was not initialised");
  const sc_dt::uint64 address = p.get_address();
  const bool granted = forward().get_direct_mem_ptr(p, dmi);
  if (granted) {
    require(dmi.get_dmi_ptr() != nullptr && !dmi.is_none_allowed(),
            "a DMI grant has a null pointer or no access rights");
    require(dmi.get_start_address() <= address && address <= dmi.get_end_address(), "a DMI grant misses its address");
  }
  return granted;
}

void protocol_checker_base::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  require(first <= last, "a DMI invalidation ends before it starts");
  backward().invalidate_direct_mem_ptr(first, last);
}

unsigned protocol_checker_base::transport_dbg(payload& p) {
  const unsigned length = p.get_data_length();
  require(length == 0 || p.get_data_ptr() != nullptr, "a debug request has no data");
  const unsigned transferred_bytes = forward().transport_dbg(p);
  require(transferred_bytes <= length, "debug transport moved more bytes than the data length");
  return transferred_bytes;
}

}  // namespace wave64
