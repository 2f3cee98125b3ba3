// Tests of kernel dispatch: faults, limits, halt and kill.
#include <sstream>

#include <wave64/models/control/gpu_trace.h>
#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {
namespace {

u64 get_entry_address(const wave64_dispatch_packet& packet) { return packet.kernel_object + bare_entry_offset; }

}  // namespace

TEST_P(OnAnyMemory, ADispatchUpdatesTheCountersAndRaisesAnInterrupt) {
  wave64_queue queue = fixture.create_queue(2);
  const device_buffer counts = fixture.allocate(256);
  const wave64_memory completion = fixture.create_signal(1, 4);
  wave64_dispatch_packet packet = fixture.create_kernel_packet(count_kernel, counts.address);
  packet.grid[0] = 10 * 64 + 3;
  packet.completion_signal = completion.address;
  submit(queue, packet);
  EXPECT_EQ(fixture.machine.run(microseconds(1000)), run_end::interrupt);
  EXPECT_EQ(wave64_signal_value(completion), 0);
  EXPECT_EQ(get_element(counts, 2), 11);
  EXPECT_EQ(get_element(counts, 3), 10);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(2, WORKGROUPS)), 11);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(2, WAVES)), 11);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(2, INSTRUCTIONS)), 44);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(2, LANE_TRANSACTIONS)), 11);
  EXPECT_EQ(fixture.run(), run_end::idle);
}

TEST_P(OnAnyMemory, ResumingAfterAPageFaultRetriesOnlyTheFailedLanes) {
  wave64_queue queue = fixture.create_queue(0);
  const device_buffer counts = fixture.allocate(8192);
  wave64_unmap(fixture.get_space(), counts.address + 4096, 4096);
  const wave64_dispatch_packet packet = fixture.create_kernel_packet(count_kernel, counts.address + 4096 - 40);
  submit(queue, packet);
  fixture.run();
  EXPECT_THAT(fixture.get_stop(0),
              testing::FieldsAre(WAVE64_STOP_WAVE_MEMORY, WAVE64_ERROR_UNMAPPED, WAVE64_ACCESS_ATOMIC, 10, 0,
                                 testing::Each(0), counts.address + 4096, get_entry_address(packet) + 8));
  EXPECT_THAT(describe(fixture.machine.gpu.last_stop(0), isa::target::gfx900),
              testing::ContainsRegex("by lane 10 .*`global_atomic_add v0, v1, s.4:5.`, wave 0"));
  wave64_map(fixture.get_space(), counts.address + 4096, counts.bus_address + 4096, 4096, gpu_fixture::read_write);
  wave64_queue_resume(fixture.get_device(), 0);
  fixture.run();
  for (unsigned lane = 0; lane < wave_size; ++lane) EXPECT_EQ(get_element(counts, 1014 + lane), 1) << lane;
  EXPECT_TRUE(wave64_queue_drained(&queue));
}

TEST(Dispatch, EachWaveFaultAndLaunchErrorReportsItsStopCause) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const auto run_to_stop_cause = [&](const wave64_dispatch_packet& packet) {
    submit(queue, packet);
    fixture.run();
    const u32 cause = fixture.get_stop(0).cause;
    wave64_queue_kill(fixture.get_device(), 0);
    return cause;
  };
  EXPECT_EQ(run_to_stop_cause(fixture.create_kernel_packet(".long 0xffffffff")), WAVE64_STOP_ILLEGAL_INSTRUCTION);
  EXPECT_EQ(run_to_stop_cause(fixture.create_kernel_packet("s_trap 2")), WAVE64_STOP_TRAP);
  EXPECT_EQ(run_to_stop_cause(fixture.create_kernel_packet("s_sethalt 1\ns_endpgm")), WAVE64_STOP_DEADLOCK);
  const wave64_dispatch_packet valid_packet = fixture.create_kernel_packet("s_endpgm");
  wave64_dispatch_packet packet = valid_packet;
  packet.grid[0] = 0;
  EXPECT_EQ(run_to_stop_cause(packet), WAVE64_STOP_BAD_GRID);
  packet = valid_packet;
  packet.workgroup[0] = 1025;
  EXPECT_EQ(run_to_stop_cause(packet), WAVE64_STOP_WORKGROUP_TOO_LARGE);
  packet = valid_packet;
  packet.group_segment_size = 65'537;
  EXPECT_EQ(run_to_stop_cause(packet), WAVE64_STOP_LDS_TOO_LARGE);
  packet = valid_packet;
  packet.private_segment_size = 1 << 20;
  EXPECT_EQ(run_to_stop_cause(packet), WAVE64_STOP_SCRATCH_TOO_SMALL);
  packet = valid_packet;
  packet.kernel_object = 0x40;
  EXPECT_EQ(run_to_stop_cause(packet), WAVE64_STOP_QUEUE_MEMORY);
}

TEST_P(OnAnyMemory, AHungKernelIsHaltedInspectedAndKilledWhileAnotherRuns) {
  wave64_queue hung = fixture.create_queue(0), other = fixture.create_queue(1);
  const device_buffer spin_counts = fixture.allocate(256), counts = fixture.allocate(256);
  const wave64_dispatch_packet packet = fixture.create_kernel_packet(infinite_loop_kernel, spin_counts.address);
  const wave64_dispatch_packet count = fixture.create_kernel_packet(count_kernel, counts.address);
  submit(hung, packet);
  submit(hung, count);
  submit(other, count);
  while (get_element(counts, 63) == 0) ASSERT_EQ(fixture.run(microseconds(10)), run_end::timeout);

  wave64_queue_halt(fixture.get_device(), 0);
  while (fixture.run() != run_end::idle) continue;
  EXPECT_EQ(fixture.get_stop(0).cause, WAVE64_STOP_HALTED);
  EXPECT_EQ(wave64_read(fixture.get_device(), WAVE64_QUEUE_REG(0, RESIDENT_WAVES)), 1);
  EXPECT_THAT(wave64_wave_pc(fixture.get_device(), 0, 0) - get_entry_address(packet), testing::AnyOf(8, 16, 20));
  EXPECT_EQ(wave64_wave_register(fixture.get_device(), 0, 0, 4, 0), static_cast<u32>(spin_counts.address));
  EXPECT_EQ(wave64_wave_register(fixture.get_device(), 0, 0, 127, 0), ~0U);
  EXPECT_EQ(wave64_wave_register(fixture.get_device(), 0, 0, 256, 9), 36);
  EXPECT_EQ(wave64_wave_pc(fixture.get_device(), 0, 1), 0);

  wave64_queue_kill(fixture.get_device(), 0);
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_EQ(get_element(counts), 2);
}

TEST_P(OnAnyMemory, AfterAResetDuringAKernelNothingIsWrittenAndTheNextKernelRuns) {
  wave64_queue queue = fixture.create_queue(0);
  const device_buffer spin_counts = fixture.allocate(256), counts = fixture.allocate(256);
  const wave64_dispatch_packet count = fixture.create_kernel_packet(count_kernel, counts.address);
  submit(queue, fixture.create_kernel_packet(infinite_loop_kernel, spin_counts.address));
  while (get_element(spin_counts) < 2) fixture.run(microseconds(1.003));

  wave64_reset(fixture.get_device());
  fixture.memory.log.clear();
  wave64_space_attach(fixture.get_space());
  queue = fixture.create_queue(0);
  // The memory may still complete one write that it had accepted.
  fixture.run(sc_core::sc_time(20, sc_core::SC_NS));
  const std::vector<std::byte> before(spin_counts.bytes.begin(), spin_counts.bytes.end());
  EXPECT_THAT(fixture.memory.log, testing::IsEmpty());

  submit(queue, count);
  EXPECT_EQ(fixture.run(microseconds(1e6)), run_end::idle);
  EXPECT_EQ(get_element(counts, 63), 1);
  EXPECT_TRUE(std::ranges::equal(spin_counts.bytes, before));
}

TEST(Dispatch, TheInstructionLimitIsExact) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  wave64_dispatch_packet packet = fixture.create_kernel_packet("s_nop 0\ns_mov_b32 s8, 1\ns_endpgm");
  packet.grid[0] = 3 * 64;
  submit(queue, packet);
  for (u32 limit = 1; limit < 9; ++limit) {
    wave64_write64(fixture.get_device(), WAVE64_QUEUE_REG(0, INSTRUCTION_LIMIT), limit);
    if (limit > 1) wave64_queue_resume(fixture.get_device(), 0);
    fixture.run();
    const queue_stop stop = fixture.machine.gpu.last_stop(0);
    ASSERT_EQ(stop.cause, WAVE64_STOP_INSTRUCTION_LIMIT);
    EXPECT_EQ(fixture.machine.gpu.counters(0).execution.wave_instructions, limit);
    EXPECT_EQ(stop.fault.location.pc, get_entry_address(packet) + 4 * (limit % 3));
    EXPECT_EQ(stop.fault.location.workgroup[0], limit / 3);
    EXPECT_EQ(stop.fault.instruction[0], (std::array{0xbf800000, 0xbe880081, 0xbf810000}[limit % 3]));
  }
  wave64_write64(fixture.get_device(), WAVE64_QUEUE_REG(0, INSTRUCTION_LIMIT), 9);
  wave64_queue_resume(fixture.get_device(), 0);
  fixture.run();
  EXPECT_TRUE(wave64_queue_drained(&queue));
}

TEST_P(OnAnyMemory, ScratchIsRequestedAndSingleUseScratchIsReleased) {
  wave64_queue queue = fixture.create_queue(0);
  const device_buffer scratch = fixture.allocate(2048);
  const wave64_memory completion = fixture.create_signal(2);
  wave64_dispatch_packet packet =
      fixture.create_kernel_packet("buffer_store_dword v0, off, s[0:3], s6 offset:4\ns_endpgm", 0, 20);
  packet.completion_signal = completion.address;
  submit(queue, packet);
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, completion));
  fixture.run();
  ASSERT_NE(wave64_scratch_request(&queue), nullptr);
  EXPECT_EQ(wave64_scratch_request(&queue)->private_segment_size, 20);
  EXPECT_THAT(fixture.events, testing::SizeIs(1));

  get_descriptor(queue).properties = WAVE64_PROPERTY_SCRATCH_ONCE;
  wave64_give_scratch(&queue, scratch.address, 2, 1);
  fixture.run();
  EXPECT_EQ(get_element(scratch, 64 + 17), 17);
  EXPECT_EQ(fixture.at<wave64_signal>(get_descriptor(queue).inactive_signal).value, 512);
  EXPECT_EQ(wave64_signal_value(completion), 1);
  get_descriptor(queue).properties = 0;
  fixture.run();
  EXPECT_EQ(wave64_signal_value(completion), 0);
}

TEST(Dispatch, NewCodeRunsOnlyAfterTheInstructionCacheIsInvalidated) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const device_buffer counts = fixture.allocate(256), commands = fixture.allocate(28);
  const wave64_dispatch_packet packet = fixture.create_kernel_packet(count_kernel, counts.address);
  const auto run_and_read_count = [&] {
    get_element(counts) = 0;
    submit(queue, packet);
    fixture.run();
    return get_element(counts);
  };
  u32& v_mov = fixture.at<u32>(get_entry_address(packet) + 4);
  EXPECT_EQ(run_and_read_count(), 1);
  ++v_mov;
  EXPECT_EQ(run_and_read_count(), 1);
  wave64_invalidate_code(fixture.get_device());
  EXPECT_EQ(run_and_read_count(), 2);

  ++v_mov;
  get_element<std::array<u32, 2>>(commands) = {0xc0055800, 1 << 29};  // ACQUIRE_MEM
  const auto low = static_cast<u32>(commands.address), high = static_cast<u32>(commands.address >> 32);
  submit(queue,
         wave64_pm4_packet{WAVE64_PACKET_VENDOR, WAVE64_VENDOR_PM4, {0xc0023f00, low, high, 1 << 23 | 7}, 10, {}, 0});
  EXPECT_EQ(run_and_read_count(), 3);
}

TEST(Dispatch, ATrapHandlerInterruptsWithM0) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(6);
  const u64 handler =
      get_entry_address(fixture.create_kernel_packet("s_mov_b32 m0, 42\ns_sendmsg sendmsg(MSG_INTERRUPT)\ns_endpgm"));
  wave64_space_set_trap_handler(fixture.get_space(), handler, 0);
  submit(queue, fixture.create_kernel_packet("s_trap 2"));
  fixture.run();
  EXPECT_THAT(fixture.events, testing::ElementsAre(testing::FieldsAre(WAVE64_EVENT_WAVE, 6, 42)));
  EXPECT_TRUE(wave64_queue_drained(&queue));
}

TEST(Dispatch, TheTraceNamesRegistersPacketsAndInterrupts) {
  gpu_fixture fixture;
  std::ostringstream text;
  gpu_trace trace(text, isa::target::gfx900);
  fixture.machine.gpu.add_observer(trace);
  wave64_queue queue = fixture.create_queue(1);
  wave64_dispatch_packet packet = fixture.create_kernel_packet("s_endpgm");
  packet.completion_signal = fixture.create_signal(1, 7).address;
  submit(queue, packet);
  fixture.run();
  EXPECT_THAT(
      text.str(),
      testing::ContainsRegex(
          "read  ID = 0x34365657\n.*write QUEUE_RING.1.\\.high = 0x7f00\n.*write QUEUE_DOORBELL.1.*"
          "queue 1 packet 0: dispatch kernel 0x7f.* grid 64x.* signal 0x7f.*done after 1 waves, 1 instructions\n.*"
          "event: signal 0x7\n.*interrupt high\n.*INTERRUPT_CLEAR = 0x1\n.*interrupt low"));
}

}  // namespace wave64::test
