// The top-level module that an integrator instantiates. See docs/embedding.md.
#pragma once

#include <memory>

#include <systemc>
#include <tlm>

#include <wave64/models/control/registers.h>
#include <wave64/models/gpu_module.h>

namespace wave64 {

/// The part of the GPU that is independent of the bus width.
class gpu_base : public gpu_module {
public:
  /// A port that is also the method `reset()`.
  class reset_port : public sc_core::sc_in<bool> {
  public:
    reset_port(const char* name, gpu_base& gpu) : sc_in(name), gpu_(gpu) {}

    using sc_in::operator();
    /// Resets the GPU at once. Allowed at any time, in any process or outside one.
    void operator()();

  private:
    gpu_base& gpu_;
  };

  sc_core::sc_out<bool> interrupt{"interrupt"};  ///< Level-sensitive, active high
  /// Active high. Bind it to an `sc_buffer` if the platform's reset is a pulse of no length.
  reset_port reset{"reset", *this};

  ~gpu_base() override;

  /// The values of a queue's registers, as C++ types.
  u32 queue_state(unsigned queue) const;
  queue_counters counters(unsigned queue) const;
  queue_stop last_stop(unsigned queue) const;

  /// Adds `nanoseconds` to the queue's profiling timestamps, and to `s_memrealtime` in its later dispatches. An
  /// observer may call this.
  void set_clock_offset(unsigned queue, u64 nanoseconds);

protected:
  gpu_base(const sc_core::sc_module_name& name, const gpu_config& config);

  ::tlm::tlm_fw_transport_if<>& get_register_target();
  ::tlm::tlm_bw_transport_if<>& get_memory_initiator();
  void connect_memory(::tlm::tlm_fw_transport_if<>& memory);

private:
  using SC_CURRENT_USER_MODULE = gpu_base;
  struct impl;

  void on_reset_changed();

  std::unique_ptr<impl> impl_;
};

/// An AMD GCN or CDNA compute GPU. Both sockets use the TLM-2.0 base protocol.
template <unsigned BusWidth = 32>
class gpu : public gpu_base {
public:
  /// Accepts addresses in [0, WAVE64_REGISTER_BYTES).
  ::tlm::tlm_target_socket<BusWidth> registers{"registers"};
  /// Carries all accesses to page tables, queues, code and data.
  ::tlm::tlm_initiator_socket<BusWidth> memory{"memory"};

  explicit gpu(const sc_core::sc_module_name& name, const gpu_config& config = {}) : gpu_base(name, config) {
    registers.bind(get_register_target());
    memory.bind(get_memory_initiator());
  }

private:
  void end_of_elaboration() override { connect_memory(*memory[0]); }
};

}  // namespace wave64
