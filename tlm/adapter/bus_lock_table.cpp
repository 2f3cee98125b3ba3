#include <algorithm>

#include <wave64/tlm/adapter/bus_lock_table.h>

namespace wave64 {

bool bus_lock_table::entry::conflicts_with(const entry& other) const {
  constexpr u64 page_size = 4096;
  return (is_exclusive || other.is_exclusive) &&
         ((other.address - address) % page_size < size || (address - other.address) % page_size < other.size);
}

bus_lock_table::lock bus_lock_table::acquire_lock(entry requested) {
  requested.id = next_id_++;
  entries_.push_back(requested);
  exclusive_count_ += requested.is_exclusive ? 1 : 0;
  lock result(*this, requested.id);
  while (has_exclusive_locks() && is_blocked(requested.id)) {
    has_waiters_ = true;
    sc_core::wait(unlocked_);
  }
  return result;
}

bool bus_lock_table::is_blocked(u64 id) {
  const auto requested = find_entry(id);
  return requested != entries_.end() &&
         std::any_of(entries_.begin(), requested, [&](const entry& older) { return older.conflicts_with(*requested); });
}

bool bus_lock_table::has_exclusive_lock_on(u64 address, u64 size) const {
  return std::ranges::any_of(entries_, [&](const entry& other) { return other.conflicts_with({address, size}); });
}

void bus_lock_table::unlock(u64 id) {
  const auto found = find_entry(id);
  if (found == entries_.end()) return;
  exclusive_count_ -= found->is_exclusive ? 1 : 0;
  entries_.erase(found);
  notify_waiters();
}

void bus_lock_table::revoke_locks(const void* owner) {
  exclusive_count_ -= std::erase_if(entries_, [&](const entry& other) { return other.owner == owner; });
  notify_waiters();
}

void bus_lock_table::notify_waiters() {
  if (std::exchange(has_waiters_, false)) unlocked_.notify(sc_core::SC_ZERO_TIME);
}

std::vector<bus_lock_table::entry>::iterator bus_lock_table::find_entry(u64 id) {
  return std::ranges::find(entries_, id, &entry::id);
}

}  // namespace wave64
