// The modules that run kernels: the dispatcher, the compute units, the caches and the memory port.
#pragma once

#include <memory>

#include <systemc>

#include <wave64/models/cu/cu_config.h>
#include <wave64/models/dispatch/dispatcher.h>
#include <wave64/models/memory/dma_port.h>
#include <wave64/models/timing/clock_domain.h>
#include <wave64/models/timing_config.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

class shader_core : public sc_core::sc_module {
public:
  /// The GPU's only initiator port to the platform.
  lane_adapter port;

  shader_core(const sc_core::sc_module_name& name, const cu_config& config, unsigned compute_unit_count,
              const clock_domain& clock, const timing_config& timing = {});
  ~shader_core() override;

  dispatcher_if& get_dispatcher();
  /// Null in loosely timed mode.
  dma_port* get_dma_port();
  const clock_domain& get_clock() const { return clock_; }
  /// See `clock_domain::set_frequency`.
  void set_frequency(u64 frequency_hz, const sc_core::sc_time& time);

  // See the methods of `gpu_base` with the same names.
  lane_target_socket& add_lane_port(unsigned compute_unit);
  void add_observer(timing_observer& observer);
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload);

private:
  struct impl;

  clock_domain clock_;
  std::unique_ptr<impl> impl_;
};

}  // namespace wave64
