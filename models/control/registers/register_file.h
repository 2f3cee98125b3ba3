// Read and write behaviour of the registers.
#pragma once

#include <string>

#include <wave64/models/control/command_processor.h>
#include <wave64/models/control/interrupt_unit.h>
#include <wave64/models/control/registers/register_map.h>
#include <wave64/models/cu/cu_config.h>
#include <wave64/models/memory/mmu.h>

namespace wave64 {

/// Values of the identification registers.
struct gpu_capabilities {
  const cu_config& cu;
  unsigned compute_units;
};

class register_file {
public:
  /// `owner` names the GPU in warnings.
  register_file(const sc_core::sc_object& owner, const gpu_capabilities& capabilities, command_processor& queues,
                mmu& translator, interrupt_unit& interrupts, queue_services& services)
      : owner_(owner),
        capabilities_(capabilities),
        queues_(queues),
        mmu_(translator),
        interrupts_(interrupts),
        services_(services) {}

  unsigned get_queue_count() const { return queues_.get_queue_count(); }

  /// Both access an entire register. A read has no side effects, and a write-only register reads as 0.
  u64 read(const register_location& location, const sc_core::sc_time& delay) const;
  void write(const register_location& location, u64 value, const sc_core::sc_time& delay);

  /// Whether a write would only store the value, and not be ignored.
  bool is_writable_storage(const register_location& location, u64 value) const;

  void reset();
  bool is_reset_asserted() const { return reset_asserted_; }
  void set_reset_level(bool asserted) { reset_asserted_ = asserted; }

  /// Reports a driver error as a SystemC warning.
  void warn(const std::string& text) const;

private:
  u64 read_common(wave64_register reg, const sc_core::sc_time& delay) const;
  u64 read_wave(wave64_register reg) const;
  u64 read_queue(wave64_queue_register reg, unsigned id) const;
  const dispatch* get_stopped_dispatch(unsigned id) const;

  void write_common(wave64_register reg, u64 value);
  void write_queue(const register_location& location, u64 value, const sc_core::sc_time& delay);
  void write_queue_control(unsigned id, u64 value);
  void write_queue_command(unsigned id, u64 value, const sc_core::sc_time& delay);

  const sc_core::sc_object& owner_;
  gpu_capabilities capabilities_;
  command_processor& queues_;
  mmu& mmu_;
  interrupt_unit& interrupts_;
  queue_services& services_;
  bool reset_asserted_ = false;
  address_space_id selected_space_ = 0;
  u32 selected_wave_ = 0;
  u32 selected_operand_ = 0;
};

}  // namespace wave64
