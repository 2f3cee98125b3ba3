#pragma once

#include <sstream>

#include <gmock/gmock.h>

#include <wave64/models/pci_trace.h>
#include <wave64/tests/support/bare_kernel.h>
#include <wave64/tests/support/pci_platform.h>

namespace wave64::test {

/// An initialised `pci_gpu` with its trace.
struct pci_fixture : gpu_observer {
  explicit pci_fixture(const gpu_config& config = make_small_pci_config()) : platform("platform", config) {
    platform.gpu.add_observer(*this);
  }

  pci_platform platform;
  std::ostringstream log;
  pci_trace trace{log, platform.gpu};
  std::vector<std::string> stops;
  amd_driver driver{platform.get_access()};

  /// See `load_bare_kernel`. Addresses are in RAM.
  wave64_packet create_dispatch(const std::string& assembly, u64 argument_address, u64 signal) {
    const u64 code = driver.allocate_ram(4096);
    const device_buffer buffer{amd_driver::process_base + code, code, driver.device.ram.subspan(code, 4096)};
    wave64_packet packet{.dispatch = load_bare_kernel(buffer, assembly, amd_driver::process_base + argument_address)};
    packet.dispatch.completion_signal = amd_driver::process_base + signal;
    return packet;
  }
  bool is_signalled(u64 signal) const { return driver.get_ram<wave64_signal>(signal).value == 0; }
  void wait_for_signal(u64 signal) const {
    driver.device.wait_until([&] { return is_signalled(signal); });
  }
  std::vector<interrupt_entry> wait_for_interrupts() {
    driver.device.wait_until([&] { return driver.has_interrupts(); });
    return driver.take_interrupts();
  }

  void queue_stopped(const sc_core::sc_time& /*time*/, unsigned queue, const queue_stop& stop) override {
    stops.push_back(platform.gpu.get_queue_name(queue) + ": " + describe(stop, isa::target::gfx900));
  }
};

/// WRITE_DATA to memory.
inline dword_list make_write(u64 address, u32 value) {
  return make_pm4(0x37, {5 << 8, get_low(address), get_high(address), value});
}

}  // namespace wave64::test
