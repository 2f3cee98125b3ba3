#include <linux/pci_regs.h>

#include <wave64/platform/qemu/transport/proxy_bars.h>
#include <wave64/platform/qemu/transport/wire_format.h>

namespace wave64::qemu {

proxy_bars::proxy_bars(pci_function& function) : function_(function) {
  for (unsigned index = 0; index < pci_function::bar_count && !shared_bar_index_; ++index) {
    if (function.get_bar(index).memory_fd >= 0) shared_bar_index_ = index;
  }
}

bar_description proxy_bars::get_shared_bar() const {
  return shared_bar_index_ ? function_.get_bar(*shared_bar_index_) : bar_description{};
}

u32 proxy_bars::read_config(u32 offset, u32 size) {
  u32 value = 0;
  function_.read_config(offset, get_writable_bytes(value).first(size));
  return value & get_visible_bits(offset);
}

void proxy_bars::write_config(u32 offset, u32 size, u32 value) {
  const u32 visible_value = value & get_visible_bits(offset);
  function_.write_config(offset, get_bytes(visible_value).first(size));
  cached_addresses_ = {};
}

void proxy_bars::reset_function() {
  function_.reset();
  cached_addresses_ = {};
  is_guest_running_ = true;
}

std::optional<bar_location> proxy_bars::find_trapped_bar(u64 address) {
  for (unsigned index = 0; index < pci_function::bar_count; ++index) {
    const u64 size = function_.get_bar(index).size;
    if (size == 0 || index == shared_bar_index_) continue;
    const u64 offset = address - get_bar_address(index);
    if (offset < size) return bar_location{index, offset};
  }
  return std::nullopt;
}

u64 proxy_bars::get_shared_bar_address() { return shared_bar_index_ ? get_bar_address(*shared_bar_index_) : 0; }

u32 proxy_bars::get_visible_bits(u32 offset) const {
  const auto get_dword_bits = [&](u32 dword_index) -> u64 {
    const u32 bar_index = dword_index - PCI_BASE_ADDRESS_0 / 4;
    return bar_index < pci_function::bar_count ? get_visible_bar_bits(bar_index) : ~u32{0};
  };
  // An unaligned access may span two dwords.
  return static_cast<u32>((get_dword_bits(offset / 4 + 1) << 32 | get_dword_bits(offset / 4)) >> (offset % 4 * 8));
}

u32 proxy_bars::get_visible_bar_bits(unsigned bar_index) const {
  const bool is_implemented = function_.get_bar(bar_index).size != 0;
  const unsigned lower_half_index = is_implemented ? bar_index : bar_index - 1;
  if (lower_half_index == shared_bar_index_) return is_guest_running_ ? ~u32{0} : 0;
  return is_implemented ? ~u32{PCI_BASE_ADDRESS_MEM_TYPE_64} : 0;
}

u64 proxy_bars::get_bar_address(unsigned bar_index) {
  std::optional<u64>& address = cached_addresses_[bar_index];
  if (!address) {
    const u32 offset = PCI_BASE_ADDRESS_0 + 4 * bar_index;
    const u32 low = read_config(offset, 4);
    const u64 high = (low & PCI_BASE_ADDRESS_MEM_TYPE_64) != 0 ? read_config(offset + 4, 4) : 0;
    address = (high << 32 | low) & PCI_BASE_ADDRESS_MEM_MASK;
  }
  return *address;
}

}  // namespace wave64::qemu
