// Atomics without DMI: a read and a write under one lock.
#include <algorithm>

#include <wave64/tlm/lane_adapter.h>

namespace wave64 {
namespace {

lane_adapter* find_first_adapter(const std::vector<sc_core::sc_object*>& objects) {
  for (sc_core::sc_object* object : objects) {
    if (auto* const adapter = dynamic_cast<lane_adapter*>(object)) return adapter;
    if (lane_adapter* const adapter = find_first_adapter(object->get_child_objects())) return adapter;
  }
  return nullptr;
}

const sc_core::sc_object* get_current_process() {
  return sc_core::sc_get_current_process_handle().get_process_object();
}

}  // namespace

void lane_adapter::end_of_elaboration() {
  bus_locks_ = find_first_adapter(sc_core::sc_get_top_level_objects())->bus_locks_;
}

lane_status lane_adapter::begin_atomic(const bus_access& read, sc_core::sc_time& delay) {
  if (dmi_only_) return lane_status::aborted;
  const auto host_floats = floats.leave_model();
  // A process holds at most one lock, which prevents deadlock.
  abandon_atomic(take_open_atomic(), delay);
  // A lock is revoked when any queue of this GPU is disabled, so this atomic may still have to complete.
  while (!aborting_) {
    open_atomic atomic{get_current_process(), bus_locks_->lock_exclusive(read.address, read.bytes.size(), this), {}};
    if (!atomic.lock.is_held()) continue;
    const lane_status status = read_locked(read, atomic, delay);
    if (status == lane_status::ok && atomic.lock.is_held()) {
      open_atomics_.push_back(std::move(atomic));
      return status;
    }
    abandon_atomic(std::move(atomic), delay);
    if (status != lane_status::ok) return status;
  }
  return lane_status::aborted;
}

lane_status lane_adapter::end_atomic(const bus_access& write, sc_core::sc_time& delay) {
  open_atomic atomic = take_open_atomic();
  if (aborting_) {
    abandon_atomic(std::move(atomic), delay);
    return lane_status::aborted;
  }
  // A write that the memory has accepted takes effect even after a reset.
  if (atomic.lock.is_held()) atomic.lock.make_irrevocable();
  if (!atomic.hooked_read) return move_bytes(write, access_kind::read_write, delay);
  // Translating again could give a DMI pointer, or start a page walk that waits for the platform's lock.
  bus_access physical_write = write;
  physical_write.address = atomic.hooked_read->address;
  return transport_via_hook(physical_write, bus_lock_action::release, delay);
}

lane_status lane_adapter::read_locked(const bus_access& read, open_atomic& atomic, sc_core::sc_time& delay) {
  if (lock_hook_) {
    const auto [entry, status] =
        look_up_tlb(read.requester.address_space, read.address, access_kind::read_write, delay);
    if (entry == nullptr) return status;
    if (entry->region.host == nullptr) {
      atomic.hooked_read.emplace(read).address = entry->to_physical(read.address);
      return transport_via_hook(*atomic.hooked_read, bus_lock_action::acquire, delay);
    }
  }
  return move_bytes(read, access_kind::read_write, delay);
}

lane_status lane_adapter::transport_via_hook(const bus_access& access, bus_lock_action action,
                                             sc_core::sc_time& delay) {
  const auto host_floats = floats.leave_model();
  const auto payload = payloads_.acquire();
  payload->prepare(access, bus_);
  lock_hook_(*payload, action, [&] { memory->b_transport(*payload, delay); });
  return complete_burst(*payload, access.bytes);
}

void lane_adapter::abandon_atomic(open_atomic atomic, sc_core::sc_time& delay) {
  if (!atomic.hooked_read) return;
  std::vector<std::byte> unused(atomic.hooked_read->bytes.size());
  atomic.hooked_read->bytes = unused;
  atomic.hooked_read->locked = false;
  transport_via_hook(*atomic.hooked_read, bus_lock_action::release, delay);
}

/// Removes the current process's atomic from `open_atomics_`, if it has one.
lane_adapter::open_atomic lane_adapter::take_open_atomic() {
  if (open_atomics_.empty()) return {};
  const auto found = std::ranges::find(open_atomics_, get_current_process(), &open_atomic::process);
  if (found == open_atomics_.end()) return {};
  open_atomic atomic = std::move(*found);
  open_atomics_.erase(found);
  return atomic;
}

/// An atomic through DMI must not execute between the read and the write of a bus atomic. The result covers at most one
/// aligned qword.
dmi_region lane_adapter::exclude_locked_words(const dmi_region& region, u64 address) const {
  constexpr u64 size = sizeof(u64);
  const u64 first = address & ~(size - 1);
  if (!region.contains(first, size) || bus_locks_->has_exclusive_lock_on(first, size)) return {};
  return {first, size, region.at(first)};
}

}  // namespace wave64
