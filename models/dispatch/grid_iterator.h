// Iterates over the work-groups of a dispatch in order, and allocates each on a compute unit.
#pragma once

#include <atomic>
#include <list>
#include <ranges>
#include <span>
#include <vector>

#include <wave64/models/compute_unit/compute_unit.h>

namespace wave64 {

/// For several iterators over one grid, each on a host thread: their shared counter, and this iterator's index.
struct grid_partition {
  std::atomic<u64>* next_workgroup = nullptr;
  unsigned index = 0;
  unsigned count = 1;
  u64 capacity = 1;  ///< The number of work-groups that fit into this iterator's compute units
};

class grid_iterator {
public:
  grid_iterator(const kernel_launch& launch, isa::target t, const grid_partition& partition = {});

  kernel_abi abi;

  bool is_finished() const { return saved_.empty() && claimed_.empty() && next_index_ == group_count_; }
  /// Whether the next work-group would have scratch memory. A saved one keeps its own.
  bool has_free_scratch() const {
    return !free_scratch_slots_.empty() || next_scratch_slot_ < scratch_slot_count_ || !saved_.empty();
  }
  u64 get_started_wave_count() const { return started_wave_count_; }
  /// Floating-point, since a grid can have 2^96 work-items.
  double get_total_wave_count() const;

  /// Starts the next work-group on one of `units`, in `cycle`. Null if it fits into none, or if the grid is finished.
  workgroup* start_next_workgroup(std::span<const std::unique_ptr<compute_unit>> units, u64 cycle);
  void retire(workgroup& group);
  /// Moves `group` out of its compute unit. `start_next_workgroup` resumes saved work-groups before it starts any other.
  void save(workgroup& group) { saved_.push_back(group.unit->save(group)); }
  std::size_t get_saved_wave_count() const { return saved_.size() * requirements_.wave_count; }

private:
  using index_range = std::ranges::iota_view<u64, u64>;

  workgroup_id get_workgroup_id(u64 index) const;
  workgroup* admit(std::span<const std::unique_ptr<compute_unit>> units, const workgroup_requirements& requirements);
  workgroup* restore_next(std::span<const std::unique_ptr<compute_unit>> units);
  void claim_batch();
  bool try_claim(u64& index);

  workgroup_requirements requirements_;
  isa::wave_identity identity_;
  std::array<u32, 3> group_counts_{};
  u64 group_count_;
  grid_partition partition_;
  std::atomic<u64> local_next_index_ = 0;
  std::atomic<u64>& next_index_;
  index_range claimed_;  // Claimed by this iterator, and not yet started
  u64 resident_count_ = 0;
  std::size_t next_unit_ = 0;
  u64 started_wave_count_ = 0;
  u64 scratch_per_wave_;
  u64 scratch_slot_count_;  // A slot holds the scratch of one work-group
  u32 next_scratch_slot_ = 0;
  std::vector<u32> free_scratch_slots_;
  std::list<saved_workgroup> saved_;
};

}  // namespace wave64
