// Tests of signals, and of the AQL packets other than kernel dispatch.
#include <atomic>
#include <thread>

#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {

TEST_P(OnAnyMemory, BarrierAndWaitsUntilEachSignalWasObservedAtZero) {
  wave64_queue queue = fixture.create_queue(5);
  const wave64_memory first = fixture.create_signal(1), second = fixture.create_signal(1),
                      completion = fixture.create_signal(3, 77);
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {first, {}, second}, completion));
  get_signal_fields(first).value = 0;
  EXPECT_EQ(fixture.run(), run_end::timeout);
  EXPECT_EQ(wave64_signal_value(completion), 3);
  EXPECT_FALSE(wave64_queue_drained(&queue));

  get_signal_fields(first).value = 1;
  get_signal_fields(second).value = 0;
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_EQ(wave64_signal_value(completion), 2);
  EXPECT_EQ(get_signal_fields(completion).reserved1[1], 77) << "the mailbox";
  EXPECT_THAT(fixture.events, testing::ElementsAre(testing::FieldsAre(WAVE64_EVENT_SIGNAL, 5, 77)));
  EXPECT_TRUE(wave64_queue_drained(&queue));
  EXPECT_EQ(fixture.get_state(5), WAVE64_QUEUE_IDLE);
}

TEST(Aql, BarrierOrIsSatisfiedByAnyNonNullSignal) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory first = fixture.create_signal(1), second = fixture.create_signal(1),
                      completion = fixture.create_signal(1);
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_OR, {{}, first, second}, completion));
  fixture.run();
  EXPECT_EQ(fixture.get_state(0), WAVE64_QUEUE_POLLING);
  get_signal_fields(second).value = 0;
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_EQ(wave64_signal_value(completion), 0);
  EXPECT_THAT(fixture.events, testing::IsEmpty());
}

TEST(Aql, BarrierValueComparesSignedAndMasked) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory signal = fixture.create_signal(0);
  struct test_case {
    wave64_condition condition;
    i64 blocking_value, passing_value;
  };
  for (const test_case& param : {test_case{WAVE64_EQUAL, 4, 0x105},
                                 {WAVE64_NOT_EQUAL, 0x105, 6},
                                 {WAVE64_LESS, 5, -1},
                                 {WAVE64_GREATER_OR_EQUAL, -1, 5}}) {
    get_signal_fields(signal).value = param.blocking_value;
    submit(queue, wave64_barrier_value_packet{WAVE64_PACKET_VENDOR,
                                              WAVE64_VENDOR_BARRIER_VALUE,
                                              0,
                                              signal.address,
                                              5,
                                              ~i64{0x100},
                                              param.condition,
                                              {},
                                              0});
    EXPECT_EQ(fixture.run(), run_end::timeout) << param.condition;
    get_signal_fields(signal).value = param.passing_value;
    EXPECT_EQ(fixture.run(), run_end::idle) << param.condition;
  }
  EXPECT_TRUE(wave64_queue_drained(&queue));
}

TEST(Aql, PollingBacksOffAndADisabledQueueLeavesNoPendingEvent) {
  gpu_fixture fixture(memory_behavior::denies_dmi);
  wave64_queue queue = fixture.create_queue(0);
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {fixture.create_signal(1)}, {}));
  fixture.run();
  fixture.memory.log.clear();
  fixture.run(microseconds(10'000));
  // 131072 cycles at 1546 MHz are 85 us.
  EXPECT_NEAR(static_cast<double>(fixture.memory.log.size()), 10'000 / 85.0, 2);
  wave64_queue_disable(fixture.get_device(), 0);
  EXPECT_EQ(fixture.run(sc_core::SC_ZERO_TIME), run_end::idle);
}

TEST_P(OnAnyMemory, QueuesSignalEachOtherWhileASmallRingWrapsAround) {
  wave64_queue waiter = fixture.create_queue(0), worker = fixture.create_queue(31, WAVE64_QUEUE_TYPE_AQL, 128);
  const wave64_memory count = fixture.create_signal(10), completion = fixture.create_signal(1);
  submit(waiter, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {count}, completion));
  const wave64_barrier_packet decrement_packet = make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, count);
  for (int iteration = 0; iteration < 5; ++iteration) {
    EXPECT_EQ(wave64_signal_value(completion), 1);
    submit(worker, decrement_packet);
    submit(worker, decrement_packet);
    EXPECT_EQ(wave64_submit(&worker, &decrement_packet), WAVE64_QUEUE_FULL);
    fixture.run(microseconds(10));
  }
  EXPECT_EQ(wave64_signal_value(completion), 0);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(31, PACKETS)), 10);
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(31, READ_INDEX)), 10);
}

TEST(Aql, ASlotThatIsStillInvalidWaitsForTheNextDoorbell) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory completion = fixture.create_signal(1);
  submit(queue, make_barrier_packet(WAVE64_PACKET_INVALID, {}, completion));
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_EQ(fixture.get_state(0), WAVE64_QUEUE_IDLE);
  u8& type = static_cast<u8*>(queue.memory.pointer)[WAVE64_QUEUE_HEADER_BYTES];
  type = WAVE64_PACKET_BARRIER_AND;
  wave64_queue_ring_doorbell(fixture.get_device(), 0);
  fixture.run();
  EXPECT_EQ(wave64_signal_value(completion), 0);
  EXPECT_EQ(type, WAVE64_PACKET_INVALID);
}

TEST(Aql, ADoorbellIsNotLostWhileTheQueueReadsItsWriteIndex) {
  gpu_fixture fixture(memory_behavior::waits);
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory completion = fixture.create_signal(200);
  for (int delay_index = 0; delay_index < 100; ++delay_index) {
    submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, completion));
    fixture.run(sc_core::sc_time(5 * delay_index, sc_core::SC_NS));
    submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, completion));
    fixture.run();
    ASSERT_TRUE(wave64_queue_drained(&queue)) << delay_index;
  }
  EXPECT_EQ(wave64_signal_value(completion), 0);
}

TEST(Aql, ProfilingWritesSimulatedNanosecondsToTheSignal) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  get_descriptor(queue).properties = WAVE64_PROPERTY_PROFILING;
  const wave64_memory dependency = fixture.create_signal(1), completion = fixture.create_signal(1);
  sc_core::sc_start(microseconds(7));
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {dependency}, completion));
  fixture.run(microseconds(50));
  get_signal_fields(dependency).value = 0;
  wave64_queue_ring_doorbell(fixture.get_device(), 0);
  fixture.run();
  EXPECT_NEAR(static_cast<double>(get_signal_fields(completion).start_time), 7'000, 50);
  EXPECT_NEAR(static_cast<double>(get_signal_fields(completion).end_time), 57'000, 50);
  EXPECT_NEAR(static_cast<double>(wave64_read64(fixture.get_device(), WAVE64_REG_TIMESTAMP)), 57'000, 50);
}

TEST(Aql, SignalUpdatesAreAtomicWithRespectToAHostThread) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_AQL, 1 << 16);
  const wave64_memory signal = fixture.create_signal(0);
  i64 increment_count = 0;
  {
    const std::jthread host([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++increment_count) std::atomic_ref(get_signal_fields(signal).value).fetch_add(1);
    });
    for (int iteration = 0; iteration < 20; ++iteration) {
      for (int n = 0; n < 1000; ++n) submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, signal));
      fixture.run();
    }
  }
  EXPECT_EQ(wave64_signal_value(signal), increment_count - 20'000);
}

TEST(Aql, WithoutDmiASignalChangesUnderTheBusLock) {
  gpu_fixture fixture(memory_behavior::denies_dmi);
  wave64_queue queue = fixture.create_queue(0);
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, fixture.create_signal(1)));
  fixture.run();
  std::erase_if(fixture.memory.log, [](const auto& access) { return !access.locked; });
  EXPECT_THAT(fixture.memory.log, testing::ElementsAre(testing::Field(&test_memory::access::is_write, false),
                                                       testing::Field(&test_memory::access::is_write, true)));
}

TEST(Aql, ABadPacketStopsOnlyItsQueueUntilItIsKilled) {
  gpu_fixture fixture;
  wave64_queue invalid_queue = fixture.create_queue(1), valid_queue = fixture.create_queue(2);
  const wave64_memory skipped = fixture.create_signal(1);
  const std::pair<u32, u32> test_cases[] = {{9, WAVE64_STOP_BAD_PACKET},
                                            {WAVE64_PACKET_BARRIER_AND | 3 << 9, WAVE64_STOP_BAD_PACKET},
                                            {WAVE64_PACKET_AGENT_DISPATCH, WAVE64_STOP_UNSUPPORTED_PACKET},
                                            {WAVE64_PACKET_VENDOR | 7 << 16, WAVE64_STOP_UNSUPPORTED_PACKET},
                                            {WAVE64_PACKET_VENDOR | WAVE64_VENDOR_PM4 << 16, WAVE64_STOP_BAD_PACKET},
                                            {WAVE64_PACKET_DISPATCH, WAVE64_STOP_BAD_GRID},
                                            {WAVE64_PACKET_DISPATCH | 1 << 16, WAVE64_STOP_BAD_DESCRIPTOR}};
  for (const auto& [header, cause] : test_cases) {
    const wave64_memory next_signal = fixture.create_signal(1), other = fixture.create_signal(1);
    wave64_packet packet{{header}};
    packet.barrier.completion_signal = skipped.address;
    submit(invalid_queue, packet);
    submit(invalid_queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, next_signal));
    submit(valid_queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, other));
    fixture.run();
    EXPECT_EQ(fixture.get_stop(1).cause, cause) << header;
    EXPECT_EQ(wave64_read(fixture.get_device(), WAVE64_REG_STOPPED_QUEUES), 0b10);
    EXPECT_EQ(wave64_signal_value(other), 0);
    EXPECT_EQ(wave64_signal_value(next_signal), 1);
    wave64_queue_kill(fixture.get_device(), 1);
    fixture.run();
    EXPECT_EQ(wave64_signal_value(next_signal), 0);
  }
  EXPECT_EQ(wave64_signal_value(skipped), 1);
}

TEST(Aql, ABadPacketIsReportedThroughTheInactiveSignal) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory inactive = fixture.create_signal(0, 9);
  get_descriptor(queue).inactive_signal = inactive.address;
  submit(queue, wave64_packet{{200}});
  fixture.run();
  EXPECT_EQ(wave64_signal_value(inactive), 32);
  EXPECT_THAT(fixture.events, testing::ElementsAre(testing::FieldsAre(WAVE64_EVENT_SIGNAL, 0, 9)));
}

TEST_P(OnAnyMemory, AFaultOnTheMailboxIsRetriedWithoutASecondDecrement) {
  wave64_queue queue = fixture.create_queue(0);
  const wave64_memory completion = fixture.create_signal(5, 1);
  const device_buffer mailbox = fixture.allocate(8, WAVE64_MAP_READ);
  get_signal_fields(completion).mailbox = mailbox.address;
  submit(queue, make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, completion));
  fixture.run();
  EXPECT_THAT(fixture.get_stop(0), testing::FieldsAre(WAVE64_STOP_QUEUE_MEMORY, WAVE64_ERROR_FORBIDDEN,
                                                      WAVE64_ACCESS_WRITE, 0, 0, testing::_, mailbox.address, 0));
  wave64_map(fixture.get_space(), mailbox.address, mailbox.bus_address, 4096, gpu_fixture::read_write);
  wave64_queue_resume(fixture.get_device(), 0);
  fixture.run();
  EXPECT_EQ(wave64_signal_value(completion), 4);
  EXPECT_EQ(get_element(mailbox), 1);
}

TEST(Aql, AnInvalidRingSizeStopsTheQueue) {
  gpu_fixture fixture;
  const wave64_ring ring{WAVE64_QUEUE_TYPE_AQL, 96, 0x1000, 0x2000, 0x3000};
  wave64_queue_enable(fixture.get_space(), 0, &ring);
  wave64_queue_ring_doorbell(fixture.get_device(), 0);
  fixture.run();
  EXPECT_EQ(fixture.get_stop(0).cause, WAVE64_STOP_BAD_RING);
}

TEST(Aql, EventsBeyondTheLimitAreReportedAsLost) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_AQL, 1 << 15);
  wave64_write(fixture.get_device(), WAVE64_REG_INTERRUPT_MASK, WAVE64_BIT(INTERRUPT_STATUS_EVENT_LOST));
  const wave64_barrier_packet packet = make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, fixture.create_signal(0, 1));
  for (int n = 0; n < WAVE64_MAX_EVENTS; ++n) submit(queue, packet);
  EXPECT_EQ(fixture.machine.run(microseconds(1000)), run_end::idle) << "events are masked";
  submit(queue, packet);
  EXPECT_EQ(fixture.machine.run(microseconds(1000)), run_end::interrupt);
  fixture.run();
  EXPECT_EQ(fixture.events.size(), WAVE64_MAX_EVENTS);
}

TEST(Aql, BeforeGfx9ASlotMayHoldPm4) {
  gpu_fixture fixture(memory_behavior::grants_dmi, isa::target::gfx803);
  wave64_queue queue = fixture.create_queue(0);
  const device_buffer commands = fixture.allocate(28);
  const auto low = static_cast<u32>(commands.address), high = static_cast<u32>(commands.address >> 32);
  const wave64_packet slot{{0xc0031000, 0, 0, 0, 0, 0xc0023f00, low, high, 1 << 23 | 7, 0xc0054900, 0x700}};
  get_element(commands) = 0xc0055800;  // ACQUIRE_MEM
  submit(queue, slot);
  fixture.run();
  EXPECT_TRUE(wave64_queue_drained(&queue));
  get_element(commands) = 0xc0053700;  // WRITE_DATA
  submit(queue, slot);
  fixture.run();
  EXPECT_EQ(fixture.get_stop(0).cause, WAVE64_STOP_UNSUPPORTED_PACKET);
}

}  // namespace wave64::test
