#include <algorithm>

#include <fmt/core.h>

#include <wave64/platform/advance_time.h>
#include <wave64/platform/soc/memory_map.h>
#include <wave64/platform/soc/soc.h>

namespace wave64 {

soc::soc(const sc_core::sc_module_name& name, machine& host, const std::filesystem::path& firmware,
         std::ostream& console)
    : sc_module(name),
      gpu_(host.gpu),
      ram_("ram", WAVE64_SOC_RAM_BYTES),
      firmware_(firmware, ram_.bytes()),
      cpu_("cpu", ram_.bytes(), firmware_.get_entry()),
      gpu_registers_("gpu_registers", host.bus, WAVE64_SOC_GPU, WAVE64_REGISTER_BYTES, machine::register_base),
      uart_("uart", console) {
  cpu_.devices.bind(host.bus.initiators);
  host.bus.map(WAVE64_SOC_RAM, WAVE64_SOC_RAM_BYTES, ram_.socket);
  host.bus.map(WAVE64_SOC_EXIT, 4, exit_.socket);
  host.bus.map(WAVE64_SOC_TIMER, 0x10000, timer_.socket);
  host.bus.map(WAVE64_SOC_PLIC, 0x4000000, plic_.socket);
  host.bus.map(WAVE64_SOC_UART, 0x100, uart_.socket);

  plic_.source.bind(host.interrupt);
  plic_.request.bind(external_interrupt_);
  cpu_.external_interrupt.bind(external_interrupt_);
  timer_.expired.bind(timer_interrupt_);
  cpu_.timer_interrupt.bind(timer_interrupt_);
  timer_.software_interrupt.bind(software_interrupt_);
  cpu_.software_interrupt.bind(software_interrupt_);
}

soc_result soc::make_failure(std::string message) {
  if (const std::string location = firmware_.format_location(cpu_.get_pc()); !location.empty())
    message += "\n  in " + location;
  if (const std::string location = firmware_.format_location(cpu_.get_return_address(), true); !location.empty())
    message += "\n  ra is " + location;
  return {std::nullopt, message + cpu_.format_registers()};
}

u64 soc::get_max_instruction_count() const {
  u64 max_count = cpu_.get_instruction_count();
  for (unsigned queue = 0; queue < gpu_.config().queues; ++queue) {
    max_count = std::max(max_count, gpu_.counters(queue).execution.wave_instructions);
  }
  return max_count;
}

soc_result soc::run(u64 max_instructions, bool (*is_interrupted)()) {
  advance_time(sc_core::SC_ZERO_TIME);
  for (;;) {
    if (exit_.get_status()) return {exit_.get_status(), {}};
    if (cpu_.get_fatal_error()) return make_failure(*cpu_.get_fatal_error());
    if (!sc_core::sc_pending_activity()) {
      return make_failure(
          fmt::format("deadlock: the CPU waits for an interrupt at PC {:#x}, and no event is pending", cpu_.get_pc()));
    }
    if (max_instructions != 0 && get_max_instruction_count() >= max_instructions) {
      return make_failure(fmt::format("the instruction limit was reached, with the CPU at PC {:#x}", cpu_.get_pc()));
    }
    if (is_interrupted()) return make_failure(fmt::format("interrupted, with the CPU at PC {:#x}", cpu_.get_pc()));
    advance_time(std::max(sc_core::sc_time(10, sc_core::SC_US), sc_core::sc_time_to_pending_activity()));
  }
}

}  // namespace wave64
