#include <wave64/models/control/registers/register_port.h>
#include <wave64/models/gpu.h>
#include <wave64/models/gpu_core.h>

namespace wave64 {

struct gpu_base::impl {
  impl(const gpu_base& owner, gpu_core& core)
      : interrupts("interrupts", core.observers),
        registers(owner, {core.config.cu, core.config.compute_units}, core.queues, core.translator, interrupts,
                  core.services),
        port(registers, core.services) {}

  interrupt_unit interrupts;
  register_file registers;
  register_port port;
};

gpu_base::gpu_base(const sc_core::sc_module_name& name, const gpu_config& config)
    : gpu_module(name, config, config.queues), impl_(std::make_unique<impl>(*this, *core_)) {
  core_->services.listener = &impl_->interrupts;
  impl_->interrupts.line.bind(interrupt);
  SC_METHOD(on_reset_changed);
  sensitive << reset;
}

gpu_base::~gpu_base() = default;

void gpu_base::reset_port::operator()() { gpu_.impl_->registers.reset(); }

void gpu_base::on_reset_changed() {
  register_file& registers = impl_->registers;
  // An sc_buffer reports a pulse of no length as an event that leaves it low. A power-on pulse arrives delta cycles
  // late, when a driver may have started, and the GPU needs none.
  const bool is_pulse = !registers.is_reset_asserted() && sc_core::sc_time_stamp() != sc_core::SC_ZERO_TIME;
  if (reset.read() || is_pulse) registers.reset();
  registers.set_reset_level(reset.read());
}

u32 gpu_base::queue_state(unsigned queue) const { return core_->queues.get_state(queue); }
queue_counters gpu_base::counters(unsigned queue) const { return core_->queues.get_counters(queue); }
queue_stop gpu_base::last_stop(unsigned queue) const { return core_->queues[queue].stop; }

void gpu_base::set_clock_offset(unsigned queue, u64 nanoseconds) {
  core_->services.clock_offsets.at(queue) = nanoseconds;
}

::tlm::tlm_fw_transport_if<>& gpu_base::get_register_target() { return impl_->port; }
::tlm::tlm_bw_transport_if<>& gpu_base::get_memory_initiator() { return core_->bridge; }
void gpu_base::connect_memory(::tlm::tlm_fw_transport_if<>& memory) { core_->bridge.connect(memory); }

}  // namespace wave64
