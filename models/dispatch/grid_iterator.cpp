#include <algorithm>
#include <utility>

#include <wave64/models/dispatch/grid_iterator.h>

namespace wave64 {

grid_iterator::grid_iterator(const kernel_launch& launch, isa::target t, const grid_partition& partition)
    : abi(launch, t),
      requirements_(get_requirements(launch, t)),
      partition_(partition),
      next_index_(partition.next_workgroup != nullptr ? *partition.next_workgroup : local_next_index_),
      scratch_per_wave_(launch.scratch_per_wave()) {
  for (unsigned n = 0; n < 3; ++n) group_counts_.at(n) = (launch.grid.at(n) - 1) / launch.workgroup.at(n) + 1;
  // No run lasts for 2^64 work-groups.
  if (__builtin_mul_overflow(u64{group_counts_[0]} * group_counts_[1], group_counts_[2], &group_count_))
    group_count_ = ~u64{0};
  next_scratch_slot_ = partition.index;
  const u64 addressable_bytes = std::min(launch.scratch_size, max_scratch_size);
  scratch_slot_count_ =
      scratch_per_wave_ == 0 ? ~u32{0} : addressable_bytes / (scratch_per_wave_ * requirements_.wave_count);
  identity_.segments.group_size = static_cast<u32>(requirements_.lds_bytes);
  identity_.segments.group_aperture = static_cast<u32>(launch.group_aperture >> 32);
  identity_.segments.scratch_aperture = static_cast<u32>(launch.scratch_aperture >> 32);
  identity_.scratch_address = launch.scratch_address;
  identity_.scratch_size = launch.scratch_size;
  identity_.trap_handler = launch.trap_handler;
  identity_.trap_memory = launch.trap_memory;
  identity_.doorbell_id = launch.doorbell_id;
  identity_.vector_registers = requirements_.vector_registers;
}

double grid_iterator::get_total_wave_count() const {
  return 1.0 * requirements_.wave_count * group_counts_[0] * group_counts_[1] * group_counts_[2];
}

inline workgroup_id grid_iterator::get_workgroup_id(u64 index) const {
  if (index < group_counts_[0]) return {static_cast<u32>(index), 0, 0};
  const u64 row = index / group_counts_[0];
  return {static_cast<u32>(index % group_counts_[0]), static_cast<u32>(row % group_counts_[1]),
          static_cast<u32>(row / group_counts_[1])};
}

/// Claiming single work-groups would cause contention on the counter, and interleave the threads' memory streams.
void grid_iterator::claim_batch() {
  u64 first = next_index_.load(std::memory_order_relaxed);
  u64 count = 0;
  do {
    // Batches shrink near the end, so that the threads finish together.
    count = std::min(
        {(group_count_ - first) / (2 * partition_.count), partition_.capacity, scratch_slot_count_ / partition_.count});
  } while (!next_index_.compare_exchange_weak(first, first + count, std::memory_order_relaxed));
  claimed_ = {first, first + count};
}

/// If another thread has claimed `index`, sets it to the next unclaimed index and returns false.
bool grid_iterator::try_claim(u64& index) {
  if (!claimed_.empty()) {
    claimed_ = {index + 1, claimed_.back() + 1};
    return true;
  }
  if (partition_.count != 1) return next_index_.compare_exchange_strong(index, index + 1, std::memory_order_relaxed);
  next_index_.store(index + 1, std::memory_order_relaxed);
  return true;
}

/// Work-groups go to the compute units in round-robin order. If the next unit is empty, the first empty unit swaps
/// indices with it and runs the work-group instead, since its state is still in the host's caches.
inline workgroup* grid_iterator::admit(std::span<const std::unique_ptr<compute_unit>> units,
                                       const workgroup_requirements& requirements) {
  for (std::size_t attempt = 0; attempt < units.size(); ++attempt) {
    if (next_unit_ >= units.size()) next_unit_ = 0;
    compute_unit* unit = units[next_unit_++].get();
    if (unit->is_empty()) {
      compute_unit& first_empty = **std::ranges::find_if(units, [](const auto& each) { return each->is_empty(); });
      first_empty.swap_index(*std::exchange(unit, &first_empty));
    }
    if (workgroup* const group = unit->admit(requirements, identity_)) return group;
  }
  return nullptr;
}

[[gnu::noinline]] workgroup* grid_iterator::restore_next(std::span<const std::unique_ptr<compute_unit>> units) {
  for (std::size_t attempt = 0; attempt < units.size(); ++attempt) {
    if (next_unit_ >= units.size()) next_unit_ = 0;
    if (workgroup* const group = units[next_unit_++]->restore(saved_.front())) {
      saved_.pop_front();
      return group;
    }
  }
  return nullptr;
}

workgroup* grid_iterator::start_next_workgroup(std::span<const std::unique_ptr<compute_unit>> units, u64 cycle) {
  if (!saved_.empty()) [[unlikely]] {
    return restore_next(units);
  }
  if (!has_free_scratch()) return nullptr;
  identity_.clock_base = cycle;
  // A work-group is claimed only after its admission, so that none waits for a thread whose compute units are full.
  if (partition_.count != 1 && resident_count_ == 0 && claimed_.empty()) claim_batch();
  for (u64 index = claimed_.empty() ? next_index_.load(std::memory_order_relaxed) : claimed_.front();
       index != group_count_;) {
    const workgroup_id id = get_workgroup_id(index);
    const auto& waves = abi.get_wave_layout(id);
    workgroup_requirements requirements = requirements_;
    requirements.wave_count = static_cast<unsigned>(waves.size());
    workgroup* const group = admit(units, requirements);
    if (group == nullptr) return nullptr;
    if (!try_claim(index)) {
      group->unit->retire(*group);
      continue;
    }

    if (free_scratch_slots_.empty())
      free_scratch_slots_.push_back(std::exchange(next_scratch_slot_, next_scratch_slot_ + partition_.count));
    group->scratch_slot = free_scratch_slots_.back();
    free_scratch_slots_.pop_back();
    group->id = id;
    group->first_wave = static_cast<u32>(index * requirements_.wave_count);
    ++resident_count_;
    started_wave_count_ += requirements.wave_count;
    for (unsigned n = 0; n < requirements.wave_count; ++n) {
      abi.initialize_wave(*group->slots[n].registers, id, waves, n,
                          (u64{group->scratch_slot} * requirements_.wave_count + n) * scratch_per_wave_);
    }
    return group;
  }
  return nullptr;
}

void grid_iterator::retire(workgroup& group) {
  --resident_count_;
  free_scratch_slots_.push_back(group.scratch_slot);
  group.unit->retire(group);
}

}  // namespace wave64
