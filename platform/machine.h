// A GPU with its bus, RAM and driver, for a client that runs on the host.
#pragma once

#include <algorithm>

#include <systemc>
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/platform/driver/driver.h>
#include <wave64/platform/gpu_attachment.h>
#include <wave64/platform/ram.h>
#include <wave64/platform/range_allocator.h>

namespace wave64 {

/// RAM that is mapped for the GPU.
struct device_buffer {
  u64 address = 0;
  u64 bus_address = 0;
  array_view<std::byte> bytes;

  /// The driver's view of the buffer, from `offset`.
  wave64_memory memory(u64 offset = 0) const { return {bytes.data() + offset, address + offset}; }
};

/// A dense buffer uses the host's huge pages, which are faster but are committed 2 MiB at a time.
enum class buffer_use : u8 { dense, sparse };

/// The checkers add no overhead to DMI accesses.
enum class protocol_checks : bool { off, on };

enum class run_end : u8 {
  interrupt,  ///< The line is asserted: call `wave64_acknowledge`
  idle,       ///< No simulation event is pending
  timeout,
};

/// The current time plus `duration`, saturated at `sc_max_time`.
inline sc_core::sc_time get_deadline(const sc_core::sc_time& duration) {
  return sc_core::sc_time_stamp() + std::min(duration, sc_core::sc_max_time() - sc_core::sc_time_stamp());
}

/// The client runs outside SystemC's processes, and alternates between driver calls and `run`. Construct and bind all
/// other modules before the first method call, which ends elaboration.
class machine : public sc_core::sc_module {
public:
  /// The bus is unmapped below `ram_base`, so a client can map host addresses there.
  static constexpr u64 ram_base = u64{1} << 47;
  static constexpr u64 register_base = u64{1} << 48;

  wave64::bus bus{"bus"};
  wave64::gpu<> gpu;
  wave64::ram ram;
  sc_core::sc_signal<bool> interrupt{"interrupt"};

  machine(const sc_core::sc_module_name& name, const gpu_config& config, protocol_checks checks = protocol_checks::on);

  /// Handles for the driver's functions. The address space has id 0, and contains the buffers.
  wave64_device& device();
  wave64_space& space();

  /// Returns a zeroed, page-aligned buffer between unmapped guard pages. Throws std::length_error if RAM is exhausted.
  device_buffer allocate(u64 bytes, u32 permissions = WAVE64_MAP_READ | WAVE64_MAP_WRITE,
                         buffer_use use = buffer_use::dense);
  void release(const device_buffer& buffer);

  /// Simulates for at most `timeout`.
  run_end run(const sc_core::sc_time& timeout);
  /// Called from a SystemC process: moves the deadline of the `run` in progress to the current time.
  void end_run();

private:
  using SC_CURRENT_USER_MODULE = machine;

  void start();
  u32 access_register(::tlm::tlm_command command, u32 offset, u32 value);
  void pause();

  gpu_attachment attachment_;
  tlm_utils::simple_initiator_socket<machine> cpu_{"cpu"};
  ::tlm::tlm_generic_payload payload_;
  sc_core::sc_signal<bool> reset_{"reset"};
  range_allocator free_ram_;
  range_allocator free_addresses_;
  sc_core::sc_time run_end_time_;
  wave64_device device_{};
  wave64_space space_{};
};

}  // namespace wave64
