#include <atomic>
#include <thread>

#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/stimulus/edge_values.h>
#include <wave64/rtl_cosim/verilator/rtl_design.h>
#include <wave64/rtl_cosim/verilator/rtl_library.h>
#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/support/lane_driver.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64::test {
namespace {

constexpr unsigned fixture_memory_bytes = 256;

/// An atomic unit between a driver and a private memory.
struct atomic_fixture : sc_core::sc_module {
  lane_driver driver{"driver"};
  lane_initiator_socket unused{"unused"};
  lane_adapter port{"port", vector_path::portable};
  test_memory memory{"memory", fixture_memory_bytes};
  std::unique_ptr<atomic_unit> unit;

  atomic_fixture(const sc_core::sc_module_name& name, const atomic_unit_factory& factory, atomic_unit_kind kind)
      : sc_module(name), unit(factory("unit", kind)) {
    driver.checker.out.bind(unit->requests);
    unit->memory.bind(port);
    unused.bind(port.lanes);
    port.memory.bind(memory.socket);
  }
};

/// Some addresses are out of range.
void randomise_request(lane_request& request, cosim::random_generator& random) {
  request.atomic = static_cast<atomic_op>(random.next_below(atomic_op_count));
  request.size = cosim::is_packed(request.atomic) || random.next_bool(50) ? 4 : 8;
  request.denormals = static_cast<denormal_mode>(random.next_below(4));
  request.returns = true;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    request.addresses.low.at(lane) = random.next_below((fixture_memory_bytes + 8) / request.size) * request.size;
    for (const unsigned dword_index : {0U, lane_request::second_operand}) {
      request.write_data.set_qword(lane, cosim::generate_edge_value(random, request.atomic, request.size), dword_index);
    }
  }
}

class Bridge : public testing::TestWithParam<std::tuple<atomic_unit_kind, cosim::rtl_mode, bool>> {};

TEST_P(Bridge, MatchesTheModelUnitWithAndWithoutDmi) {
  const auto [kind, mode, dmi] = GetParam();
  cosim::cosimulation rtl({cosim::build_rtl_library({})}, mode);
  atomic_fixture dut("dut", rtl.factory(), kind);
  atomic_fixture model("model", make_model_atomic_unit, kind);
  dut.memory.grants_dmi = model.memory.grants_dmi = dmi;
  constexpr unsigned round_count = 300;
  simulate([&] {
    cosim::random_generator random(1);
    for (unsigned round = 0; round < round_count; ++round) {
      randomise_request(model.driver.request, random);
      dut.driver.request = model.driver.request;
      const lane_mask mask = random() | 0xff;
      for (atomic_fixture* fixture : {&dut, &model}) fixture->driver.send(lane_command::atomic, mask);
      const lane_request& actual = dut.driver.request;
      const lane_request& expected = model.driver.request;
      ASSERT_EQ(dut.memory.bytes, model.memory.bytes);
      ASSERT_EQ(actual.failed, expected.failed);
      for (const unsigned lane : lanes_of(mask & ~actual.failed)) {
        ASSERT_EQ(cosim::extract_subword(actual.read_data.qword(lane), 0, actual.size),
                  cosim::extract_subword(expected.read_data.qword(lane), 0, actual.size));
      }
    }
  });
  EXPECT_EQ(rtl.failure(), std::nullopt);
  EXPECT_EQ(rtl.transactions(), round_count);
  EXPECT_TRUE(std::ranges::all_of(dut.memory.log, &test_memory::access::locked));
}

INSTANTIATE_TEST_SUITE_P(Each, Bridge,
                         testing::Combine(testing::ValuesIn(cosim::all_unit_kinds),
                                          testing::Values(cosim::rtl_mode::rtl, cosim::rtl_mode::lockstep),
                                          testing::Bool()));

TEST(Cosimulation, ScStopRunsTheFinalBlocks) {
  cosim::cosimulation rtl({cosim::build_rtl_library({.files = {descending_l2}}), {"fault=final"}},
                          cosim::rtl_mode::lockstep);
  const atomic_fixture fixture("fixture", rtl.factory(), atomic_unit_kind::l2);
  sc_core::sc_start(1, sc_core::SC_NS);
  EXPECT_EQ(rtl.failure(), std::nullopt);
  sc_core::sc_stop();
  EXPECT_THAT(rtl.failure().value_or(""), HasSubstr("wave64_l2_atomic_unit failed in a final block"));
}

TEST(Cosimulation, IsAtomicAgainstAHostThreadAndClocksOnlyDuringTransactions) {
  cosim::cosimulation rtl({cosim::build_rtl_library({})}, cosim::rtl_mode::lockstep);
  atomic_fixture fixture("fixture", rtl.factory(), atomic_unit_kind::l2);
  fixture.driver.request.atomic = atomic_op::add;
  fixture.driver.request.write_data[0].fill(1);
  u32 expected_sum = 0;
  simulate([&] {
    sc_core::wait(1, sc_core::SC_MS);
    EXPECT_EQ(rtl.design().cycles(), 0);
    const auto measure_transaction_cycles = [&] {
      const u64 start_cycle = rtl.design().cycles();
      fixture.driver.send(lane_command::atomic, all_lanes);
      expected_sum += wave_size;
      return rtl.design().cycles() - start_cycle;
    };
    const u64 baseline_cycles = measure_transaction_cycles();
    u32 host_increments = 0;
    std::jthread host([&](const std::stop_token& stop) {
      const std::atomic_ref word(*reinterpret_cast<u32*>(fixture.memory.bytes.data()));
      for (; !stop.stop_requested(); ++host_increments) {
        ++word;
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
    });
    // A transaction that takes more cycles has been replayed.
    for (unsigned replay_count = 0; replay_count < 20 && expected_sum < 10'000'000;)
      replay_count += measure_transaction_cycles() > baseline_cycles ? 1U : 0U;
    host.request_stop();
    host.join();
    EXPECT_LT(expected_sum, 10'000'000);
    expected_sum += host_increments;
  });
  EXPECT_EQ(fixture.memory.get<u32>(0), expected_sum);
}

}  // namespace
}  // namespace wave64::test
