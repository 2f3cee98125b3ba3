#include <algorithm>
#include <utility>

#include <wave64/models/memory/cache/coalescer.h>
#include <wave64/models/memory/cache/l1_cache.h>

namespace wave64 {
namespace {

/// The vector cache accepts 16 lane addresses per cycle.
constexpr double address_cycles = wave_size / 16.0;

}  // namespace

l1_cache::l1_cache(const sc_core::sc_module_name& name, timed_context& context, cache_level level,
                   unsigned instance_count, l2_cache& l2, unsigned die)
    : sc_module(name),
      requests("requests", context, *this),
      context_(context),
      level_(level),
      l2_(l2),
      die_(static_cast<u8>(die)),
      latency_(level == cache_level::l1 ? context.config.l1_latency : context.config.scalar_latency),
      line_cycles_(static_cast<double>(line_bytes) / context.config.l1_bytes_per_cycle),
      port_(context, level == cache_level::l1 ? resource::l1 : resource::scalar_cache, instance_count),
      tags_(level == cache_level::l1 ? context.config.l1_bytes : context.config.scalar_cache_bytes,
            context.arena.memory),
      data_(context.arena.allocate_uninitialised<line_data>(tags_.get_slot_count())),
      fills_(tags_.get_slot_count(), &context.arena.memory) {}

void l1_cache::invalidate() {
  if (!std::exchange(is_empty_, true)) tags_.clear();
}

void l1_cache::overwrite(u64 physical, const line_data& data, byte_mask bytes) {
  const u32 slot = tags_.find(physical);
  if (slot == tag_array::no_slot) return;
  copy_bytes(data_[slot].data(), data.data(), bytes);
  if (fills_[slot].pending_fill != nullptr) tags_.erase(slot);
}

inline l1_cache::policy l1_cache::get_policy(const lane_request& request) const {
  const cache_policy& bits = request.cache;
  const bool is_atomic = request.command == lane_command::atomic;
  const bool has_scope_bits = has_feature(context_.target, feature::scope_bits);
  memory_scope scope = request.scope;
  if (is_atomic || (has_scope_bits ? bits.scc : bits.glc)) scope = std::max(scope, memory_scope::agent);
  // For an atomic, `glc` requests the old value and does not affect the scope.
  if (has_scope_bits && bits.scc && (is_atomic || bits.glc)) scope = memory_scope::system;
  return {scope >= memory_scope::agent || (has_scope_bits && bits.slc), l2_.is_inside_scope(scope), bits.slc};
}

// Requests

cycle l1_cache::on_request(const lane_arrival& arrival) {
  arrivals_.push(arrival);
  if (stage_ == stage::idle)
    context_.events.schedule(process_event_, std::max(arrival.arrival_cycle, port_.get_free_cycle()));
  return invalid_cycle;
}

/// Processes the oldest request until it stalls. The event that ends the stall reschedules this function.
void l1_cache::process_next_request() {
  if (arrivals_.empty()) return;
  const lane_arrival arrival = arrivals_.front();
  lane_request& request = *arrival.lanes;
  if (stage_ != stage::looking_up) {
    if (!perform_release(request)) return;
    begin_lookup(arrival);
  }
  if (!look_up(request)) return;

  if (request.mask == 0) perform_acquire(request);
  const double lookup_cycles = static_cast<double>(line_accesses_.size()) * line_cycles_;
  if (level_ == cache_level::l1 && lookup_cycles < address_cycles)
    port_.reserve(context_.events.now(), address_cycles - lookup_cycles);
  transaction& current = outstanding_[current_index_];
  // Even with a very short latency, the response must not precede the acceptance of the request.
  if (current.data_cycle + latency_ < port_.get_free_cycle()) current.data_cycle = port_.get_free_cycle() - latency_;
  --current.outstanding_lines;
  schedule_response();
  stage_ = stage::idle;
  arrivals_.pop();
  if (!arrivals_.empty())
    context_.events.schedule(process_event_, std::max(arrivals_.front().arrival_cycle, port_.get_free_cycle()));
  arrival.accept(port_.get_free_cycle());
}

/// Returns true once all earlier writes have reached the level that the request's order and scope require.
bool l1_cache::perform_release(const lane_request& request) {
  if (!releases(request.order) || request.scope < memory_scope::agent || stage_ == stage::written_back) return true;
  if (stage_ == stage::writing_back) return false;
  stage_ = stage::draining;
  waits_for_lines_ = mshrs_.outstanding_count != 0;
  if (waits_for_lines_) return false;
  if (!l2_.is_inside_scope(request.scope)) return true;
  stage_ = stage::writing_back;
  l2_.write_back(die_);
  l2_.fence_stores(*this);
  return false;
}

void l1_cache::perform_acquire(const lane_request& request) {
  if (!acquires(request.order) || request.scope < memory_scope::agent) return;
  invalidate();
  if (level_ == cache_level::l1 && l2_.is_inside_scope(request.scope)) l2_.invalidate(die_);
}

void l1_cache::begin_lookup(const lane_arrival& arrival) {
  lane_request& request = *arrival.lanes;
  host_prefetch(&request.addresses, sizeof request.addresses.low);
  host_prefetch(&request.addresses.base, 1);
  host_prefetch_data(request);
  if (request.command == lane_command::atomic) {
    for (const unsigned lane : lanes_of(request.mask)) {
      if ((request.addresses[lane] & (request.size - 1U)) != 0) request.fail(lane_bit(lane), lane_status::misaligned);
    }
  }
  coalesce(request, request.mask & ~request.failed, line_accesses_);
  next_line_ = 0;
  has_prefetched_ = false;
  policy_ = get_policy(request);
  // Start `outstanding_lines` at 1, so that no response is sent before the lookup has finished.
  current_index_ = outstanding_.push({arrival, 1, context_.events.now()});
  stage_ = stage::looking_up;
}

/// Returns false if the lookup stalled and must be resumed later.
bool l1_cache::look_up(lane_request& request) {
  event_queue& events = context_.events;
  translation range;
  cycle earliest = events.now();
  const bool was_reset = std::ranges::count(context_.reset_dispatches, request.origin.dispatch) != 0;
  for (; was_reset && next_line_ < line_accesses_.size(); ++next_line_)
    request.fail(line_accesses_[next_line_].lanes, lane_status::unmapped);
  for (; next_line_ < line_accesses_.size(); ++next_line_) {
    waits_for_lines_ = mshrs_.outstanding_count >= context_.config.l1_misses;
    if (waits_for_lines_) return false;
    earliest = mshrs_.reserve_entry(earliest, context_.config.l1_misses);
    const line_access& access = line_accesses_[next_line_];
    if (access.address - range.first >= range.size) {
      sc_core::sc_time walk_delay;
      range = l2_.translate(request.address_space, access.address, request.command, walk_delay);
      if (walk_delay != sc_core::SC_ZERO_TIME) earliest = std::max(earliest, events.get_cycle_after(walk_delay));
      if (next_line_ == 0) prefetch(range.physical - range.first);
    }
    // The port aborts accesses while any queue is being disabled, not only this request's, so retry.
    if (range.status == lane_status::aborted) {
      events.schedule(process_event_, earliest + latency_);
      return false;
    }
    if (range.status == lane_status::ok) {
      access_line(request, access, range, port_.reserve(earliest, line_cycles_));
    } else {
      request.fail(access.lanes, range.status);
    }
  }
  return true;
}

// Lines

void l1_cache::prefetch(u64 displacement) const {
  for (const line_access& access : line_accesses_) {
    const u32 slot = tags_.find(access.address + displacement);
    if (slot == tag_array::no_slot) continue;
    host_prefetch(&fills_[slot], 1);
    host_prefetch(&data_[slot], line_bytes);
  }
}

line_request& l1_cache::create_line_request(const line_access& access, u64 physical) {
  transaction& parent = outstanding_[current_index_];
  ++parent.outstanding_lines;
  line_request& line = l2_.requests.acquire();
  line.sender = this;
  line.merged_requests = nullptr;
  line.status = lane_status::ok;
  line.die = die_;
  line.address_space = parent.arrival.lanes->address_space;
  line.slot = tag_array::no_slot;
  line.physical = physical;
  line.payload = parent.arrival.payload;
  line.lanes = parent.arrival.lanes;
  line.access = access;
  line.transaction_index = current_index_;
  return line;
}

void l1_cache::access_line(lane_request& request, const line_access& access, const translation& range, cycle at_cycle) {
  const u64 physical = range.physical + (access.address - range.first);
  // Scalar load data is constant during a dispatch, so the scalar cache also caches uncached pages.
  const bool is_cacheable = !policy_.forces_miss && (!range.uncached || level_ == cache_level::scalar);
  const bool is_load = request.command == lane_command::load;
  const u32 slot = tags_.find(physical);
  cycle& data_cycle = outstanding_[current_index_].data_cycle;
  data_cycle = std::max(data_cycle, at_cycle);

  if (is_load && is_cacheable && slot != tag_array::no_slot) {
    ++context_.counts.hits[level_];
    tags_.touch(slot);
    if (fills_[slot].pending_fill == nullptr) {
      data_cycle = std::max(data_cycle, fills_[slot].completion_cycle);
      return load_from_line(request, access, data_[slot]);
    }
    line_request& merged_request = create_line_request(access, physical);
    merged_request.merged_requests = std::exchange(fills_[slot].pending_fill->merged_requests, &merged_request);
    return;
  }

  if (!std::exchange(has_prefetched_, true)) {
    l2_.prefetch(die_, std::span(line_accesses_).subspan(next_line_), physical - access.address);
  }
  line_request& line = create_line_request(access, physical);
  line.command = request.command;
  line.bypasses_l2 = policy_.bypasses_l2 || range.uncached;
  line.is_streaming = policy_.is_streaming;
  context_.counts.misses[level_] += is_load ? 1 : 0;
  if (is_load && is_cacheable) {
    line.bytes = full_line_mask;
    line.slot = tags_.find_victim(physical, [](u32) { return true; });
    tags_.assign(line.slot, physical);
    tags_.touch(line.slot);
    fills_[line.slot].pending_fill = &line;
    is_empty_ = false;
  } else {
    line.bytes = request.command == lane_command::store ? store_to_line(request, access, line.data)
                                                        : get_accessed_bytes(request, access);
    if (slot != tag_array::no_slot && is_cacheable && fills_[slot].pending_fill == nullptr) {
      copy_bytes(data_[slot].data(), line.data.data(), line.bytes);
    } else if (slot != tag_array::no_slot) {
      tags_.erase(slot);
    }
  }
  line.timestamp = at_cycle;
  send(line);
}

void l1_cache::send(line_request& line) {
  ++mshrs_.outstanding_count;
  line.tlb_epoch = l2_.get_tlb_epoch();
  if (context_.config.seed == 0) return l2_.receive(line);
  cycle& arrival = last_arrival_[line.physical / line_bytes % last_arrival_.size()];
  arrival = std::max(arrival, line.timestamp + context_.draw_jitter(8 * cycle{context_.config.dram_latency}));
  line.schedule_delivery(context_.events, l2_, arrival);
}

void l1_cache::receive(line_request& request) {
  if (request.payload == nullptr) {
    stage_ = stage::written_back;
    context_.events.schedule(process_event_, request.timestamp);
  } else {
    request.timestamp += context_.config.l2_latency - context_.config.l1_latency;
    mshrs_.record_response(request.timestamp);
    if (request.slot != tag_array::no_slot && fills_[request.slot].pending_fill == &request) {
      fills_[request.slot] = {nullptr, request.timestamp};
      data_[request.slot] = request.data;
      if (request.status != lane_status::ok) tags_.erase(request.slot);
    }
    finish_line(request, request);
    for (line_request* next = request.merged_requests; next != nullptr;) {
      line_request& merged_request = *std::exchange(next, next->merged_requests);
      finish_line(merged_request, request);
      l2_.requests.release(merged_request);
    }
    schedule_response();
  }
  l2_.requests.release(request);
  if (std::exchange(waits_for_lines_, false)) context_.events.schedule(process_event_, 0);
}

void l1_cache::finish_line(line_request& request, const line_request& response) {
  lane_request& lanes = *request.lanes;
  if (response.status != lane_status::ok) {
    lanes.fail(request.access.lanes, response.status);
  } else if (response.command == lane_command::load) {
    load_from_line(lanes, request.access, response.data);
  }
  transaction& parent = outstanding_[request.transaction_index];
  --parent.outstanding_lines;
  parent.data_cycle = std::max(parent.data_cycle, response.timestamp);
}

// Responses

void l1_cache::schedule_response() {
  if (!outstanding_.empty() && outstanding_.front().outstanding_lines == 0) {
    context_.events.schedule(response_event_, outstanding_.front().data_cycle + latency_);
  }
}

void l1_cache::respond_to_oldest() {
  const lane_arrival arrival = outstanding_.pop().arrival;
  host_prefetch(arrival.payload, 256);
  host_prefetch_data(*arrival.lanes);
  if (arrival.lanes->mask != 0) perform_acquire(*arrival.lanes);
  schedule_response();
  arrival.respond(context_.events.now());
}

}  // namespace wave64
