#include <wave64/models/dispatch/approximately_timed/timed_core.h>
#include <wave64/models/dispatch/loosely_timed/sliced_dispatch.h>
#include <wave64/models/dispatch/shader_core.h>
#include <wave64/models/memory/l2.h>

namespace wave64 {

struct shader_core::impl final : dispatcher_if {
  std::unique_ptr<timed_resources> unit_timing;  // Outlives the compute units. Null in loosely timed mode
  shader_resources resources;
  code_registry<isa::code_cache> code;
  host_threads threads;
  std::optional<l2> cache;
  std::unique_ptr<timed_core> timed;                   // Replaces `cache` in approximately timed mode
  std::optional<lane_initiator_socket> unused_socket;  // SystemC requires the port's lane socket to be bound
  u32 dispatch_count = 0;

  impl(lane_adapter& port, const cu_config& config, unsigned compute_unit_count, const clock_domain& clock,
       const timing_config& timing)
      : resources{config, clock, port, {}}, threads(config.host_threads) {
    if (timing.style == timing_style::loose) {
      cache.emplace("l2", config.host_vectors, config.make_atomic_unit);
      cache->lanes_out.bind(port.lanes);
      cache->memory.bind(port);
    } else {
      unused_socket.emplace("unused").bind(port.lanes);
      unit_timing = std::make_unique<timed_resources>(timing, config.target, clock, port.floats, compute_unit_count);
    }
    for (unsigned n = 0; n < compute_unit_count; ++n) {
      const std::string name = "cu" + std::to_string(n);
      compute_unit& unit = *resources.units.emplace_back(
          std::make_unique<compute_unit>(name.c_str(), resources.config, n, unit_timing.get()));
      if (cache) unit.pipeline.to_memory.bind(cache->requests);
      unit.scalars.memory.bind(port);
    }
    if (unit_timing) timed = std::make_unique<timed_core>("timed", unit_timing->context, resources);
  }

  std::optional<launch_error> check_launch(const kernel_launch& launch) const override {
    const cu_config& config = resources.config;
    u64 work_item_count = 1;
    for (unsigned n = 0; n < 3; ++n) {
      if (launch.grid.at(n) == 0 || launch.workgroup.at(n) == 0) return launch_error::empty_grid;
      work_item_count *= launch.workgroup.at(n);
      if (work_item_count > max_workgroup_size) return launch_error::workgroup_too_large;
    }
    const workgroup_requirements requirements = get_requirements(launch, config.target);
    if (!is_runnable(launch, config.target)) return launch_error::bad_descriptor;
    if (requirements.lds_bytes > config.lds_bytes) return launch_error::lds_too_large;
    if (requirements.wave_count > simds_per_cu * config.waves_per_simd) return launch_error::workgroup_too_large;
    if (compute_unit::get_capacity(config, requirements) == 0) return launch_error::too_many_registers;
    if (launch.scratch_per_wave() * requirements.wave_count > std::min(launch.scratch_size, max_scratch_size))
      return launch_error::scratch_too_small;
    return std::nullopt;
  }

  std::unique_ptr<dispatch> start(const kernel_launch& launch) override {
    if (timed) return timed->start(launch, dispatch_count++);
    return std::make_unique<sliced_dispatch>(resources, code, threads, launch, dispatch_count++);
  }

  void invalidate_instruction_cache() override {
    code.invalidate();
    if (timed) timed->invalidate_code();
  }

  void fence(memory_order order, memory_scope scope, sc_core::sc_time& delay) override {
    if (timed) timed->fence(order, scope, delay);
  }

  void reset() override {
    invalidate_instruction_cache();
    if (timed) timed->reset();
  }
};

shader_core::shader_core(const sc_core::sc_module_name& name, const cu_config& config, unsigned compute_unit_count,
                         const clock_domain& clock, const timing_config& timing)
    : sc_module(name),
      port("port", config.host_vectors),
      clock_(clock),
      impl_(std::make_unique<impl>(port, config, compute_unit_count, clock_, timing)) {}

shader_core::~shader_core() = default;

dispatcher_if& shader_core::get_dispatcher() { return *impl_; }
dma_port* shader_core::get_dma_port() { return impl_->timed ? &impl_->timed->get_dma_port() : nullptr; }

void shader_core::set_frequency(u64 frequency_hz, const sc_core::sc_time& time) {
  clock_.set_frequency(frequency_hz, time);
  if (impl_->unit_timing) impl_->unit_timing->context.events.on_frequency_changed();
}

lane_target_socket& shader_core::add_lane_port(unsigned compute_unit) {
  if (impl_->timed) return impl_->timed->add_lane_port(compute_unit);
  return impl_->resources.units.at(compute_unit)->pipeline.requests;
}

void shader_core::add_observer(timing_observer& observer) {
  if (impl_->timed) impl_->timed->add_observer(observer);
}

unsigned shader_core::transport_dbg(::tlm::tlm_generic_payload& payload) {
  const u64 address = payload.get_address();
  const unsigned byte_count = port.memory->transport_dbg(payload);
  if (impl_->timed && payload.get_command() != ::tlm::TLM_IGNORE_COMMAND) {
    impl_->timed->merge_cached_debug_data(payload.is_write(), address,
                                          std::as_writable_bytes(std::span(payload.get_data_ptr(), byte_count)));
  }
  return byte_count;
}

}  // namespace wave64
