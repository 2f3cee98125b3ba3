// Runs a GPU's L2 atomics in the user's RTL, in lock-step with the model. Uses only the documented API.
#include <cstring>
#include <iostream>

#include <wave64/platform/host_queue.h>
#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/tlm/hsail_initiator.h>

namespace {

struct testbench : sc_core::sc_module {
  wave64::hsail::initiator wave;
  sc_core::sc_event start;
  std::uint64_t address = 0;
  wave64::hsail::lane_values old_values;

  using SC_CURRENT_USER_MODULE = testbench;
  testbench(const sc_core::sc_module_name& name, wave64::timing_style style) : sc_module(name), wave("wave", style) {
    SC_THREAD(increment_counter);
  }

  /// Lanes 0 to 7 each add 5 to the counter at `address`.
  void increment_counter() {
    wait(start);
    old_values = wave.atomic({.address = address, .lanes = 0xff}, wave64::atomic_op::add, 5).values;
  }
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  wave64::cosim::cosimulation rtl({MY_UNITS}, wave64::cosim::rtl_mode::lockstep);
  wave64::gpu_config config = *wave64::gpu_named("vega64");
  config.cu.make_atomic_unit = rtl.factory();
  wave64::machine host("host", config);
  testbench bench("bench", config.timing.style);
  bench.wave.socket.bind(host.gpu.add_lane_port(0));

  const wave64::device_buffer buffer = host.allocate(4096);
  bench.address = buffer.address;
  bench.start.notify(1, sc_core::SC_US);
  sc_core::sc_start();
  rtl.run_final_blocks();

  std::uint32_t counter = 0;
  std::memcpy(&counter, buffer.bytes.data(), sizeof counter);
  std::cout << "counter " << counter << ", old values";
  for (std::size_t lane = 0; lane < 8; ++lane) std::cout << ' ' << bench.old_values.at(lane);
  std::cout << '\n' << rtl.failure().value_or("");
  return rtl.failure() ? 1 : 0;
}
