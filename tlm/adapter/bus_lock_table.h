// Makes an atomic that is issued as a read and a write indivisible across all GPUs of a simulation. A memory may call
// wait() in either transaction, and need not support `bus_lock_extension`.
#pragma once

#include <utility>
#include <vector>

#include <systemc>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Reader-writer locks on address ranges, granted in FIFO order. An atomic's lock is exclusive, and a plain write's is
/// shared. Only the offset in a 4 KiB page is compared, since two GPUs may map one memory at different addresses.
class bus_lock_table {
public:
  /// Releases the lock on destruction.
  class lock {
  public:
    lock() = default;
    lock(lock&& other) noexcept : table_(std::exchange(other.table_, nullptr)), id_(other.id_) {}
    lock& operator=(lock&& other) noexcept {
      std::swap(table_, other.table_);
      std::swap(id_, other.id_);
      return *this;
    }
    ~lock() {
      if (table_ != nullptr) table_->unlock(id_);
    }

    bool is_held() const { return table_ != nullptr && table_->find_entry(id_) != table_->entries_.end(); }
    /// Exempts this lock from `revoke_locks`. Requires `is_held()`.
    void make_irrevocable() { table_->find_entry(id_)->owner = nullptr; }

  private:
    friend class bus_lock_table;
    lock(bus_lock_table& table, u64 id) : table_(&table), id_(id) {}

    bus_lock_table* table_ = nullptr;
    u64 id_ = 0;
  };

  /// Both call `wait()` until the lock is granted or revoked.
  lock lock_shared(u64 address, u64 size) { return acquire_lock({address, size, false}); }
  lock lock_exclusive(u64 address, u64 size, const void* owner) { return acquire_lock({address, size, true, owner}); }

  void revoke_locks(const void* owner);

  /// Both include locks that are requested but not yet granted.
  bool has_exclusive_locks() const { return exclusive_count_ != 0; }
  bool has_exclusive_lock_on(u64 address, u64 size) const;

private:
  struct entry {
    u64 address = 0;
    u64 size = 0;
    bool is_exclusive = false;
    const void* owner = nullptr;
    u64 id = 0;

    bool conflicts_with(const entry& other) const;
  };

  lock acquire_lock(entry requested);
  void unlock(u64 id);
  void notify_waiters();
  bool is_blocked(u64 id);
  std::vector<entry>::iterator find_entry(u64 id);

  std::vector<entry> entries_;  // Granted and waiting, in request order
  u64 next_id_ = 0;
  u64 exclusive_count_ = 0;
  sc_core::sc_event unlocked_;
  bool has_waiters_ = false;
};

}  // namespace wave64
