#include <stdexcept>

#include <wave64/platform/advance_time.h>
#include <wave64/platform/bus_access.h>
#include <wave64/tests/support/pci_platform.h>

namespace wave64::test {

gpu_config make_small_pci_config(timing_style style) {
  gpu_config config = gpu_for(isa::target::gfx900);
  config.compute_units = 2;
  config.memory_bytes = 64 << 20;
  config.timing.style = style;
  config.timing.l2_bytes = 1 << 16;
  config.timing.l2_channels = 2;
  return config;
}

pci_platform::pci_platform(const sc_core::sc_module_name& name, const gpu_config& config)
    : sc_module(name), gpu("gpu", config), vram("vram", config.memory_bytes) {
  config_.bind(gpu.configuration);
  vram_bar.bind(gpu.vram_bar);
  doorbells_.bind(gpu.doorbell_bar);
  registers_.bind(gpu.register_bar);
  gpu.dma.bind(dma_checker_.from_initiator);
  dma_checker_.to_target.bind(system_memory.socket);
  gpu.vram.bind(vram_checker_.from_initiator);
  vram_checker_.to_target.bind(vram.socket);
  gpu.msi.bind(msi_);
  msi_.register_b_transport(this, &pci_platform::receive_msi);
}

void pci_platform::receive_msi(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  msis.emplace_back(payload.get_address(), *reinterpret_cast<const u32*>(payload.get_data_ptr()));
  payload.set_response_status(::tlm::TLM_OK_RESPONSE);
}

void pci_platform::run(double microseconds) {
  advance_time(sc_core::sc_time(microseconds, sc_core::SC_US));
  system_memory.log.clear();
}

::tlm::tlm_response_status pci_platform::transport(::tlm::tlm_command command, u32 region, u64 offset,
                                                   std::span<std::byte> bytes) {
  if (!sc_core::sc_start_of_simulation_invoked()) run(0);
  initiator_socket& socket = region == pci_access::config_region     ? config_
                             : region == pci_access::doorbell_region ? doorbells_
                             : region == pci_access::register_region ? registers_
                                                                     : vram_bar;
  ::tlm::tlm_generic_payload payload;
  initialize_payload(payload, command, offset, bytes.data(), static_cast<unsigned>(bytes.size()));
  sc_core::sc_time delay;
  socket->b_transport(payload, delay);
  return payload.get_response_status();
}

pci_access pci_platform::get_access() {
  const auto read = [this](u32 region, u64 offset) {
    u32 value = 0;
    transport(::tlm::TLM_READ_COMMAND, region, offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  };
  const auto write = [this](u32 region, u64 offset, std::span<const std::byte> bytes) {
    std::vector<std::byte> copy(bytes.begin(), bytes.end());
    transport(::tlm::TLM_WRITE_COMMAND, region, offset, copy);
  };
  const auto wait_until = [this](const std::function<bool()>& is_done) {
    for (unsigned microseconds = 0; !is_done(); ++microseconds) {
      if (microseconds == 100'000) throw std::runtime_error("timeout after 100 ms of simulated time");
      run(1);
    }
  };
  return {read, write, wait_until, std::as_writable_bytes(std::span(system_memory.bytes)), vram.bytes()};
}

}  // namespace wave64::test
