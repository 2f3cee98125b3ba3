// The LDS, the global memory pipeline and the L2, through their sockets and with a checker on each.
#include <gtest/gtest.h>

#include <wave64/models/compute_unit/global_memory_pipeline.h>
#include <wave64/models/compute_unit/lds.h>
#include <wave64/models/memory/l2.h>
#include <wave64/tests/support/lane_driver.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64::test {
namespace {

class MemoryPath : public testing::TestWithParam<vector_path> {
protected:
  static constexpr u64 group = u64{1} << 48, scratch = u64{2} << 48, scratch_base = 0x8000;

  MemoryPath() {
    driver.checker.out.bind(pipeline.requests);
    pipeline.to_lds.bind(lds_checker.in);
    lds_checker.out.bind(lds_unit.requests);
    pipeline.to_memory.bind(l2_checker.in);
    l2_checker.out.bind(cache.requests);
    cache.lanes_out.bind(port.lanes);
    cache.memory.bind(port);
    port.memory.bind(memory.socket);
    static_cast<segment_layout&>(request) = {1024, 512, scratch_base, group >> 32, scratch >> 32};
  }

  void set_addresses(segment space, u64 first, u32 stride) {
    request.space = space;
    request.addresses.set_strided(first, stride);
  }

  lane_driver driver{"driver"};
  lane_request& request = driver.request;
  global_memory_pipeline pipeline{"pipeline"};
  lane_checker lds_checker{"lds_checker"};
  lane_checker l2_checker{"l2_checker"};
  lds lds_unit{"lds", {.host_vectors = GetParam()}};
  l2 cache{"l2", GetParam(), make_model_atomic_unit};
  lane_adapter port{"port", GetParam()};
  test_memory memory{"memory", 0x10000};
};

TEST_P(MemoryPath, AWorkGroupAccessesOnlyItsLdsPartition) {
  simulate([&] {
    set_addresses(segment::group, 0, 16);
    request.write_data[0].fill(7);
    driver.send(lane_command::store, all_lanes);
    driver.send(lane_command::load, all_lanes);
    EXPECT_EQ(request.read_data[0][31], 7U);
    EXPECT_EQ(request.read_data[0][32], 0U);
    request.atomic = atomic_op::add;
    driver.send(lane_command::atomic, all_lanes);
    EXPECT_EQ(request.failed, 0U);

    request.group_base += 256;
    driver.send(lane_command::load, all_lanes);
    EXPECT_EQ(request.read_data[0][15], 14U);
    EXPECT_EQ(request.read_data[0][16], 0U);
  });
}

TEST_P(MemoryPath, ScratchInterleavesTheLanesDwords) {
  simulate([&] {
    set_addresses(segment::scratch, 8, 0);
    request.size = 8;
    request.write_data.set_qword(5, 0x8877'6655'4433'2211);
    driver.send(lane_command::store, lane_bit(5));
    set_addresses(segment::scratch, 11, 0);
    request.size = 2;
    driver.send(lane_command::load, lane_bit(5));
  });
  EXPECT_EQ(memory.get<u32>(scratch_base + 2 * 256 + 5 * 4), 0x44332211U);
  EXPECT_EQ(memory.get<u32>(scratch_base + 3 * 256 + 5 * 4), 0x88776655U);
  EXPECT_EQ(request.read_data[0][5], 0x5544U);
}

TEST_P(MemoryPath, AFlatAtomicAccessesThreeSegmentsAndAppliesLanesInOrder) {
  simulate([&] {
    set_addresses(segment::flat, 0, 0);
    request.size = 8;
    request.atomic = atomic_op::swap;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
      request.addresses.set(lane, std::array<u64, 3>{0, group, scratch}.at(lane % 3) + 16);
      request.write_data.set_qword(lane, u64{lane} << 40);
    }
    driver.send(lane_command::atomic, all_lanes);
    for (unsigned lane = 3; lane < wave_size; ++lane)
      EXPECT_EQ(request.read_data.qword(lane), lane % 3 == 2 ? 0 : u64{lane - 3} << 40);
    driver.send(lane_command::load, 0b111);
  });
  EXPECT_EQ(request.read_data.qword(0), u64{63} << 40);
  EXPECT_EQ(request.read_data.qword(1), u64{61} << 40);
  EXPECT_EQ(request.read_data.qword(2), u64{2} << 40);
}

TEST_P(MemoryPath, WithoutDmiAnAtomicIsALockedReadAndWrite) {
  memory.grants_dmi = false;
  simulate([&] {
    set_addresses(segment::global, 64, 2);
    request.atomic = atomic_op::nand;
    driver.send(lane_command::atomic, 0b11);
  });
  EXPECT_EQ(request.status(1), lane_status::misaligned);
  EXPECT_EQ(memory.get<u64>(64), 0xffffffffU);
  ASSERT_EQ(memory.log.size(), 2U);
  EXPECT_TRUE(memory.log[0].locked && !memory.log[0].is_write && memory.log[1].locked && memory.log[1].is_write);
}

/// Acquires every payload and never releases it.
struct acquiring_lane_target : sc_core::sc_module, lane_target {
  lane_target_socket socket{"socket", *this};
  std::vector<::tlm::tlm_generic_payload*> held;

  explicit acquiring_lane_target(const sc_core::sc_module_name& name) : sc_module(name) {}
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.acquire();
    held.push_back(&payload);
    end_request(payload);
  }
};

TEST(Lds, AllocatesByFirstFitAndReusesReleasedRanges) {
  lds unit("lds", {.lds_bytes = 4096});
  EXPECT_EQ(unit.allocate(1024), 0U);
  EXPECT_EQ(unit.allocate(512), 1024U);
  EXPECT_EQ(unit.allocate(2048), 1536U);
  unit.release(1024, 512);
  EXPECT_EQ(unit.allocate(1024), std::nullopt);
  EXPECT_EQ(unit.allocate(0), 0U);
  unit.release(0, 0);
  EXPECT_EQ(unit.allocate(512), 1024U);
  EXPECT_EQ(unit.allocate(512), 3584U);
}

TEST(GlobalMemoryPipeline, DoesNotReuseAnAcquiredPayloadForTheNextScratchByte) {
  lane_driver driver("driver");
  global_memory_pipeline pipeline("pipeline");
  acquiring_lane_target target("target");
  driver.checker.out.bind(pipeline.requests);
  pipeline.to_lds.bind(target.socket);
  pipeline.to_memory.bind(target.socket);
  driver.request.space = segment::scratch;
  driver.request.addresses.set_strided(2, 0);
  driver.request.write_data[0][0] = 0x03020100;
  simulate([&] { driver.send(lane_command::store, 1); });
  ASSERT_EQ(target.held.size(), 4U);
  for (u32 byte = 0; byte < 4; ++byte) EXPECT_EQ(lanes_in(*target.held[byte]).write_data[0][0] & 0xff, byte);
}

INSTANTIATE_TEST_SUITE_P(, MemoryPath, testing::ValuesIn(get_host_vector_paths()),
                         [](const auto& path) { return std::string(to_string(path.param)); });

}  // namespace
}  // namespace wave64::test
