// A minimal RISC-V system built on a machine's bus and GPU. memory_map.h has the addresses.
#pragma once

#include <wave64/platform/bus_alias.h>
#include <wave64/platform/machine.h>
#include <wave64/platform/soc/peripherals.h>
#include <wave64/platform/soc/riscv_cpu.h>

namespace wave64 {

struct soc_result {
  std::optional<int> status;  ///< The exit status, if the firmware exited
  std::string error_message;  ///< Set if `status` is empty
};

class soc : public sc_core::sc_module {
public:
  /// The firmware replaces the machine's driver, so do not call the methods of `host`.
  soc(const sc_core::sc_module_name& name, machine& host, const std::filesystem::path& firmware, std::ostream& console);

  /// Simulates until the firmware exits or fails. A nonzero `max_instructions` limits the CPU and each queue. The limit
  /// and `is_interrupted` are checked every 10 simulated microseconds.
  soc_result run(u64 max_instructions, bool (*is_interrupted)());

private:
  u64 get_max_instruction_count() const;
  /// Adds the CPU's source location and registers to `message`.
  soc_result make_failure(std::string message);

  const gpu_base& gpu_;
  wave64::ram ram_;
  firmware_image firmware_;
  riscv_cpu cpu_;
  bus_alias gpu_registers_;
  uart uart_;
  machine_timer timer_{"timer"};
  interrupt_controller plic_{"plic"};
  exit_device exit_{"exit"};
  sc_core::sc_signal<bool> external_interrupt_{"external_interrupt"};
  sc_core::sc_signal<bool> timer_interrupt_{"timer_interrupt"};
  sc_core::sc_signal<bool> software_interrupt_{"software_interrupt"};
};

}  // namespace wave64
