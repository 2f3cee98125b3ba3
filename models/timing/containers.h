// Containers that stop allocating once they have grown to their working size.
#pragma once

#include <deque>
#include <memory_resource>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// A growable ring buffer. The index that `push` returns stays valid until the entry is popped.
template <class T>
class fifo {
public:
  bool empty() const { return first_ == end_; }
  u64 size() const { return end_ - first_; }
  T& operator[](u64 index) { return slots_[index & mask_]; }
  T& front() { return (*this)[first_]; }
  u64 get_front_index() const { return first_; }

  u64 push(const T& value) {
    if (size() == slots_.size()) [[unlikely]] {
      grow();
    }
    (*this)[end_] = value;
    return end_++;
  }
  T pop() { return (*this)[first_++]; }

private:
  void grow() {
    std::vector<T> larger(std::max<u64>(4, 2 * size()));
    for (u64 index = first_; index != end_; ++index) larger[index & (larger.size() - 1)] = (*this)[index];
    slots_.swap(larger);
    mask_ = slots_.size() - 1;
  }

  std::vector<T> slots_;
  u64 mask_ = 0;
  u64 first_ = 0;
  u64 end_ = 0;
};

/// `acquire` does not reinitialize a reused object.
template <class T>
class object_pool {
public:
  explicit object_pool(std::pmr::memory_resource& memory) : objects_(&memory) {}

  T& acquire() {
    if (free_list_.empty()) return objects_.emplace_back();
    T& object = *free_list_.back();
    free_list_.pop_back();
    return object;
  }
  void release(T& object) { free_list_.push_back(&object); }

private:
  std::pmr::deque<T> objects_;
  std::vector<T*> free_list_;
};

}  // namespace wave64
