// A shader core on a flat memory, with an HSAIL-style initiator on each of its first two compute units.
#pragma once

#include <gmock/gmock.h>

#include <wave64/models/dispatch/shader_core.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/hsail_initiator.h>

namespace wave64::test {

inline timing_config make_approximate_timing(isa::target target = isa::target::gfx900, unsigned seed = 0) {
  timing_config timing = timing_for(target);
  timing.style = timing_style::approximate;
  timing.check_protocol = true;
  timing.seed = seed;
  return timing;
}

inline timing_config create_timing(timing_style style) {
  return style == timing_style::loose ? timing_config{} : make_approximate_timing();
}

/// The clock period is 1 ns. The test must bind `core.port.memory`.
class initiator_fixture : public sc_core::sc_module {
public:
  static constexpr u64 scratch_address = 0x80000, memory_bytes = 0x100000;

  shader_core core;
  hsail::initiator first;
  hsail::initiator second;

  initiator_fixture(const sc_core::sc_module_name& name, const timing_config& timing,
                    isa::target target = isa::target::gfx900)
      : sc_module(name),
        core("core", {.target = target}, 2, clock_domain(1000), timing),
        first("first", timing.style),
        second("second", timing.style) {
    first.socket.bind(core.add_lane_port(0));
    second.socket.bind(core.add_lane_port(1));
    first.segments.scratch_base = scratch_address;
  }

  /// Runs the two tasks in separate SystemC threads, and returns when both have finished.
  static void run_concurrently(const std::function<void()>& first_task, const std::function<void()>& second_task) {
    sc_core::sc_process_handle thread = sc_core::sc_spawn([&] { second_task(); });
    first_task();
    if (!thread.terminated()) sc_core::wait(thread.terminated_event());
  }
};

inline hsail::operation make_dword_access(u64 address, memory_order order = memory_order::relaxed,
                                          memory_scope scope = memory_scope::work_item) {
  return {.address = address, .order = order, .scope = scope};
}

inline double measure_nanoseconds(const std::function<void()>& work) {
  const double start = sc_core::sc_time_stamp().to_seconds();
  work();
  return 1e9 * (sc_core::sc_time_stamp().to_seconds() - start);
}

}  // namespace wave64::test
