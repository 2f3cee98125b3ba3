#include <utility>

#include <fmt/core.h>

#include <wave64/models/memory/cache/l2_cache.h>

namespace wave64 {

l2_cache::l2_cache(const sc_core::sc_module_name& name, timed_context& context, lane_adapter& adapter,
                   const atomic_unit_factory& make_atomic_unit)
    : sc_module(name),
      requests(context.arena.memory),
      context_(context),
      adapter_(adapter),
      port_(context, adapter),
      atomics_(context, adapter, make_atomic_unit),
      line_cycles_(static_cast<double>(line_bytes) / context.config.l2_channel_bytes_per_cycle) {
  const timing_config& config = context.config;
  const channel idle_channel{shared_resource(context, resource::l2, config.dies * config.l2_channels), {}, {}};
  const u64 slot_count = config.l2_bytes / line_bytes;
  for (unsigned n = 0; n < config.dies; ++n) {
    dies_.push_back({tag_array(config.l2_bytes, context.arena.memory),
                     std::pmr::vector<line_state>(slot_count, &context.arena.memory),
                     context.arena.allocate_uninitialised<line_data>(slot_count),
                     std::vector(config.l2_channels, idle_channel),
                     {}});
  }
  port_.execute_atomic = [this](line_request& request) {
    const cycle elapsed_cycles = atomics_.execute(request, nullptr);
    const cycle now = context_.events.now();
    return get_channel(request).port.reserve(now, static_cast<double>(elapsed_cycles)) + elapsed_cycles - now;
  };
  // The driver is about to reuse the pages.
  port_.on_unmapping = [this] { write_back_all(); };
}

translation l2_cache::translate(address_space_id space, u64 address, lane_command command, sc_core::sc_time& delay) {
  constexpr std::array kinds{access_kind::read, access_kind::write, access_kind::read_write};
  return adapter_.translate(space, address, kinds.at(static_cast<std::size_t>(command)), delay);
}

l2_cache::channel& l2_cache::get_channel(const line_request& request) {
  die_state& die = dies_[request.die];
  return die.channels[die.tags.get_set_index(request.physical) & (context_.config.l2_channels - 1)];
}

void l2_cache::prefetch(unsigned die, std::span<const line_access> accesses, u64 displacement) const {
  const die_state& cache = dies_[die];
  for (const line_access& access : accesses) cache.tags.prefetch(access.address + displacement);
  for (const line_access& access : accesses) {
    const u64 physical = access.address + displacement;
    u32 slot = cache.tags.find(physical);
    if (slot == tag_array::no_slot) {
      port_.prefetch(physical);
      slot = cache.tags.find_victim(physical, [](u32) { return true; });
    }
    host_prefetch(&cache.lines[slot].valid, 1);
    host_prefetch(&cache.lines[slot].epoch, 1);  // A line_state may straddle two host cache lines
    host_prefetch(&cache.data[slot], line_bytes);
  }
}

void l2_cache::receive(line_request& request) {
  request.epoch = dies_[request.die].epoch;
  fifo<line_request*>& blocked = get_channel(request).blocked;
  if (!blocked.empty() || !serve(request, false)) blocked.push(&request);
}

/// An in-flight request must fail if its page has been unmapped or the GPU has been reset since translation.
bool l2_cache::is_still_mapped(line_request& request) {
  if (request.tlb_epoch == port_.get_tlb_epoch()) [[likely]] {
    return true;
  }
  if (request.tlb_epoch - tlb_epoch_at_reset_ > port_.get_tlb_epoch() - tlb_epoch_at_reset_) {
    request.status = lane_status::unmapped;
    return false;
  }
  sc_core::sc_time delay;
  const u64 address = request.access.address;
  const translation range = translate(request.lanes->address_space, address, request.command, delay);
  const bool has_moved =
      range.status == lane_status::ok && range.physical + (address - range.first) != request.physical;
  request.status = has_moved ? lane_status::unmapped : range.status;
  return request.status == lane_status::ok;
}

/// Returns false if the request misses and no MSHR or victim slot is available.
bool l2_cache::serve(line_request& request, bool is_replay) {
  if (!is_still_mapped(request)) {
    request.respond();
    return true;
  }
  die_state& die = dies_[request.die];
  u32 slot = die.tags.find(request.physical);
  if (slot != tag_array::no_slot && die.lines[slot].last_waiter != nullptr) {
    request.next_waiter = nullptr;
    std::exchange(die.lines[slot].last_waiter, &request)->next_waiter = &request;
    context_.counts.hits[cache_level::l2] += is_replay ? 0 : 1;
    return true;
  }
  if (request.bypasses_l2) {
    if (slot != tag_array::no_slot) {
      write_back_line(request.die, slot, request.timestamp);
      die.lines[slot].valid = 0;
    }
    port_.submit(request);
    return true;
  }

  const bool is_new = slot == tag_array::no_slot;
  const bool is_full = !is_replay && get_channel(request).mshrs.outstanding_count >= context_.config.l2_misses;
  if (is_new) {
    slot = die.tags.find_victim(request.physical,
                                [&](u32 candidate) { return die.lines[candidate].last_waiter == nullptr; });
    if (slot == tag_array::no_slot || is_full) return false;
    request.timestamp = write_back_line(request.die, slot, request.timestamp);
    die.tags.assign(slot, request.physical);
    die.lines[slot].fill_cycle = 0;
  }
  line_state& line = die.lines[slot];
  if (is_new || static_cast<i32>(request.epoch - line.epoch) > 0) {
    line.valid = line.dirty;
    line.epoch = die.epoch;
  }
  const bool needs_fill = request.command != lane_command::store && line.valid != full_line_mask;
  if (needs_fill && is_full) return false;
  if (!is_replay) ++(is_new || needs_fill ? context_.counts.misses : context_.counts.hits)[cache_level::l2];
  if (!request.is_streaming) die.tags.touch(slot);
  if (needs_fill) {
    line_request& fetch = create_memory_request(request.die, slot, lane_command::load, request.timestamp);
    fetch.bytes = full_line_mask;
    fetch.address_space = request.address_space;
    fetch.next_waiter = line.last_waiter = &request;
    request.next_waiter = nullptr;
    port_.submit(fetch);
  } else {
    access_line(request, slot);
  }
  return true;
}

void l2_cache::access_line(line_request& request, u32 slot) {
  die_state& die = dies_[request.die];
  line_state& line = die.lines[slot];
  cycle atomic_cycles = 0;
  switch (request.command) {
  case lane_command::load: request.data = die.data[slot]; break;
  case lane_command::store: copy_bytes(die.data[slot].data(), request.data.data(), request.bytes); break;
  case lane_command::atomic: atomic_cycles = atomics_.execute(request, &die.data[slot]); break;
  }
  if (request.command != lane_command::load) {
    line.valid |= request.bytes;
    line.dirty |= request.bytes;
    line.writer_space = request.address_space;
    if (!std::exchange(line.is_in_dirty_list, true)) die.dirty_slots.push_back(slot);
  }
  const cycle start = get_channel(request).port.reserve(context_.events.now(),
                                                        std::max(line_cycles_, static_cast<double>(atomic_cycles)));
  request.timestamp = std::max({request.timestamp, start, line.fill_cycle}) + atomic_cycles;
  request.respond();
}

// Memory

line_request& l2_cache::create_memory_request(unsigned die, u32 slot, lane_command command, cycle at_cycle) {
  line_request& request = requests.acquire();
  request.sender = &memory_side_;
  request.command = command;
  request.status = lane_status::ok;
  request.die = static_cast<u8>(die);
  request.slot = slot;
  request.physical = dies_[die].tags.get_address(slot);
  mshr_tracker& mshrs = get_channel(request).mshrs;
  request.timestamp = mshrs.reserve_entry(at_cycle, context_.config.l2_misses);
  ++mshrs.outstanding_count;
  return request;
}

/// Returns the cycle at which the slot becomes free.
cycle l2_cache::write_back_line(unsigned die, u32 slot, cycle at_cycle) {
  line_state& line = dies_[die].lines[slot];
  if (line.dirty == 0) return at_cycle;
  line_request& store = create_memory_request(die, slot, lane_command::store, at_cycle);
  store.bytes = std::exchange(line.dirty, 0);
  store.address_space = line.writer_space;
  store.data = dies_[die].data[slot];
  at_cycle = store.timestamp;
  port_.submit(store);
  return at_cycle;
}

void l2_cache::write_back(unsigned die) {
  for (const u32 slot : dies_[die].dirty_slots) {
    dies_[die].lines[slot].is_in_dirty_list = false;
    write_back_line(die, slot, 0);
  }
  dies_[die].dirty_slots.clear();
}

void l2_cache::write_back_all() {
  for (unsigned die = 0; die < dies_.size(); ++die) write_back(die);
}

void l2_cache::reset() {
  tlb_epoch_at_reset_ = port_.get_tlb_epoch();
  port_.drop_waiting();
}

void l2_cache::fence_stores(line_receiver& receiver) {
  line_request& fence = requests.acquire();
  fence.sender = &receiver;
  fence.payload = nullptr;
  fence.command = lane_command::store;
  fence.bytes = 0;
  port_.submit(fence);
}

void l2_cache::handle_memory_response(line_request& request) {
  channel& owner_channel = get_channel(request);
  owner_channel.mshrs.record_response(request.timestamp);
  if (request.command == lane_command::load) {
    fill_line(request);
  } else if (request.status != lane_status::ok) {
    const std::string text =
        fmt::format("write-back of the line at {:#x} failed: the memory returned an error", request.physical);
    SC_REPORT_WARNING("wave64/l2", text.c_str());
  }
  requests.release(request);
  if (owner_channel.blocked.empty()) return;
  unblocked_.push(&owner_channel);
  context_.events.schedule(retry_event_, 0);
}

void l2_cache::retry_blocked() {
  while (!unblocked_.empty()) {
    fifo<line_request*>& blocked = unblocked_.pop()->blocked;
    while (!blocked.empty() && serve(*blocked.front(), false)) blocked.pop();
  }
}

void l2_cache::fill_line(line_request& fetched) {
  die_state& die = dies_[fetched.die];
  line_state& line = die.lines[fetched.slot];
  line.last_waiter = nullptr;
  line.fill_cycle = fetched.timestamp;
  if (fetched.status == lane_status::ok) {
    copy_bytes(die.data[fetched.slot].data(), fetched.data.data(), ~line.valid);
    line.valid = full_line_mask;
  }
  for (line_request* next = fetched.next_waiter; next != nullptr;) {
    line_request& waiter = *std::exchange(next, next->next_waiter);
    // Requests issued after a reset may be waiting on a fill that the reset dropped. They fetch the line again.
    if (fetched.status != lane_status::bus_error) {
      serve(waiter, true);
    } else {
      waiter.status = fetched.status;
      waiter.timestamp = fetched.timestamp;
      waiter.respond();
    }
  }
}

// Debug transport

void l2_cache::read_dirty_bytes(u64 physical, line_data& data) const {
  for (const die_state& die : dies_) {
    const u32 slot = die.tags.find(physical);
    if (slot != tag_array::no_slot) copy_bytes(data.data(), die.data[slot].data(), die.lines[slot].dirty);
  }
}

void l2_cache::overwrite(u64 physical, const line_data& data, byte_mask bytes) {
  for (die_state& die : dies_) {
    const u32 slot = die.tags.find(physical);
    if (slot == tag_array::no_slot) continue;
    copy_bytes(die.data[slot].data(), data.data(), bytes);
    die.lines[slot].valid |= bytes;
  }
}

}  // namespace wave64
