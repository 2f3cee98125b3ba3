#include <gmock/gmock.h>

#include <wave64/tests/support/lane_driver.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tlm/payload_pool.h>

namespace wave64::test {
namespace {

// Binding a lane socket to a base-protocol one must not compile.
template <class Target>
concept binds_to_lane_initiator =
    requires(lane_initiator_socket& initiator, Target& target_socket) { initiator.bind(target_socket); };
static_assert(binds_to_lane_initiator<lane_target_socket>);
static_assert(!binds_to_lane_initiator<::tlm::tlm_target_socket<lane_bus_width>>);

TEST(LanePayload, DeepCopiesAreIndependent) {
  lane_payload original;
  original.lanes().mask = 0xf0;
  original.lanes().addresses.set(5, 0x1234'5678'9abc);
  original.lanes().write_data[3][63] = 7;

  ::tlm::tlm_generic_payload cloned;  // Has no extension yet, so the copy clones it
  lane_payload copied;                // Has one, so the copy calls copy_from
  cloned.deep_copy_from(original);
  copied.deep_copy_from(original);
  original.lanes() = {};
  for (const lane_request* copy : {&lanes_in(cloned), &copied.lanes()}) {
    EXPECT_EQ(copy->mask, 0xf0U);
    EXPECT_EQ(copy->addresses[5], 0x1234'5678'9abcU);
    EXPECT_EQ(copy->write_data[3][63], 7U);
  }
}

TEST(LanePayload, StridesReachBeyondFourGiB) {
  lane_addresses addresses;
  addresses.set_strided(16, 0x8000'0000);
  EXPECT_EQ(addresses[63], 0x1f'8000'0010U);
}

TEST(PayloadPool, ReusesAPayloadOnlyAfterItsLastReference) {
  payload_pool<lane_payload> pool;
  auto first = pool.acquire();
  lane_payload* const first_payload = first.get();
  first_payload->acquire();
  first.reset();
  EXPECT_NE(pool.acquire().get(), first_payload);
  first_payload->release();
  const auto reused = pool.acquire();
  EXPECT_EQ(reused.get(), first_payload);
  EXPECT_NE(reused->get_extension<lane_extension>(), nullptr);
  EXPECT_EQ(pool.allocated(), 2U);
}

struct stub_target : sc_core::sc_module, lane_target {
  lane_target_socket socket{"socket", *this};
  std::function<void(::tlm::tlm_generic_payload&)> handler = [](auto& payload) { end_request(payload); };

  explicit stub_target(const sc_core::sc_module_name& name) : sc_module(name) {}
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override { handler(payload); }
};

TEST(LaneChecker, ReportsTheViolatedRule) {
  lane_driver driver("driver");
  stub_target target("target");
  driver.checker.out.bind(target.socket);
  const auto expect_violation = [&](lane_command command, lane_mask mask, const char* rule) {
    EXPECT_THAT([&] { driver.send(command, mask); },
                testing::ThrowsMessage<sc_core::sc_report>(testing::HasSubstr(rule)));
    driver.request = {};
  };
  simulate([&] {
    EXPECT_NO_THROW(driver.send(lane_command::load, 1));
    expect_violation(lane_command::load, 0, "mask must not be 0");
    driver.request.size = 3;
    expect_violation(lane_command::load, 1, "size must be 1, 2");
    driver.request.size = 16;
    expect_violation(lane_command::atomic, 1, "4 or 8 for an atomic");
    driver.request.elements = 2;
    expect_violation(lane_command::atomic, 1, "elements must be 1");

    target.handler = [](auto&) {};
    expect_violation(lane_command::load, 1, "must set the response status");
    target.handler = [](auto& payload) { ++lanes_in(payload).addresses.low[0], end_request(payload); };
    expect_violation(lane_command::load, 1, "must not modify the request");
    target.handler = [](auto& payload) { lanes_in(payload).fail(2, lane_status::unmapped), end_request(payload); };
    expect_violation(lane_command::load, 1, "subset of mask");
    target.handler = [](auto& payload) { end_request(payload), lanes_in(payload).fail(1, lane_status::unmapped); };
    expect_violation(lane_command::load, 1, "if and only if failed is 0");
  });
}

}  // namespace
}  // namespace wave64::test
