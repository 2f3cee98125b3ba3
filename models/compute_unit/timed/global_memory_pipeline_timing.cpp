#include <wave64/models/compute_unit/timed/global_memory_pipeline_timing.h>

namespace wave64 {

global_memory_pipeline_timing::global_memory_pipeline_timing(global_memory_pipeline& pipeline, lds_timing& timed_lds)
    : to_cache("to_cache", timed_lds.resources.context.events, *this),
      context_(timed_lds.resources.context),
      router_(pipeline),
      lds_(timed_lds) {
  pipeline.to_memory.bind(from_router_);
}

lane_target_socket& global_memory_pipeline_timing::add_target_port(const char* name) {
  phased_target& target = *this;
  return target_ports_.emplace_back(std::make_unique<lane_target_port>(name, context_, target))->get_socket();
}

cycle global_memory_pipeline_timing::on_request(const lane_arrival& arrival) {
  if (arrival.lanes->space == segment::group) return lds_.on_request(arrival);
  queue_.push(arrival);
  if (queue_.size() <= queue_depth) arrival.accept(arrival.arrival_cycle);
  if (to_cache.is_idle()) context_.events.schedule(route_event_, queue_.front().arrival_cycle);
  return invalid_cycle;
}

void global_memory_pipeline_timing::route_next() {
  if (queue_.empty() || !to_cache.is_idle()) return;
  event_queue& events = context_.events;
  if (queue_.front().arrival_cycle > events.now()) return events.schedule(route_event_, queue_.front().arrival_cycle);
  const lane_arrival arrival = queue_.pop();
  if (queue_.size() >= queue_depth) queue_[queue_.get_front_index() + queue_depth - 1].accept(events.now());

  const lane_request& request = *arrival.lanes;
  // `outstanding_count` starts at 1, so that no response is sent before routing has finished.
  current_index_ = routed_.push({arrival, 1, events.now()});
  lanes_to_memory_ = 0;
  sc_core::sc_time atomic_delay;
  router_.serve(*arrival.payload, *arrival.lanes, atomic_delay);
  routed_[current_index_].completion_cycle =
      lds_.reserve_banks(request, request.mask & ~lanes_to_memory_, events.now(), atomic_delay);
  --routed_[current_index_].outstanding_count;
  send_completed_responses();
  if (!queue_.empty() && to_cache.is_idle()) events.schedule(route_event_, events.now() + 1);
}

void global_memory_pipeline_timing::b_transport(lane_transaction& payload, sc_core::sc_time& /*delay*/) {
  const lane_request& sub_request = lanes_in(payload);
  lane_transaction* const parent_payload = routed_[current_index_].arrival.payload;
  const lane_request& request = *routed_[current_index_].arrival.lanes;
  lanes_to_memory_ |= sub_request.mask;
  lane_transaction* outgoing = &payload;
  if (outgoing != parent_payload) {
    // The router needs the response immediately only for scratch atomics and byte-wise scratch accesses.
    if (sub_request.command != request.command ||
        sub_request.size * sub_request.elements != request.size * request.elements) {
      sc_core::sc_time blocking_delay;
      return to_cache.socket->b_transport(payload, blocking_delay);
    }
    outgoing = payload_copies_.acquire().release();
    lanes_in(*outgoing) = sub_request;
    begin_request(*outgoing);
    end_request(payload);
  }
  ++routed_[current_index_].outstanding_count;
  sub_requests_.push({outgoing, current_index_});
  to_cache.send(*outgoing, context_.events.now());
}

void global_memory_pipeline_timing::on_accepted(lane_transaction& /*payload*/, cycle /*at_cycle*/) {
  if (!queue_.empty()) context_.events.schedule(route_event_, queue_.front().arrival_cycle);
}

/// The L1 responds in order.
void global_memory_pipeline_timing::on_response(lane_transaction& payload, cycle at_cycle) {
  routed_request& parent_request = routed_[sub_requests_.pop().parent_index];
  if (&payload != parent_request.arrival.payload) {
    merge_results(*parent_request.arrival.lanes, lanes_in(payload));
    payload.release();
  }
  --parent_request.outstanding_count;
  parent_request.completion_cycle = std::max(parent_request.completion_cycle, at_cycle);
  send_completed_responses();
}

void global_memory_pipeline_timing::send_completed_responses() {
  while (!routed_.empty() && routed_.front().outstanding_count == 0) {
    const routed_request finished = routed_.pop();
    finished.arrival.respond(finished.completion_cycle);
  }
}

}  // namespace wave64
