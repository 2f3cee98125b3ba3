// The PCI Express configuration space: a type 0 header, and the PCI Express and MSI capabilities.
#pragma once

#include <array>
#include <optional>
#include <span>

#include <wave64/models/amdgpu/card.h>
#include <wave64/models/amdgpu/pci_bar.h>

namespace wave64::amdgpu {

struct msi_message {
  u64 address = 0;
  u32 data = 0;
};

class config_space {
public:
  static constexpr u32 byte_count = 4096;

  explicit config_space(const card_parameters& card);

  u32 read(u32 dword_index) const { return values_.at(dword_index); }
  /// Changes the writable bits within `enabled_bits`.
  void write(u32 dword_index, u32 value, u32 enabled_bits);
  void reset() { values_ = reset_values_; }

  bool is_bus_master() const;
  /// Empty while MSI or bus mastering is disabled.
  std::optional<msi_message> get_msi_message() const;
  pci_bar_state get_bar(pci_bar bar) const;

private:
  using dword_array = std::array<u32, byte_count / 4>;

  void define(u32 offset, u32 reset_value, u32 writable_bits = 0);
  void define_bar(pci_bar bar, u64 size, u32 flags);
  static u64 read_qword(const dword_array& dwords, u32 offset);

  dword_array reset_values_{};
  dword_array writable_bits_{};
  dword_array values_{};
};

}  // namespace wave64::amdgpu
