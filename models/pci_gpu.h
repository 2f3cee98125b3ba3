// The GPU as a PCI Express endpoint with AMD's registers, to which Linux's amdgpu driver binds. See docs/linux.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <systemc>
#include <tlm>

#include <wave64/models/amdgpu/pci_bar.h>
#include <wave64/models/amdgpu/pci_observer.h>
#include <wave64/models/gpu_module.h>

namespace wave64 {

/// Returns `config` as `pci_gpu` uses it: without SRAM ECC, which the driver enables only with a RAS block. Throws
/// std::invalid_argument if `pci_gpu` does not model the card, or if its registers cannot describe `config`.
gpu_config get_pci_gpu_config(gpu_config config);

/// What a Linux system needs in order to drive a `pci_gpu`.
struct linux_driver_files {
  std::map<std::string, std::string> firmware;  ///< The contents of each file, by its path under /lib/firmware
  std::string module_options;                   ///< For the module amdgpu
};
linux_driver_files get_linux_driver_files(const gpu_config& config);

/// The part of `pci_gpu` that is independent of the bus width.
class pci_gpu_base : public gpu_module {
public:
  struct located_wave {
    address_space_id address_space;
    wave_location location;
  };

  ~pci_gpu_base() override;

  /// A conventional reset, which takes no time. It leaves VRAM unchanged.
  void reset();

  /// What the configuration space says of a BAR, for the platform's address decoder.
  pci_bar_state get_bar(pci_bar bar) const;
  /// Whether the kernel's rings have packets to execute, or a preemption is in progress. The driver's timeouts for
  /// these are short, so a platform whose CPU runs in real time should simulate until this is false.
  bool has_pending_kernel_work() const;

  /// Adds `nanoseconds` to the GPU's clock counter, to its timestamps, and to `s_memrealtime` in later dispatches.
  void set_clock_offset(u64 nanoseconds);
  /// Stops each queue that is mapped from now on when its kernels have executed `limit` instructions. 0 is no limit.
  void set_instruction_limit(u64 limit);

  /// `observer` must outlive the simulation.
  void add_pci_observer(pci_observer& observer);
  std::string get_register_name(u32 index) const;
  /// Such as "queue 0 (KIQ 2.1.0)". `queue` is the number that observers receive.
  std::string get_queue_name(unsigned queue) const;
  std::vector<located_wave> get_resident_waves() const;

protected:
  pci_gpu_base(const sc_core::sc_module_name& name, const gpu_config& config);

  ::tlm::tlm_fw_transport_if<>& get_config_target();
  ::tlm::tlm_fw_transport_if<>& get_bar_target(pci_bar bar);
  ::tlm::tlm_bw_transport_if<>& get_dma_initiator();
  ::tlm::tlm_bw_transport_if<>& get_msi_initiator();
  ::tlm::tlm_bw_transport_if<>& get_vram_initiator();
  void connect(::tlm::tlm_fw_transport_if<>& dma, ::tlm::tlm_fw_transport_if<>& msi, ::tlm::tlm_fw_transport_if<>& vram,
               ::tlm::tlm_bw_transport_if<>& vram_bar_initiator);

private:
  struct impl;
  std::unique_ptr<impl> impl_;
};

/// All sockets use the TLM-2.0 base protocol. Each target socket takes addresses that start at 0.
template <unsigned BusWidth = 32>
class pci_gpu : public pci_gpu_base {
public:
  ::tlm::tlm_target_socket<BusWidth> configuration{"configuration"};  ///< 4 KiB
  ::tlm::tlm_target_socket<BusWidth> vram_bar{"vram_bar"};            ///< Forwards to `vram`, DMI requests too
  ::tlm::tlm_target_socket<BusWidth> doorbell_bar{"doorbell_bar"};
  ::tlm::tlm_target_socket<BusWidth> register_bar{"register_bar"};

  ::tlm::tlm_initiator_socket<BusWidth> dma{"dma"};  ///< To system memory, by bus address
  ::tlm::tlm_initiator_socket<BusWidth> msi{"msi"};  ///< Carries the 4-byte write of each MSI
  /// To the card's own memory, of `gpu_config::memory_bytes`.
  ::tlm::tlm_initiator_socket<BusWidth> vram{"vram"};

  explicit pci_gpu(const sc_core::sc_module_name& name, const gpu_config& config = {}) : pci_gpu_base(name, config) {
    configuration.bind(get_config_target());
    vram_bar.bind(get_bar_target(pci_bar::vram));
    doorbell_bar.bind(get_bar_target(pci_bar::doorbells));
    register_bar.bind(get_bar_target(pci_bar::registers));
    dma.bind(get_dma_initiator());
    msi.bind(get_msi_initiator());
    vram.bind(get_vram_initiator());
  }

private:
  void end_of_elaboration() override { connect(*dma[0], *msi[0], *vram[0], *vram_bar[0]); }
};

}  // namespace wave64
