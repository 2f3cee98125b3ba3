// A `pci_gpu` behind a minimal root complex, with protocol checkers on the sockets that it initiates on.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/models/pci_gpu.h>
#include <wave64/platform/protocol_checker.h>
#include <wave64/platform/ram.h>
#include <wave64/tests/support/amd_driver.h>
#include <wave64/tests/support/test_memory.h>

namespace wave64::test {

/// A Vega10 with two compute units.
gpu_config make_small_pci_config(timing_style style = timing_style::loose);

class pci_platform : public sc_core::sc_module {
public:
  using initiator_socket = tlm_utils::simple_initiator_socket<pci_platform>;

  pci_gpu<> gpu;
  test_memory system_memory{"system_memory", 8 << 20};
  ram vram;
  initiator_socket vram_bar{"vram_bar"};
  std::vector<std::pair<u64, u32>> msis;

  pci_platform(const sc_core::sc_module_name& name, const gpu_config& config);

  /// These end elaboration.
  pci_access get_access();
  void run(double microseconds);
  ::tlm::tlm_response_status transport(::tlm::tlm_command command, u32 region, u64 offset, std::span<std::byte> bytes);

private:
  void receive_msi(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  initiator_socket config_{"config"};
  initiator_socket doorbells_{"doorbells"};
  initiator_socket registers_{"registers"};
  tlm_utils::simple_target_socket<pci_platform> msi_{"msi"};
  protocol_checker<> dma_checker_{"dma_checker"};
  protocol_checker<> vram_checker_{"vram_checker"};
};

/// Interprets `input` as a hostile driver's register writes, doorbells, packets and changes to memory.
void run_hostile_driver(pci_platform& platform, std::string_view input);

}  // namespace wave64::test
