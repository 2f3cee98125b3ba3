// What `gpu` and `pci_gpu` have in common. They differ in the register map that a driver sees.
#pragma once

#include <memory>

#include <systemc>
#include <tlm>

#include <wave64/models/control/gpu_observer.h>
#include <wave64/models/gpu_config.h>
#include <wave64/tlm/bus_extensions.h>
#include <wave64/tlm/lane_socket.h>

namespace wave64 {

struct gpu_core;

class gpu_module : public sc_core::sc_module {
public:
  ~gpu_module() override;

  const gpu_config& config() const;

  u64 get_clock_frequency() const;
  /// Allowed at any time. 0 suspends all queues and waves, and the registers stay accessible. Throws
  /// std::invalid_argument above 10 GHz.
  void set_clock_frequency(u64 frequency_hz);

  /// `hook` sends the transactions of each atomic that is issued without DMI.
  void set_bus_lock_hook(bus_lock_hook hook);

  /// `observer` must outlive the simulation.
  void add_observer(gpu_observer& observer);
  /// `observer` receives no callbacks in loosely timed mode.
  void add_timing_observer(timing_observer& observer);

  /// Returns a socket through which a test bench accesses memory like a wave of `compute_unit`. Bind it during
  /// elaboration.
  lane_target_socket& add_lane_port(unsigned compute_unit);
  /// Debug transport to the platform's memory by physical address. It reads and updates cached data too.
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload);
  /// Reads by debug transport through the page tables. Returns false if a byte is not mapped.
  bool read_virtual_dbg(address_space_id space, u64 address, array_view<std::byte> bytes);

protected:
  gpu_module(const sc_core::sc_module_name& name, const gpu_config& config, unsigned queue_slot_count);

  const std::unique_ptr<gpu_core> core_;
};

}  // namespace wave64
