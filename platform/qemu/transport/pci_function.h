// The interface through which a transport presents a PCI function to QEMU.
#pragma once

#include <span>

#include <wave64/tlm/lane_types.h>

namespace wave64::qemu {

struct bar_description {
  u64 size = 0;  ///< 0 if the BAR is not implemented, or is the upper half of a 64-bit BAR
  /// Unless it is -1, the BAR is plain memory, and QEMU may map this file from offset 0.
  int memory_fd = -1;
};

/// All arguments may come from an untrusted peer. An access that the function does not decode reads as all ones.
class pci_function {
public:
  static constexpr unsigned bar_count = 6;
  static constexpr u64 config_space_bytes = 4096;

  virtual ~pci_function() = default;

  virtual bar_description get_bar(unsigned bar_index) const = 0;
  virtual void read_config(u64 offset, std::span<std::byte> bytes) = 0;
  virtual void write_config(u64 offset, std::span<const std::byte> bytes) = 0;
  virtual void read_bar(unsigned bar_index, u64 offset, std::span<std::byte> bytes) = 0;
  virtual void write_bar(unsigned bar_index, u64 offset, std::span<const std::byte> bytes) = 0;
  virtual void reset() = 0;

  /// Makes `bytes` accessible to DMA at bus address `address`, until that range is unmapped. Returns false if the range
  /// overlaps a mapped one or exceeds the address space.
  virtual bool map_guest_memory(u64 address, std::span<std::byte> bytes, bool is_writable) = 0;
  /// Unmaps every mapping that overlaps the range. The function holds no pointer into them afterwards.
  virtual void unmap_guest_memory(u64 address, u64 size) = 0;
};

}  // namespace wave64::qemu
