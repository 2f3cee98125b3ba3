// Tests of kernels on a complete approximately timed GPU: deferred load results, packet fences, faults, and driver
// control of a running queue.
#include <gmock/gmock.h>

#include <wave64/platform/bus_access.h>
#include <wave64/platform/host_queue.h>
#include <wave64/tests/models/timing/initiator_fixture.h>
#include <wave64/tests/support/bare_kernel.h>

namespace wave64::test {
namespace {

/// Copies the first dword to the second.
constexpr const char* copy_kernel = R"(
  v_mov_b32 v0, 0
  global_load_dword v1, v0, s[4:5]
  s_waitcnt vmcnt(0)
  global_store_dword v0, v1, s[4:5] offset:4
  s_endpgm)";

class TimedWaves : public testing::Test {
protected:
  static gpu_config make_single_unit_config() {
    gpu_config config;
    config.compute_units = 1;
    config.timing = make_approximate_timing();
    return config;
  }

  u32& get_dword(std::size_t index) const { return reinterpret_cast<u32*>(data.bytes.data())[index]; }

  wave64_dispatch_packet create_kernel_packet(const std::string& assembly) {
    return load_bare_kernel(host.allocate(4096, code_permissions), assembly, data.address);
  }
  wait_end run(const std::string& assembly) {
    queue.dispatch(create_kernel_packet(assembly));
    return queue.wait();
  }
  void run_fenced(wave64_dispatch_packet packet, u32 acquire, u32 release) {
    packet.header = static_cast<u16>(WAVE64_PACKET_DISPATCH | acquire << WAVE64_HEADER_ACQUIRE_SHIFT |
                                     release << WAVE64_HEADER_RELEASE_SHIFT);
    queue.submit({.dispatch = packet});
    ASSERT_EQ(queue.wait(), wait_end::done);
  }
  u32 debug_access(::tlm::tlm_command command, std::size_t index, u32 value = 0) {
    ::tlm::tlm_generic_payload payload;
    initialize_payload(payload, command, data.bus_address + 4 * index, &value, sizeof value);
    EXPECT_EQ(host.gpu.transport_dbg(payload), sizeof value);
    return value;
  }

  machine host{"host", make_single_unit_config()};
  host_queue queue{host};
  device_buffer data = host.allocate(4096);
};

TEST_F(TimedWaves, ARegisterKeepsItsOldValueUntilItsCounterIsWaitedFor) {
  get_dword(0) = 42;
  ASSERT_EQ(run(R"(
    v_mov_b32 v0, 0
    v_mov_b32 v1, 1
    v_mov_b32 v2, 2
    s_mov_b32 s8, 3
    ds_write_b32 v0, v0
    global_load_dword v1, v0, s[4:5]
    ds_read_b32 v2, v0
    s_load_dword s8, s[4:5], 0
    v_mov_b32 v3, s8
    global_store_dwordx3 v0, v[1:3], s[4:5] offset:4
    s_waitcnt vmcnt(1) lgkmcnt(0)
    v_mov_b32 v3, s8
    global_store_dwordx3 v0, v[1:3], s[4:5] offset:16
    s_endpgm)"),
            wait_end::done);
  EXPECT_THAT(std::vector(&get_dword(1), &get_dword(7)), testing::ElementsAre(1, 2, 3, 42, 0, 42));
}

TEST_F(TimedWaves, ADeferredLoadWritesTheLanesAndTheRegisterHalfSelectedAtIssue) {
  get_dword(0) = 0x22221111;
  ASSERT_EQ(run(R"(
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 0
    v_mov_b32 v2, 7
    s_mov_b64 exec, 1
    global_load_short_d16_hi v2, v1, s[4:5]
    global_load_short_d16 v2, v1, s[4:5] offset:2
    s_mov_b64 exec, 0
    global_load_dword v2, v1, s[4:5]
    s_mov_b64 exec, 3
    s_waitcnt vmcnt(1)
    global_store_dword v0, v2, s[4:5] offset:4
    s_mov_b64 exec, 0
    global_store_dword v0, v1, s[4:5] offset:4
    s_endpgm)"),
            wait_end::done);
  EXPECT_EQ(get_dword(1), 0x11112222);
  EXPECT_EQ(get_dword(2), 7);
}

TEST_F(TimedWaves, FlatInstructionsCountInBothCountersAndLeaveNoCountWithExecZero) {
  get_dword(0) = 42;
  ASSERT_EQ(run(R"(
    v_mov_b32 v0, s4
    v_mov_b32 v1, s5
    v_mov_b32 v2, 2
    v_mov_b32 v3, 3
    flat_load_dword v2, v[0:1]
    s_waitcnt vmcnt(0)
    s_mov_b64 s[8:9], src_shared_base
    v_mov_b32 v0, 0
    v_mov_b32 v1, s9
    flat_load_dword v3, v[0:1]
    s_waitcnt lgkmcnt(0)
    global_store_dwordx2 v0, v[2:3], s[4:5] offset:4
    s_mov_b64 exec, 0
    flat_load_dword v2, v[0:1]
    s_waitcnt vmcnt(0) lgkmcnt(0)
    s_mov_b64 exec, 1
    global_store_dword v0, v2, s[4:5] offset:12
    s_endpgm)"),
            wait_end::done);
  EXPECT_THAT(std::vector(&get_dword(1), &get_dword(4)), testing::ElementsAre(42, 0, 42));
}

TEST_F(TimedWaves, AMissingFenceExposesStaleData) {
  const wave64_dispatch_packet copy = create_kernel_packet(copy_kernel);
  get_dword(0) = 1;
  run_fenced(copy, WAVE64_FENCE_SYSTEM, WAVE64_FENCE_AGENT);
  EXPECT_EQ(get_dword(1), 0);
  get_dword(0) = 2;
  run_fenced(copy, WAVE64_FENCE_AGENT, WAVE64_FENCE_SYSTEM);
  EXPECT_EQ(get_dword(1), 1);
  run_fenced(copy, WAVE64_FENCE_SYSTEM, WAVE64_FENCE_SYSTEM);
  EXPECT_EQ(get_dword(1), 2);
}

TEST_F(TimedWaves, AnUncachedPageNeedsNoFence) {
  data = host.allocate(4096, WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_UNCACHED);
  const wave64_dispatch_packet copy = create_kernel_packet(copy_kernel);
  for (const u32 value : {1U, 2U}) {
    get_dword(0) = value;
    run_fenced(copy, WAVE64_FENCE_NONE, WAVE64_FENCE_NONE);
    EXPECT_EQ(get_dword(1), value);
  }
}

TEST_F(TimedWaves, DebugTransportReadsAndUpdatesCachedData) {
  const wave64_dispatch_packet copy = create_kernel_packet(copy_kernel);
  for (const u32 value : {1U, 2U}) {
    debug_access(::tlm::TLM_WRITE_COMMAND, 0, value);
    run_fenced(copy, WAVE64_FENCE_NONE, WAVE64_FENCE_NONE);
    EXPECT_EQ(debug_access(::tlm::TLM_READ_COMMAND, 1), value);
    EXPECT_EQ(get_dword(1), 0);
  }
}

TEST_F(TimedWaves, ADeferredFaultReportsItsPcAndRetriesOnlyTheFailedLanes) {
  const device_buffer next_page = host.allocate(4096);
  get_dword(1023) = 10;
  const wave64_dispatch_packet packet = create_kernel_packet(R"(
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 1
    s_mov_b64 exec, 3
    global_atomic_add v1, v0, v1, s[4:5] offset:4092 glc
    s_waitcnt vmcnt(0)
    global_store_dword v0, v1, s[4:5]
    s_endpgm)");
  queue.dispatch(packet);
  ASSERT_EQ(queue.wait(), wait_end::stopped);
  const wave_fault fault = queue.stop().fault;
  EXPECT_EQ(fault.location.pc, packet.kernel_object + bare_entry_offset + 12);
  EXPECT_EQ(fault.lane, 1);
  EXPECT_EQ(fault.address, data.address + 4096);

  next_page.bytes[0] = std::byte{20};
  wave64_map(&host.space(), data.address + 4096, next_page.bus_address, 4096, WAVE64_MAP_READ | WAVE64_MAP_WRITE);
  wave64_queue_resume(&host.device(), queue.id());
  ASSERT_EQ(queue.wait(), wait_end::done);
  EXPECT_THAT((std::array{get_dword(0), get_dword(1), get_dword(1023)}), testing::ElementsAre(10, 20, 11));
  EXPECT_EQ(next_page.bytes[0], std::byte{21});
}

TEST_F(TimedWaves, TheInstructionLimitIsExact) {
  queue.set_instruction_limit(5);
  EXPECT_EQ(run(copy_kernel), wait_end::done);
  queue.set_instruction_limit(8);
  EXPECT_EQ(run(copy_kernel), wait_end::stopped);
  EXPECT_EQ(queue.stop().cause, WAVE64_STOP_INSTRUCTION_LIMIT);
  EXPECT_EQ(queue.counters().execution.wave_instructions, 8);
}

TEST_F(TimedWaves, AHaltedWaveIsADeadlock) {
  EXPECT_EQ(run("s_sethalt 1\n s_endpgm"), wait_end::stopped);
  EXPECT_EQ(queue.stop().cause, WAVE64_STOP_DEADLOCK);
}

TEST_F(TimedWaves, DestroyingAQueueFreesItsComputeUnitForAWaitingQueue) {
  std::optional<host_queue> blocking_queue(std::in_place, host, 1);
  wave64_dispatch_packet infinite_loop = create_kernel_packet(R"(
    v_mov_b32 v0, 64
  loop:
    global_atomic_add v0, v0, s[4:5]
    s_barrier
    s_branch loop)");
  infinite_loop.workgroup[0] = 256;
  infinite_loop.grid[0] = 1 << 20;
  blocking_queue->dispatch(infinite_loop);
  ASSERT_EQ(blocking_queue->wait({5, sc_core::SC_US}), wait_end::timeout);
  get_dword(0) = 6;
  queue.dispatch(create_kernel_packet(copy_kernel));
  ASSERT_EQ(queue.wait({5, sc_core::SC_US}), wait_end::timeout);
  blocking_queue.reset();
  EXPECT_EQ(queue.wait(), wait_end::done);
  EXPECT_EQ(get_dword(1), 6);
  wave64_acknowledge(&host.device());
  EXPECT_EQ(host.run({1, sc_core::SC_MS}), run_end::idle);
}

TEST(TimedL1, NeverRespondsBeforeAcceptingTheRequest) {
  gpu_config config;
  config.compute_units = 1;
  config.timing = make_approximate_timing();
  config.timing.l1_latency = config.timing.l2_latency = config.timing.dram_latency = 1;
  config.timing.l1_bytes_per_cycle = 1;
  machine host("host", config);
  const device_buffer data = host.allocate(8);
  data.bytes[0] = std::byte{7};
  host_queue queue(host);
  queue.dispatch(load_bare_kernel(host.allocate(4096, code_permissions), copy_kernel, data.address));
  EXPECT_EQ(queue.wait(), wait_end::done);
  EXPECT_EQ(data.bytes[4], std::byte{7});
}

/// Parameters: `external_memory`, and the seed of the random delays.
using TimedReset = testing::TestWithParam<std::tuple<bool, unsigned>>;
INSTANTIATE_TEST_SUITE_P(With, TimedReset, testing::Combine(testing::Bool(), testing::Values(0, 1)));

TEST_P(TimedReset, StartsNoWriteAfterwardsEvenIfTheSpaceIsAttachedAgain) {
  const auto [external, seed] = GetParam();
  gpu_config config;
  config.compute_units = 2;
  config.timing = make_approximate_timing(isa::target::gfx900, seed);
  config.timing.external_memory = external;
  machine host("host", config);
  const device_buffer data = host.allocate(1 << 16);
  host_queue queue(host);
  // Each lane increments counters in a separate cache line, in an infinite loop.
  wave64_dispatch_packet infinite_loop = load_bare_kernel(host.allocate(4096, code_permissions), R"(
    v_lshlrev_b32 v0, 6, v0
    v_mov_b32 v1, 0
  loop:
    v_add_u32 v1, 1, v1
    global_store_dword v0, v1, s[4:5]
    global_atomic_add v0, v1, s[4:5] offset:8
    s_branch loop)",
                                                          data.address);
  infinite_loop.grid[0] = infinite_loop.workgroup[0] = 1024;
  queue.dispatch(infinite_loop);
  ASSERT_EQ(queue.wait({20, sc_core::SC_US}), wait_end::timeout);
  u32 cached = 0;
  ::tlm::tlm_generic_payload payload;
  initialize_payload(payload, ::tlm::TLM_READ_COMMAND, data.bus_address, &cached, sizeof cached);
  host.gpu.transport_dbg(payload);
  ASSERT_NE(cached, 0);

  wave64_reset(&host.device());
  std::ranges::fill(data.bytes, std::byte{0x5a});
  wave64_space_attach(&host.space());
  EXPECT_EQ(host.run({1, sc_core::SC_MS}), run_end::idle);
  EXPECT_EQ(std::ranges::count(data.bytes, std::byte{0x5a}), 1 << 16);
}

}  // namespace
}  // namespace wave64::test
