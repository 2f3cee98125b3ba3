// A PCI function with a GPU's BAR layout, which records what a transport does to it.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <linux/pci_regs.h>
#include <map>
#include <vector>

#include <wave64/platform/qemu/transport/pci_function.h>
#include <wave64/tests/support/memory_file.h>

namespace wave64::test {

struct bar_write {
  unsigned bar_index;
  u64 offset;
  std::vector<std::byte> bytes;

  bool operator==(const bar_write&) const = default;
};

class mock_function : public qemu::pci_function {
public:
  static constexpr u32 device_and_vendor = 0x687f'1002;
  static constexpr unsigned vram_bar = 0;
  static constexpr unsigned doorbell_bar = 2;
  static constexpr unsigned register_bar = 5;
  static constexpr u64 doorbell_bytes = 2 << 20;
  static constexpr u64 register_bytes = 512 << 10;
  static constexpr u32 msi_capability = 0x50;
  static constexpr u32 express_capability = 0x70;

  struct guest_mapping {
    std::span<std::byte> bytes;
    bool is_writable;
  };

  explicit mock_function(u64 vram_size = u64{8} << 30) : vram_bytes(vram_size), vram(create_memory_file(vram_size)) {
    define_register(PCI_VENDOR_ID, device_and_vendor, 0);
    define_register(PCI_COMMAND, PCI_STATUS_CAP_LIST << 16, PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER);
    define_register(PCI_CLASS_REVISION, 0x0380'0000, 0);
    constexpr u32 prefetchable_64_bit = PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH;
    define_register(PCI_BASE_ADDRESS_0, prefetchable_64_bit, static_cast<u32>(-vram_bytes));
    define_register(PCI_BASE_ADDRESS_1, 0, static_cast<u32>(-vram_bytes >> 32));
    define_register(PCI_BASE_ADDRESS_2, prefetchable_64_bit, static_cast<u32>(-doorbell_bytes));
    define_register(PCI_BASE_ADDRESS_3, 0, ~u32{0});
    define_register(PCI_BASE_ADDRESS_5, 0, static_cast<u32>(-register_bytes));
    define_register(PCI_CAPABILITY_LIST, msi_capability, 0);
    define_register(msi_capability, PCI_MSI_FLAGS_64BIT << 16 | express_capability << 8 | PCI_CAP_ID_MSI,
                    PCI_MSI_FLAGS_ENABLE << 16);
    for (u32 offset = PCI_MSI_ADDRESS_LO; offset <= PCI_MSI_DATA_64; offset += 4)
      define_register(msi_capability + offset, 0, ~u32{0});
    define_register(express_capability, (PCI_EXP_TYPE_RC_END << 4 | 2) << 16 | PCI_CAP_ID_EXP, 0);
    define_register(PCI_INTERRUPT_LINE, 1 << 8, 0xff);
    config_ = initial_config_;
  }

  /// The value that a BAR reads as.
  static std::byte get_bar_byte(unsigned bar_index, u64 offset) {
    return static_cast<std::byte>(offset + (offset >> 8) + 16 * bar_index);
  }

  qemu::bar_description get_bar(unsigned bar_index) const override {
    const std::array<qemu::bar_description, bar_count> bars{
        {{vram_bytes, vram.fd()}, {}, {doorbell_bytes}, {}, {}, {register_bytes}}};
    return bars.at(bar_index);
  }
  void read_config(u64 offset, std::span<std::byte> bytes) override {
    for (std::byte& byte : bytes) {
      byte = offset < config_space_bytes ? config_[offset] : std::byte{0xff};
      ++offset;
    }
  }
  void write_config(u64 offset, std::span<const std::byte> bytes) override {
    for (const std::byte byte : bytes) {
      if (offset < config_space_bytes) config_[offset] ^= (config_[offset] ^ byte) & writable_bits_[offset];
      ++offset;
    }
  }
  void read_bar(unsigned bar_index, u64 offset, std::span<std::byte> bytes) override {
    for (std::byte& byte : bytes) byte = get_bar_byte(bar_index, offset++);
  }
  void write_bar(unsigned bar_index, u64 offset, std::span<const std::byte> bytes) override {
    bar_writes.push_back({bar_index, offset, {bytes.begin(), bytes.end()}});
  }
  void reset() override {
    config_ = initial_config_;
    ++reset_count;
  }

  bool map_guest_memory(u64 address, std::span<std::byte> bytes, bool is_writable) override {
    if (std::ranges::any_of(mappings, overlaps_range{address, bytes.size()})) return false;
    // Faults if the transport maps more than the file holds.
    for (const volatile std::byte* const byte : {&bytes.front(), &bytes.back()}) [[maybe_unused]]
      std::byte value = *byte;
    mappings[address] = {bytes, is_writable};
    ++map_count;
    return true;
  }
  void unmap_guest_memory(u64 address, u64 size) override { std::erase_if(mappings, overlaps_range{address, size}); }

  const u64 vram_bytes;
  const file_descriptor vram;
  std::vector<bar_write> bar_writes;
  std::map<u64, guest_mapping> mappings;
  unsigned map_count = 0;
  unsigned reset_count = 0;

private:
  struct overlaps_range {
    u64 address;
    u64 size;
    bool operator()(const std::pair<const u64, guest_mapping>& entry) const {
      return entry.first < address + size && address < entry.first + entry.second.bytes.size();
    }
  };

  void define_register(u32 offset, u32 initial_value, u32 writable_bits) {
    std::memcpy(&initial_config_[offset], &initial_value, sizeof initial_value);
    std::memcpy(&writable_bits_[offset], &writable_bits, sizeof writable_bits);
  }

  std::array<std::byte, config_space_bytes> initial_config_{};
  std::array<std::byte, config_space_bytes> writable_bits_{};
  std::array<std::byte, config_space_bytes> config_{};
};

}  // namespace wave64::test
