// Maps the files that hold guest RAM into this process, and into a PCI function's DMA address space.
#pragma once

#include <list>
#include <span>

#include <wave64/platform/qemu/transport/pci_function.h>

namespace wave64::qemu {

struct guest_memory_range {
  u64 address = 0;
  u64 size = 0;
  u64 file_offset = 0;
  bool is_writable = true;

  bool operator==(const guest_memory_range&) const = default;
  bool overlaps(u64 other_address, u64 other_size) const {
    if (size == 0 || other_size == 0) return false;
    return address >= other_address ? address - other_address < other_size : other_address - address < size;
  }
};

/// A range and the file that backs it. `fd` need not stay open after the call that takes it.
struct guest_memory_region {
  guest_memory_range range;
  int fd = -1;
};

/// The function must outlive the map, whose destructor unmaps everything.
class guest_memory_map {
public:
  static constexpr std::size_t max_mapping_count = 1024;
  /// Leaves most of the host's address space to the allocator.
  static constexpr u64 max_total_bytes = u64{1} << 42;

  explicit guest_memory_map(pci_function& function);
  guest_memory_map(const guest_memory_map&) = delete;
  guest_memory_map& operator=(const guest_memory_map&) = delete;
  ~guest_memory_map();

  /// Throws an input_error if `region` is invalid. Ignores the function's own memory BARs, which QEMU lists as RAM.
  void map_region(const guest_memory_region& region);
  bool has_overlap(u64 address, u64 size) const;
  /// Unmaps every mapping that overlaps the range.
  void unmap_range(u64 address, u64 size);
  void unmap_all();
  /// Makes `regions` the whole map. A mapping that does not change stays valid throughout.
  void replace_regions(std::span<const guest_memory_region> regions);

private:
  struct mapping;

  pci_function& function_;
  std::list<mapping> mappings_;
};

}  // namespace wave64::qemu
