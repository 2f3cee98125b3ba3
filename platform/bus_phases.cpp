// The bus's non-blocking transport. A phase that cannot be forwarded within the call that delivered it is scheduled for
// its annotated time, so no call causes a nested call in the opposite direction.
#include <wave64/platform/bus.h>

namespace wave64 {

using sc_core::sc_time;

::tlm::tlm_generic_payload* bus::phase_queue::start_next() {
  if (current != nullptr || waiting.empty()) return nullptr;
  current = waiting.front();
  waiting.pop_front();
  return current;
}

// Incoming calls

::tlm::tlm_sync_enum bus::nb_transport_fw(int initiator, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                          sc_time& delay) {
  if (phase == ::tlm::BEGIN_REQ) return begin_transaction(static_cast<std::size_t>(initiator), payload, delay);
  if (phase != ::tlm::END_RESP) return ::tlm::TLM_ACCEPTED;
  end_response(static_cast<std::size_t>(initiator), payload, delay);
  return ::tlm::TLM_COMPLETED;
}

::tlm::tlm_sync_enum bus::nb_transport_bw(int target, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                          sc_time& delay) {
  if (phase != ::tlm::END_REQ && phase != ::tlm::BEGIN_RESP) return ::tlm::TLM_ACCEPTED;
  schedule_phase({&payload, initiator_indices_.at(&payload), static_cast<std::size_t>(target)}, phase, delay);
  if (phase == ::tlm::END_REQ) return ::tlm::TLM_ACCEPTED;
  phase = ::tlm::END_RESP;
  return ::tlm::TLM_UPDATED;
}

::tlm::tlm_sync_enum bus::begin_transaction(std::size_t initiator, ::tlm::tlm_generic_payload& payload,
                                            sc_time& delay) {
  const range* const found = route_payload(payload);
  const transaction routed{&payload, initiator,
                           found != nullptr ? static_cast<std::size_t>(found - ranges_.data()) : ranges_.size()};
  initiator_indices_[&payload] = initiator;
  phase_queue& requests = requests_[routed.target];
  std::optional<::tlm::tlm_phase> phase = found != nullptr ? ::tlm::BEGIN_REQ : ::tlm::BEGIN_RESP;
  sc_time phase_delay = delay;
  if (found != nullptr && requests.current == nullptr) {
    requests.current = &payload;
    phase = send_request(routed, phase_delay);
  }
  if (phase == ::tlm::tlm_phase(::tlm::BEGIN_RESP) && responses_[initiator].current == nullptr) {
    requests.current = nullptr;
    initiator_indices_.erase(&payload);
    delay = phase_delay;
    return ::tlm::TLM_COMPLETED;
  }
  if (payload.has_mm()) payload.acquire();
  if (phase) schedule_phase(routed, *phase, phase_delay);
  return ::tlm::TLM_ACCEPTED;
}

void bus::end_response(std::size_t initiator, ::tlm::tlm_generic_payload& payload, const sc_time& delay) {
  if (responses_[initiator].current != &payload) return;
  schedule_phase({nullptr, initiator, ranges_.size()}, ::tlm::END_RESP, delay);
  if (payload.has_mm()) payload.release();
}

// Outgoing calls

/// Returns the phase that the target set on the return path, if any.
std::optional<::tlm::tlm_phase> bus::send_request(const transaction& routed, sc_time& delay) {
  ::tlm::tlm_fw_transport_if<>& target = *ranges_[routed.target].target;
  ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
  const ::tlm::tlm_sync_enum result = target.nb_transport_fw(*routed.payload, phase, delay);
  if (result == ::tlm::TLM_ACCEPTED) return std::nullopt;
  if (result == ::tlm::TLM_UPDATED && phase == ::tlm::END_REQ) return phase;
  if (result == ::tlm::TLM_UPDATED) target.nb_transport_fw(*routed.payload, phase = ::tlm::END_RESP, delay);
  return ::tlm::BEGIN_RESP;
}

void bus::send_next_request(std::size_t target) {
  ::tlm::tlm_generic_payload* const payload = requests_[target].start_next();
  if (payload == nullptr) return;
  const transaction routed{payload, initiator_indices_.at(payload), target};
  sc_time delay;
  if (const auto phase = send_request(routed, delay)) schedule_phase(routed, *phase, delay);
}

void bus::send_next_response(std::size_t initiator) {
  ::tlm::tlm_generic_payload* const payload = responses_[initiator].start_next();
  if (payload == nullptr) return;
  ::tlm::tlm_phase phase = ::tlm::BEGIN_RESP;
  sc_time delay;
  if (initiators[static_cast<int>(initiator)]->nb_transport_bw(*payload, phase, delay) != ::tlm::TLM_ACCEPTED) {
    end_response(initiator, *payload, delay);
  }
}

// Scheduled phases

void bus::schedule_phase(const transaction& routed, const ::tlm::tlm_phase& phase, const sc_time& delay) {
  scheduled_phases_.emplace(sc_core::sc_time_stamp() + delay, std::pair(routed, phase));
  phase_due_.notify(delay);
}

void bus::process_due_phases() {
  while (!scheduled_phases_.empty()) {
    const sc_time delay = scheduled_phases_.begin()->first - sc_core::sc_time_stamp();
    if (delay != sc_core::SC_ZERO_TIME) return phase_due_.notify(delay);
    const auto [routed, phase] = scheduled_phases_.extract(scheduled_phases_.begin()).mapped();
    process_phase(routed, phase);
  }
}

void bus::process_phase(const transaction& routed, ::tlm::tlm_phase phase) {
  phase_queue& requests = requests_[routed.target];
  phase_queue& responses = responses_[routed.initiator];
  if (phase == ::tlm::BEGIN_REQ) {
    requests.waiting.push_back(routed.payload);
  } else if (phase == ::tlm::END_REQ) {
    sc_time delay;
    initiators[static_cast<int>(routed.initiator)]->nb_transport_bw(*routed.payload, phase, delay);
    requests.current = nullptr;
  } else if (phase == ::tlm::BEGIN_RESP) {
    // BEGIN_RESP implies END_REQ.
    if (requests.current == routed.payload) requests.current = nullptr;
    initiator_indices_.erase(routed.payload);
    responses.waiting.push_back(routed.payload);
  } else {
    responses.current = nullptr;
  }
  send_next_request(routed.target);
  send_next_response(routed.initiator);
}

}  // namespace wave64
