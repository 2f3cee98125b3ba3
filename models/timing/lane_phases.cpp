#include <utility>

#include <wave64/models/timing/lane_phases.h>

namespace wave64 {

void lane_arrival::accept(cycle at_cycle) const {
  if (has_response == nullptr) port->accept(*payload, std::max(at_cycle, arrival_cycle));
}

void lane_arrival::respond(cycle at_cycle) const {
  end_request(*payload, *lanes);
  if (has_response != nullptr) {
    *has_response = true;
    return;
  }
  port->responses_.push({payload, lanes, at_cycle});
  port->send_responses();
}

lane_target_port::lane_target_port(const sc_core::sc_module_name& name, timed_context& context, phased_target& target)
    : sc_module(name), events_(context.events), target_(target) {
  if (!context.config.check_protocol) return;
  checker_ = std::make_unique<lane_checker>("checker");
  checker_->out.bind(socket_);
}

void lane_target_port::b_transport(lane_transaction& payload, sc_core::sc_time& delay) {
  bool has_response = false;
  const cycle completion_cycle =
      target_.on_request({&payload, &lanes_in(payload), events_.get_cycle_after(delay), this, &has_response});
  if (completion_cycle == invalid_cycle) events_.block_until(has_response);
  delay = completion_cycle == invalid_cycle ? sc_core::SC_ZERO_TIME : events_.get_delay_until(completion_cycle);
}

::tlm::tlm_sync_enum lane_target_port::nb_transport_fw(lane_transaction& payload, ::tlm::tlm_phase& phase,
                                                       sc_core::sc_time& delay) {
  const cycle arrival_cycle = events_.get_cycle_after(delay);
  if (phase == ::tlm::END_RESP) {
    events_.schedule(resume_event_, arrival_cycle);
    awaits_end_of_response_ = false;
    return ::tlm::TLM_COMPLETED;
  }
  if (phase != ::tlm::BEGIN_REQ) return ::tlm::TLM_ACCEPTED;
  arriving_ = &payload;
  accept_cycle_ = invalid_cycle;
  const cycle completion_cycle = target_.on_request({&payload, &lanes_in(payload), arrival_cycle, this});
  arriving_ = nullptr;
  if (completion_cycle == invalid_cycle && accept_cycle_ == invalid_cycle) return ::tlm::TLM_ACCEPTED;
  delay = events_.get_delay_until(completion_cycle != invalid_cycle ? completion_cycle : accept_cycle_);
  if (completion_cycle != invalid_cycle) return ::tlm::TLM_COMPLETED;
  phase = ::tlm::END_REQ;
  return ::tlm::TLM_UPDATED;
}

/// A backward call must not be nested in a forward call, so a request that is accepted immediately uses the return
/// path.
void lane_target_port::accept(lane_transaction& payload, cycle at_cycle) {
  if (&payload == arriving_) {
    accept_cycle_ = at_cycle;
    return;
  }
  ::tlm::tlm_phase phase = ::tlm::END_REQ;
  sc_core::sc_time delay = events_.get_delay_until(at_cycle);
  socket_->nb_transport_bw(payload, phase, delay);
}

void lane_target_port::send_responses() {
  while (!responses_.empty() && !awaits_end_of_response_ && !resume_event_.is_scheduled()) {
    const lane_arrival response = responses_.pop();
    ::tlm::tlm_phase phase = ::tlm::BEGIN_RESP;
    sc_core::sc_time delay = events_.get_delay_until(response.arrival_cycle);
    awaits_end_of_response_ = socket_->nb_transport_bw(*response.payload, phase, delay) == ::tlm::TLM_ACCEPTED;
  }
}

lane_initiator_port::lane_initiator_port(const char* name, event_queue& events, phased_initiator& initiator)
    : socket(name), events_(events), initiator_(initiator), send_event_([this] {
        const auto [payload, at_cycle] = waiting_.pop();
        begin_request_phase(*payload, std::max(at_cycle, events_.now()));
      }) {
  socket.hand_responses_to(*this);
}

void lane_initiator_port::send(lane_transaction& payload, cycle at_cycle) {
  if (is_idle()) return begin_request_phase(payload, at_cycle);
  waiting_.push({&payload, at_cycle});
}

void lane_initiator_port::begin_request_phase(lane_transaction& payload, cycle at_cycle) {
  pending_request_ = &payload;
  ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
  sc_core::sc_time delay = events_.get_delay_until(at_cycle);
  const ::tlm::tlm_sync_enum result = socket->nb_transport_fw(payload, phase, delay);
  if (result == ::tlm::TLM_ACCEPTED) return;
  const cycle return_cycle = events_.get_cycle_after(delay);
  end_request_phase(payload, result == ::tlm::TLM_COMPLETED ? at_cycle : return_cycle);
  if (result == ::tlm::TLM_UPDATED && phase == ::tlm::END_REQ) return;
  if (result == ::tlm::TLM_UPDATED) socket->nb_transport_fw(payload, phase = ::tlm::END_RESP, delay);
  initiator_.on_response(payload, return_cycle);
}

::tlm::tlm_sync_enum lane_initiator_port::nb_transport_bw(lane_transaction& payload, ::tlm::tlm_phase& phase,
                                                          sc_core::sc_time& delay) {
  const cycle at_cycle = events_.get_cycle_after(delay);
  if (&payload == pending_request_) end_request_phase(payload, at_cycle);
  if (phase != ::tlm::BEGIN_RESP) return ::tlm::TLM_ACCEPTED;
  initiator_.on_response(payload, at_cycle);
  return ::tlm::TLM_COMPLETED;
}

void lane_initiator_port::end_request_phase(lane_transaction& payload, cycle at_cycle) {
  pending_request_ = nullptr;
  if (!waiting_.empty()) events_.schedule(send_event_, at_cycle);
  initiator_.on_accepted(payload, at_cycle);
}

}  // namespace wave64
