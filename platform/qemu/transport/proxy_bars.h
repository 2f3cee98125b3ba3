// Adapts a function's BARs to QEMU's proxy device, which supports only trapped 32-bit BARs.
#pragma once

#include <array>
#include <optional>

#include <wave64/platform/qemu/transport/pci_function.h>

namespace wave64::qemu {

struct bar_location {
  unsigned bar_index;
  u64 offset;
};

/// The first BAR with a file is the shared BAR: the guest sees it unchanged, but the proxy device does not see it.
/// Every other BAR is trapped, and appears as a 32-bit BAR so that the guest assigns it an address below 4 GiB.
class proxy_bars {
public:
  explicit proxy_bars(pci_function& function);

  /// Has size 0 if there is none.
  bar_description get_shared_bar() const;

  /// `size` is 1 to 4.
  u32 read_config(u32 offset, u32 size);
  void write_config(u32 offset, u32 size, u32 value);
  void reset_function();

  std::optional<bar_location> find_trapped_bar(u64 address);
  /// 0 if it is unassigned or there is none.
  u64 get_shared_bar_address();

private:
  /// The bits of the dword at `offset` that pass between QEMU and the function.
  u32 get_visible_bits(u32 offset) const;
  u32 get_visible_bar_bits(unsigned bar_index) const;
  u64 get_bar_address(unsigned bar_index);

  pci_function& function_;
  std::optional<unsigned> shared_bar_index_;
  /// QEMU sizes the BARs for itself before its first reset, and the guest runs only after it.
  bool is_guest_running_ = false;
  std::array<std::optional<u64>, pci_function::bar_count> cached_addresses_;
};

}  // namespace wave64::qemu
