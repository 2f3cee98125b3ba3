#include <stdexcept>

#include <fmt/core.h>

#include <wave64/models/gpu_core.h>
#include <wave64/models/gpu_module.h>

namespace wave64 {
namespace {

gpu_config get_validated_config(gpu_config config) {
  validate(config);
  // Timed modules annotate their delays, and each hop would round to the resolution.
  const double resolution = sc_core::sc_get_time_resolution().to_seconds();
  if (config.timing.style != timing_style::loose && resolution > 1.5e-9) {
    throw std::invalid_argument(fmt::format("SystemC's time resolution is {}; approximate timing needs 1 ns or finer",
                                            sc_core::sc_get_time_resolution().to_string()));
  }
  return config;
}

}  // namespace

gpu_core::gpu_core(const gpu_config& requested, unsigned queue_slot_count)
    : config(get_validated_config(requested)),
      shaders("core", config.cu, config.compute_units, clock_domain(config.clock_mhz), config.timing),
      services{config.cu.target,
               shaders.port,
               shaders.get_dispatcher(),
               observers,
               {shaders.get_clock(), sc_core::sc_time(config.quantum_ns, sc_core::SC_NS)},
               shaders.get_dma_port()},
      queues("command_processor", queue_slot_count, shaders.port, services) {
  shaders.port.set_bus_config(config.bus);
  shaders.port.memory.bind(bridge.inner_socket);
}

gpu_module::gpu_module(const sc_core::sc_module_name& name, const gpu_config& config, unsigned queue_slot_count)
    : sc_module(name), core_(std::make_unique<gpu_core>(config, queue_slot_count)) {}

gpu_module::~gpu_module() = default;

const gpu_config& gpu_module::config() const { return core_->config; }

u64 gpu_module::get_clock_frequency() const { return core_->shaders.get_clock().get_frequency(); }

void gpu_module::set_clock_frequency(u64 frequency_hz) {
  constexpr u64 max_frequency_hz = u64{max_clock_mhz} * 1'000'000;
  if (frequency_hz > max_frequency_hz) {
    throw std::invalid_argument(
        fmt::format("frequency_hz is {}, but must be from 0 to {}", frequency_hz, max_frequency_hz));
  }
  const u64 previous_hz = get_clock_frequency();
  if (frequency_hz == previous_hz) return;
  core_->shaders.set_frequency(frequency_hz, core_->queues.get_latest_time());
  if (previous_hz == 0) core_->queues.on_clock_started();
}

void gpu_module::set_bus_lock_hook(bus_lock_hook hook) { core_->shaders.port.set_bus_lock_hook(std::move(hook)); }

void gpu_module::add_observer(gpu_observer& observer) { core_->observers.add(observer); }
void gpu_module::add_timing_observer(timing_observer& observer) { core_->shaders.add_observer(observer); }
unsigned gpu_module::transport_dbg(::tlm::tlm_generic_payload& payload) {
  return core_->shaders.transport_dbg(payload);
}

bool gpu_module::read_virtual_dbg(address_space_id space, u64 address, array_view<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::span page_bytes =
        bytes.first(std::min<u64>(bytes.size(), WAVE64_PAGE_BYTES - address % WAVE64_PAGE_BYTES));
    const std::optional<u64> physical = core_->translator.translate_dbg(space, address);
    if (!physical) return false;
    burst_payload payload;
    payload.prepare({::tlm::TLM_READ_COMMAND, *physical, page_bytes, {space}},
                    {.requester_id = config().bus.requester_id});
    if (transport_dbg(payload) != page_bytes.size()) return false;
    payload.copy_read_data(page_bytes);
    address += page_bytes.size();
    bytes = bytes.subspan(page_bytes.size());
  }
  return true;
}

lane_target_socket& gpu_module::add_lane_port(unsigned compute_unit) {
  return core_->shaders.add_lane_port(compute_unit);
}

}  // namespace wave64
