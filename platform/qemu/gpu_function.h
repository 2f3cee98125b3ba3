// A `pci_gpu` with its VRAM, as the PCI function of a guest that runs in real time.
#pragma once

#include <chrono>
#include <optional>

#include <systemc>
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/models/pci_gpu.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/qemu/mapped_memory.h>
#include <wave64/platform/qemu/transport/pci_function.h>

namespace wave64::qemu {

enum class simulation_state : u8 {
  busy,
  ahead_of_host,  ///< The next event is later than the host's clock
  idle,
};

struct msi_write {
  u64 address = 0;
  u32 data = 0;
};

/// The GPU's clock is simulated time plus an offset, which grows at each access so that the clock keeps up with the
/// host's. The first call of a method ends elaboration.
class gpu_function final : public sc_core::sc_module, public pci_function, private blocking_target {
public:
  pci_gpu<> gpu;

  gpu_function(const sc_core::sc_module_name& name, const gpu_config& config);
  ~gpu_function() override;

  /// Simulates for a fraction of a millisecond of host time, or until the GPU sends an MSI.
  simulation_state simulate();
  std::optional<msi_write> take_msi() { return std::exchange(pending_msi_, std::nullopt); }

  /// Resets the GPU and clears VRAM, so that no guest sees the data of an earlier one.
  void power_cycle();

  bar_description get_bar(unsigned bar_index) const override;
  void read_config(u64 offset, std::span<std::byte> bytes) override;
  void write_config(u64 offset, std::span<const std::byte> bytes) override;
  void read_bar(unsigned bar_index, u64 offset, std::span<std::byte> bytes) override;
  void write_bar(unsigned bar_index, u64 offset, std::span<const std::byte> bytes) override;
  void reset() override;
  bool map_guest_memory(u64 address, std::span<std::byte> bytes, bool is_writable) override;
  void unmap_guest_memory(u64 address, u64 size) override;

private:
  using host_clock = std::chrono::steady_clock;
  using initiator_socket = tlm_utils::simple_initiator_socket<gpu_function>;

  /// Receives the MSIs.
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

  void start();
  initiator_socket* find_bar_socket(unsigned bar_index);
  void read(initiator_socket* socket, u64 offset, std::span<std::byte> bytes);
  void write(initiator_socket* socket, u64 offset, std::span<const std::byte> bytes);
  bool transport(initiator_socket* socket, ::tlm::tlm_command command, u64 offset, std::span<std::byte> bytes);
  std::chrono::nanoseconds get_clock_lag() const;

  file_descriptor vram_file_;
  std::span<std::byte> vram_bytes_;
  mapped_memory vram_{"vram"};
  mapped_memory guest_ram_{"guest_ram"};
  initiator_socket config_socket_{"config"};
  initiator_socket vram_socket_{"vram_bar"};
  initiator_socket doorbell_socket_{"doorbell_bar"};
  initiator_socket register_socket_{"register_bar"};
  ::tlm::tlm_target_socket<> msi_socket_{"msi"};
  std::optional<msi_write> pending_msi_;
  const host_clock::time_point epoch_ = host_clock::now();
  std::chrono::nanoseconds clock_offset_{};
};

}  // namespace wave64::qemu
