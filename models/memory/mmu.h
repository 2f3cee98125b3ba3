// Walks the page tables in memory, and caches the translations in a TLB until they are invalidated.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include <wave64/models/memory/page_table.h>
#include <wave64/tlm/address_translator.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

/// Virtual addresses in [first, last] map linearly from `physical`, with all permissions.
struct address_aperture {
  u64 first = 0;
  u64 last = 0;
  u64 physical = 0;
};

struct address_space_layout {
  u64 root = 0;  ///< A directory entry that points to the top-level table
  unsigned directory_levels = WAVE64_TOP_LEVEL;
  unsigned block_size = 0;  ///< A table at level 0 spans 2^(9 + block_size) pages
  /// The range that the page tables translate. They are indexed by the offset from `first`.
  u64 first = 0;
  u64 last = WAVE64_ADDRESS_LIMIT - 1;
  std::vector<address_aperture> apertures{};  ///< They take precedence over the page tables
  /// Added to the address in an entry without WAVE64_ENTRY_SYSTEM.
  u64 local_memory_offset = 0;
};

class mmu : public address_translator {
public:
  static constexpr unsigned address_space_count = 64;
  /// Entries per address space. A full TLB is flushed.
  static constexpr std::size_t tlb_capacity = 4096;

  /// Registers itself as the translator of `port`, and reads the page tables through it.
  explicit mmu(lane_adapter& port);

  void set_layout(address_space_id space, address_space_layout layout);
  void set_root(address_space_id space, u64 root) { set_layout(space, {.root = root}); }
  u64 get_root(address_space_id space) const { return spaces_.at(space).layout.root; }

  /// Bit n of `space_mask` selects address space n.
  void invalidate(u64 space_mask);
  void reset();
  u64 get_walk_count() const { return walk_count_; }

  translation translate(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) override;
  /// Walks the tables by debug transport, and ignores permissions.
  std::optional<u64> translate_dbg(address_space_id space, u64 address) const;

private:
  struct mapping {
    translation range;
    u64 entry = 0;
  };
  struct context {
    address_space_layout layout;
    u64 invalidation_count = 0;
    std::map<u64, mapping, std::greater<>> tlb;  ///< Keyed by the first 48-bit virtual address
  };

  mapping look_up(address_space_id id, u64 address, sc_core::sc_time& delay);
  template <class ReadEntry>
  static mapping find_mapping(const address_space_layout& layout, u64 address, ReadEntry read_entry);

  lane_adapter& port_;
  std::array<context, address_space_count> spaces_;
  u64 walk_count_ = 0;
};

}  // namespace wave64
