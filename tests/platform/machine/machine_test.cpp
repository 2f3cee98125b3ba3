#include <gmock/gmock.h>

#include <wave64/platform/host_queue.h>
#include <wave64/tests/support/bare_kernel.h>

namespace wave64::test {
namespace {

wave64_dispatch_packet load_kernel(machine& host, const std::string& assembly, u64 kernarg = 0, u32 scratch_bytes = 0) {
  return load_bare_kernel(host.allocate(4096, code_permissions), assembly, kernarg, scratch_bytes);
}

constexpr const char* ids_through_scratch = R"(
  buffer_store_dword v0, off, s[0:3], s6
  buffer_load_dword v1, off, s[0:3], s6
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt vmcnt(0)
  global_store_dword v0, v1, s[4:5]
  s_endpgm)";

}  // namespace

TEST(Machine, TwoGpusShareASimulationAndGetScratchOnDemand) {
  machine first("first", {}), second("second", gpu_for(isa::target::gfx906));
  second.ram.allow_dmi(false);
  host_queue first_queue(first), second_queue(second, 7);
  const device_buffer first_ids = first.allocate(512), second_ids = second.allocate(512);
  first_queue.dispatch(load_kernel(first, ids_through_scratch, first_ids.address, 4));
  second_queue.dispatch(load_kernel(second, ids_through_scratch, second_ids.address + 256, 4));
  second_queue.dispatch(load_kernel(second, ids_through_scratch, second_ids.address + 256, 100'000));
  EXPECT_EQ(first_queue.wait(), wait_end::done);
  EXPECT_EQ(second_queue.wait(), wait_end::done);
  EXPECT_EQ(first_ids.bytes[4 * 63], std::byte{63});
  EXPECT_EQ(first_ids.bytes[256 + 4 * 63], std::byte{0});
  EXPECT_EQ(second_ids.bytes[256 + 4 * 63], std::byte{63});
  EXPECT_EQ(second_queue.counters().execution.wave_instructions, 12);
}

TEST(Machine, AWaitEndsAtTheTimeoutOrAtTheInstructionLimit) {
  machine host("machine", {});
  host_queue queue(host);
  queue.dispatch(load_kernel(host, "again: s_branch again"));
  const sc_core::sc_time timeout(25, sc_core::SC_US);
  EXPECT_EQ(queue.wait(timeout), wait_end::timeout);
  EXPECT_EQ(sc_core::sc_time_stamp(), timeout);
  queue.set_instruction_limit(queue.counters().execution.wave_instructions + 5);
  EXPECT_EQ(queue.wait(), wait_end::stopped);
  EXPECT_THAT(describe(queue.stop(), isa::target::gfx900), testing::ContainsRegex("instruction limit.*`s_branch"));
}

TEST(Machine, BuffersAreZeroedAndSurroundedByUnmappedPages) {
  gpu_config config;
  config.memory_bytes = 8 << 20;
  machine host("machine", config);
  host_queue queue(host);
  for (int iteration = 0; iteration < 3; ++iteration) {
    const device_buffer large = host.allocate(5 << 20);
    EXPECT_EQ(std::exchange(large.bytes.back(), std::byte{1}), std::byte{0});
    EXPECT_THROW(host.allocate(5 << 20), std::length_error);
    host.release(large);
  }
  EXPECT_THROW(host.allocate(~u64{0}), std::length_error);

  const device_buffer page = host.allocate(4096);
  for (const u64 unmapped_address : {page.address - 8, page.address + 4096}) {
    wave64_packet packet{{WAVE64_PACKET_BARRIER_AND}};
    packet.barrier.signals[0] = unmapped_address - offsetof(wave64_signal, value);
    queue.submit(packet);
    EXPECT_EQ(queue.wait(), wait_end::stopped);
    EXPECT_EQ(queue.stop().fault.address, unmapped_address);
    wave64_queue_kill(&host.device(), queue.id());
  }
}

}  // namespace wave64::test
