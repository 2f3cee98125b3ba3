#include <bit>

#include <wave64/models/amdgpu/config_space.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 amd_vendor_id = 0x1002;
constexpr u32 other_display_controller = 0x038000;

constexpr u32 command_offset = 0x04;
constexpr u32 memory_space_enable = 1U << 1;
constexpr u32 bus_master_enable = 1U << 2;
constexpr u32 error_and_interrupt_controls = 0x540;
constexpr u32 has_capability_list = 1U << 20;

constexpr u32 bar_is_64_bit = 1U << 2;
constexpr u32 bar_is_prefetchable = 1U << 3;
constexpr u32 get_bar_offset(pci_bar bar) { return 0x10 + 4 * static_cast<u32>(bar); }

constexpr u32 express_offset = 0x64;
constexpr u32 integrated_endpoint_version_2 = 0x92;
// Linux uses PCIe atomics on a function without a root port only if this bit of Device Control 2 is already set.
constexpr u32 atomic_requester_enable = 1U << 6;

constexpr u32 msi_offset = 0xa0;
constexpr u32 msi_enable = 1U << 16;
constexpr u32 msi_is_64_bit = 1U << 23;

}  // namespace

config_space::config_space(const card_parameters& card) {
  const u32 identity = card.device.ids.pci_device << 16 | amd_vendor_id;
  define(0x00, identity);
  define(command_offset, has_capability_list, memory_space_enable | bus_master_enable | error_and_interrupt_controls);
  define(0x08, other_display_controller << 8);
  define(0x0c, 0, 0xff);  // Cache line size
  define_bar(pci_bar::vram, std::bit_ceil(card.vram_bytes), bar_is_64_bit | bar_is_prefetchable);
  define_bar(pci_bar::doorbells, doorbell_bar_bytes, bar_is_64_bit | bar_is_prefetchable);
  define_bar(pci_bar::registers, register_bar_bytes, 0);
  define(0x2c, identity);  // Subsystem
  define(0x34, express_offset);
  define(0x3c, 0, 0xff);  // Interrupt line. There is no interrupt pin

  define(express_offset, integrated_endpoint_version_2 << 16 | msi_offset << 8 | 0x10);
  define(express_offset + 0x04, 1U << 15);        // Device Capabilities: role-based error reporting
  define(express_offset + 0x08, 0x2810, 0x78ff);  // Device Control
  define(express_offset + 0x28, atomic_requester_enable, atomic_requester_enable);

  define(msi_offset, msi_is_64_bit | 0x05, msi_enable);
  define(msi_offset + 0x4, 0, ~3U);
  define(msi_offset + 0x8, 0, ~0U);
  define(msi_offset + 0xc, 0, 0xffff);
  reset();
}

void config_space::define(u32 offset, u32 reset_value, u32 writable_bits) {
  reset_values_.at(offset / 4) = reset_value;
  writable_bits_.at(offset / 4) = writable_bits;
}

void config_space::define_bar(pci_bar bar, u64 size, u32 flags) {
  define(get_bar_offset(bar), flags, static_cast<u32>(-size));
  if ((flags & bar_is_64_bit) != 0) define(get_bar_offset(bar) + 4, 0, static_cast<u32>(-size >> 32));
}

void config_space::write(u32 dword_index, u32 value, u32 enabled_bits) {
  values_.at(dword_index) ^= (values_[dword_index] ^ value) & enabled_bits & writable_bits_[dword_index];
}

u64 config_space::read_qword(const dword_array& dwords, u32 offset) {
  return u64{dwords.at(offset / 4 + 1)} << 32 | dwords.at(offset / 4);
}

bool config_space::is_bus_master() const { return (read(command_offset / 4) & bus_master_enable) != 0; }

std::optional<msi_message> config_space::get_msi_message() const {
  if (!is_bus_master() || (read(msi_offset / 4) & msi_enable) == 0) return std::nullopt;
  return msi_message{read_qword(values_, msi_offset + 4), read((msi_offset + 0xc) / 4)};
}

pci_bar_state config_space::get_bar(pci_bar bar) const {
  // The dword after the 32-bit BAR has no writable bit.
  const u64 address_bits = read_qword(writable_bits_, get_bar_offset(bar));
  return {read_qword(values_, get_bar_offset(bar)) & address_bits, address_bits & -address_bits,
          (read(command_offset / 4) & memory_space_enable) != 0};
}

}  // namespace wave64::amdgpu
