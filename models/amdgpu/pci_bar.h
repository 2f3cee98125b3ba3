// The base address registers of `pci_gpu`.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Each value is the BAR's index in the configuration header.
enum class pci_bar : u8 { vram = 0, doorbells = 2, registers = 5 };

inline constexpr u64 doorbell_bar_bytes = u64{2} << 20;
inline constexpr u64 register_bar_bytes = u64{512} << 10;

struct pci_bar_state {
  u64 address = 0;
  u64 size = 0;
  bool is_enabled = false;  ///< The command register enables memory space
};

}  // namespace wave64
