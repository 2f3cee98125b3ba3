// A small driver for a Vega10 `pci_gpu`. Its register numbers and packet layouts are literals from Linux's headers, so
// that they are independent of the model's.
#pragma once

#include <cstring>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include <wave64/models/control/aql.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::test {

/// How the driver reaches the device. A region is a BAR's index, or `config_region`.
struct pci_access {
  static constexpr u32 doorbell_region = 2, register_region = 5, config_region = 7;

  std::function<u32(u32 region, u64 offset)> read;
  std::function<void(u32 region, u64 offset, std::span<const std::byte> bytes)> write;
  /// Lets the device run until `is_done` returns true, and throws after a timeout.
  std::function<void(const std::function<bool()>& is_done)> wait_until;
  std::span<std::byte> ram;  ///< At bus address 0
  std::span<std::byte> vram;
};

constexpr u32 get_low(u64 value) { return static_cast<u32>(value); }
constexpr u32 get_high(u64 value) { return static_cast<u32>(value >> 32); }

using dword_list = std::vector<u32>;
dword_list make_pm4(u32 opcode, const dword_list& body);
dword_list operator+(dword_list first, const dword_list& second);

struct amd_ring {
  u64 base = 0;      ///< In RAM, like the two pointers
  u64 pointers = 0;  ///< The read pointer, and the write pointer 8 bytes after it
  u32 doorbell = 0;
  bool counts_bytes = false;
  u64 dword_count = 0;  ///< Submitted so far
};

struct amd_queue {
  amd_ring ring;       ///< For AQL, `pointers` is an amd_queue_t
  u64 descriptor = 0;  ///< The MQD
  u64 write_pointer = 0;
  u32 engine_selector = 0;
  u64 packet_count = 0;
};

struct amd_process {
  u16 pasid = 0;
  u64 page_table = 0;  ///< In VRAM
  std::deque<amd_queue> queues{};
};

struct interrupt_entry {
  u32 client, source, ring, vmid, pasid;
  u64 data;
};

class amd_driver {
public:
  static constexpr u32 ring_bytes = 4096;
  static constexpr u64 gart_base = 0x7fff'0000'0000;
  static constexpr u64 frame_buffer_base = 0xf4'0000'0000;
  /// Each process sees all of RAM from here, in pages of 2 MiB.
  static constexpr u64 process_base = 0x1'0000'0000;
  static constexpr u64 msi_address = 0xfee0'1000;
  static constexpr u32 msi_data = 0x41;
  static constexpr u32 scratch_register = 0xc040;
  static constexpr u64 system_page = 0x73;  ///< Valid, system, executable, readable and writable

  /// Initialises the device in the order that Linux does.
  explicit amd_driver(pci_access access);

  pci_access device;
  amd_ring kiq, hiq, gfx, sdma;
  std::deque<amd_process> processes;

  u32 read_register(u32 index) const { return device.read(pci_access::register_region, 4 * u64{index}); }
  void write_register(u32 index, u32 value) const { write(pci_access::register_region, 4 * u64{index}, value); }
  void write_register_pair(u32 index, u64 value) const;
  void ring_doorbell(u32 index, u64 value) const { write(pci_access::doorbell_region, 4 * u64{index}, value); }
  template <class T>
  void write(u32 region, u64 offset, T value) const {
    device.write(region, offset, std::as_bytes(std::span(&value, 1)));
  }

  /// Both return zeroed pages.
  u64 allocate_ram(u64 bytes);
  u64 allocate_vram(u64 bytes);
  template <class T = u32>
  T& get_ram(u64 address) const {
    return *reinterpret_cast<T*>(&device.ram[address]);
  }
  u64& get_vram(u64 address) const { return *reinterpret_cast<u64*>(&device.vram[address]); }
  u64 copy_to_ram(const dword_list& dwords);

  void submit(amd_ring& ring, const dword_list& dwords) const;
  /// Submits to the KIQ or the HIQ, and waits for a fence.
  void execute(amd_ring& ring, const dword_list& dwords);
  std::vector<interrupt_entry> take_interrupts();
  bool has_interrupts() const;

  amd_process& create_process();
  /// `entry` has the page's address and flags. `level` 0 is a 4 KiB page, and 1 is a page of 2 MiB.
  void map_page(const amd_process& process, u64 address, u64 entry, unsigned level = 0);
  enum class queue_format : u8 { aql, pm4, sdma };
  amd_queue& create_queue(amd_process& process, queue_format format = queue_format::aql);
  void submit(amd_queue& queue, const wave64_packet& packet) const;
  /// Returns the address in RAM of a signal whose value is 1.
  u64 create_signal(u32 event_id = 0);

  void send_run_list();
  void unmap_all_queues() { execute(hiq, make_pm4(0xa3, {2 << 4, 0, 0, 0, 0})); }

private:
  amd_ring create_ring(bool counts_bytes = false);
  void set_up_hub(u32 context_control, u32 page_table_base, u64 gart_table) const;
  void set_up_interrupts();
  void set_up_kiq();
  void set_up_hiq();
  void set_up_gfx_ring();
  void set_up_sdma_ring();

  u64 used_ram_ = 4096;
  u64 used_vram_ = 4096;
  u32 next_doorbell_ = 0x10;
  u64 fence_ = 0;
  u64 interrupt_ring_ = 0;
  u64 interrupt_write_pointer_ = 0;
  u32 interrupt_read_offset_ = 0;
};

}  // namespace wave64::test
