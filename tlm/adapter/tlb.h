// Caches translations and DMI pointers, so that a hit needs neither the MMU nor a DMI request.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include <systemc>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// An address range with one translation and one DMI response. `region.host` is null if DMI was denied.
struct tlb_entry {
  dmi_region region;
  u64 physical = 0;  ///< The physical address of `region.first`
  sc_core::sc_time latency;
  u64 tag = 0;

  bool contains(u64 address) const { return address - region.first < region.size; }
  u64 to_physical(u64 address) const { return physical + (address - region.first); }
};

/// Two direct-mapped tables: one indexed by 2 MiB page for large buffers, and one by 4 KiB page for adjacent small
/// ones.
class tlb {
public:
  const tlb_entry* find(address_space_id space, u64 address, access_kind kind) const {
    const auto is_hit = [&](const tlb_entry& slot) { return slot.tag == make_tag(space) && slot.contains(address); };
    if (const tlb_entry& slot = by_large_page_[get_large_page_index(address, kind)]; is_hit(slot)) return &slot;
    const tlb_entry& slot = by_page_[get_page_index(address, kind)];
    return is_hit(slot) ? &slot : nullptr;
  }

  const tlb_entry& insert(address_space_id space, u64 address, access_kind kind, tlb_entry entry) {
    entry.tag = make_tag(space);
    // Page tables split a buffer into power-of-two fragments. Merge the adjacent ones.
    for (const u64 neighbour_address : {address, entry.region.first - 1, entry.region.first + entry.region.size})
      merge_entries(entry, by_large_page_[get_large_page_index(neighbour_address, kind)]);
    return by_page_[get_page_index(address, kind)] = by_large_page_[get_large_page_index(address, kind)] = entry;
  }

  /// Returns the entry that the instruction at `pc` last used. Unlike `find`, it has no data dependency on the
  /// addresses.
  const tlb_entry* predict_entry(address_space_id space, u64 pc, bool is_write) const {
    const tlb_entry* const slot = by_instruction_[get_prediction_index(pc, is_write)].load(std::memory_order_relaxed);
    return slot != nullptr && slot->tag == make_tag(space) && slot->region.host != nullptr ? slot : nullptr;
  }
  /// `entry` must belong to this TLB, where only an entry of the same access kind can replace it. Thread-safe.
  void set_prediction(u64 pc, bool is_write, const tlb_entry& entry) {
    by_instruction_[get_prediction_index(pc, is_write)].store(&entry, std::memory_order_relaxed);
  }

  void clear() { ++generation_; }
  const u64& get_generation() const { return generation_; }

private:
  static constexpr std::size_t access_kind_count = 4;
  static constexpr std::size_t large_page_set_count = 64;
  static constexpr std::size_t page_set_count = 256;
  static constexpr std::size_t prediction_count = 256;

  /// Hashed because buffers are often a power of two apart.
  static std::size_t hash_page_number(u64 page_number) { return page_number * 0x9e3779b97f4a7c15 >> 40; }
  static std::size_t get_large_page_index(u64 address, access_kind kind) {
    return hash_page_number(address >> 21) % large_page_set_count * access_kind_count + static_cast<std::size_t>(kind);
  }
  static std::size_t get_page_index(u64 address, access_kind kind) {
    return hash_page_number(address >> 12) % page_set_count * access_kind_count + static_cast<std::size_t>(kind);
  }
  static std::size_t get_prediction_index(u64 pc, bool is_write) {
    return pc / 8 % prediction_count * 2 + (is_write ? 1 : 0);
  }
  /// Extends `entry` by `other` if they are adjacent or overlap, and are contiguous in host memory.
  static void merge_entries(tlb_entry& entry, const tlb_entry& other) {
    const bool is_first = entry.region.first <= other.region.first;
    const tlb_entry& lower = is_first ? entry : other;
    const tlb_entry& upper = is_first ? other : entry;
    const u64 distance = upper.region.first - lower.region.first;
    if (entry.tag != other.tag || entry.latency != other.latency || lower.region.host == nullptr ||
        distance > lower.region.size || lower.region.host + distance != upper.region.host ||
        lower.physical + distance != upper.physical) {
      return;
    }
    const u64 size = std::max(lower.region.size, distance + upper.region.size);
    entry = lower;
    entry.region.size = size;
  }
  u64 make_tag(address_space_id space) const { return generation_ << 8 | space; }

  u64 generation_ = 1;
  std::array<tlb_entry, large_page_set_count * access_kind_count> by_large_page_;
  std::array<tlb_entry, page_set_count * access_kind_count> by_page_;
  std::array<std::atomic<const tlb_entry*>, prediction_count * 2> by_instruction_{};
};

}  // namespace wave64
