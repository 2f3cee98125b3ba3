#include <algorithm>
#include <cstring>

#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {
namespace {

u32 get_low_dword(u64 address) { return static_cast<u32>(address); }
u32 get_high_dword(u64 address) { return static_cast<u32>(address >> 32); }

/// Submits raw packet dwords, as ROCm's runtime writes them.
void submit_dma(wave64_queue& queue, const std::vector<u32>& dwords) {
  auto* ring = static_cast<u32*>(queue.memory.pointer) + WAVE64_QUEUE_HEADER_BYTES / 4;
  u64& index = get_descriptor(queue).write_index;
  for (const u32 dword : dwords) {
    ring[index % queue.ring_bytes / 4] = dword;
    index += 4;
  }
  wave64_queue_ring_doorbell(queue.device, queue.id);
}

device_buffer allocate_pattern_buffer(gpu_fixture& fixture, u64 size) {
  const device_buffer buffer = fixture.allocate(size);
  for (u64 n = 0; n < size; ++n) get_element<u8>(buffer, n) = static_cast<u8>(n % 251 + 1);
  return buffer;
}

}  // namespace

TEST_P(OnAnyMemory, DmaCopiesAndFillsExactlyTheRequestedBytes) {
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA, 64);
  const device_buffer source = allocate_pattern_buffer(fixture, 50'000), destination = fixture.allocate(50'000);
  std::vector<std::byte> expected(50'000);
  // The packets of later iterations wrap around the end of the ring.
  for (const u64 size : {40'001U, 1U, 4097U}) {
    EXPECT_EQ(wave64_dma_copy(&queue, destination.address + 3, source.address + size % 7, size), WAVE64_OK);
    EXPECT_EQ(wave64_dma_fill(&queue, destination.address + 45'000, 0x04030201, 8), WAVE64_OK);
    EXPECT_EQ(wave64_dma_copy(&queue, destination.address, source.address, 1), WAVE64_QUEUE_FULL);
    EXPECT_EQ(wave64_dma_interrupt(&queue, 6), WAVE64_OK);
    EXPECT_EQ(fixture.run(), run_end::idle);
    std::memcpy(&expected[3], &source.bytes[size % 7], size);
    std::memcpy(&expected[45'000], "\1\2\3\4\1\2\3\4", 8);
    EXPECT_TRUE(std::ranges::equal(destination.bytes, expected)) << size;
  }
  EXPECT_THAT(fixture.events,
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::FieldsAre(WAVE64_EVENT_DMA_TRAP, 0, 6))));
  EXPECT_EQ(wave64_read64(fixture.get_device(), WAVE64_QUEUE_REG(0, DMA_BYTES)), 40'001 + 1 + 4097 + 3 * 8);
}

TEST(Dma, TheDriverRejectsAQueueOfTheOtherType) {
  gpu_fixture fixture;
  wave64_queue aql = fixture.create_queue(0, WAVE64_QUEUE_TYPE_AQL),
               dma = fixture.create_queue(1, WAVE64_QUEUE_TYPE_DMA);
  const device_buffer buffer = fixture.allocate(4096);
  const wave64_barrier_packet packet = make_barrier_packet(WAVE64_PACKET_BARRIER_AND, {}, {});
  const auto memory_before = fixture.memory.bytes;
  EXPECT_EQ(wave64_dma_copy(&aql, buffer.address, buffer.address + 8, 8), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_dma_fill(&aql, buffer.address, 1, 8), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_dma_interrupt(&aql, 1), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_submit(&dma, &packet), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_give_scratch(&dma, buffer.address, 1, 1), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_TRUE(fixture.memory.bytes == memory_before);
}

TEST(Dma, TheDriverSplitsAFillThatExceedsThePacketLimit) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  const device_buffer destination = fixture.allocate(5 << 20);
  wave64_dma_fill(&queue, destination.address, 0xabababab, destination.bytes.size() - 4);
  fixture.run();
  EXPECT_EQ(std::ranges::count(destination.bytes, std::byte{0xab}), (5 << 20) - 4);
  EXPECT_EQ(fixture.machine.gpu.counters(0).packets, 2);
}

TEST(Dma, ExecutesTheRuntimesPollAndSignalSequence) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  const device_buffer words = fixture.allocate(32);
  const u32 low = get_low_dword(words.address), high = get_high_dword(words.address);
  get_element<u64>(words, 1) = u64{1} << 32;
  // clang-format off
  submit_dma(queue, {0, 2 << 16, 0xbad, 0xbad,                           // NOPs
                     8, 0, 0x80000000, 0, 0, 0,                          // HDP flush
                     0xb0000008, low, high, 9, 0xff, 0x00020004,         // POLL_REGMEM that exhausts its retries
                     0xb0000008, low, high, 5, 0xff, 0x0fff0004,         // POLL_REGMEM, equal
                     0x5e00000a, low + 8, high, ~0U, ~0U, 0, 0, 0,       // ATOMIC add -1
                     5, low + 4, high, 0x1234,                           // FENCE
                     0x20d, low + 16, high,                              // TIMESTAMP
                     11, low + 25, high, 0x1ee, 2});                     // CONST_FILL of 3 bytes
  // clang-format on
  EXPECT_EQ(fixture.run(microseconds(100)), run_end::timeout);
  EXPECT_EQ(get_element(words, 1), 0);
  get_element(words) = 0x305;
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_EQ(get_element<u64>(words, 1), 0xffffffff);
  EXPECT_EQ(get_element(words, 1), 0x1234);
  EXPECT_THAT(get_element<u64>(words, 2), testing::AllOf(testing::Gt(100'000), testing::Lt(200'000)));
  EXPECT_EQ(get_element<u64>(words, 3), 0xeeeeee00);
  EXPECT_TRUE(wave64_queue_drained(&queue));
}

TEST(Dma, CopiesASubWindowBetweenDifferentPitches) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  const device_buffer source = allocate_pattern_buffer(fixture, 4096), destination = fixture.allocate(4096);
  // 3 x 4 x 2 elements of 2 bytes, from (1, 2, 1) with pitches 10 and 100 to (0, 0, 0) with pitches 5 and 50.
  submit_dma(queue,
             {0x20000401, get_low_dword(source.address), get_high_dword(source.address), 2 << 16 | 1, 9 << 13 | 1, 99,
              get_low_dword(destination.address), get_high_dword(destination.address), 0, 4 << 13, 49, 3 << 16 | 2, 1});
  fixture.run();
  for (unsigned n = 0; n < 2048; ++n) {
    const unsigned x = n % 5, y = n % 50 / 5, z = n / 50;
    const bool inside = x < 3 && y < 4 && z < 2;
    ASSERT_EQ(get_element<u16>(destination, n),
              inside ? get_element<u16>(source, (z + 1) * 100 + (y + 2) * 10 + x + 1) : 0)
        << n;
  }
}

TEST(Dma, ALegacyQueueHasExactByteCountsAndWrappingIndices) {
  gpu_fixture fixture;
  const device_buffer ring = fixture.allocate(64), indices = fixture.allocate(8),
                      data = allocate_pattern_buffer(fixture, 32);
  const wave64_ring setup{WAVE64_QUEUE_TYPE_LEGACY_DMA, 64, ring.address, indices.address, indices.address + 4};
  wave64_queue_enable(fixture.get_space(), 0, &setup);
  const u32 low = get_low_dword(data.address), high = get_high_dword(data.address);
  const std::array<u32, 7> copy{1, 2, 0, low, high, low + 16, high};
  for (unsigned n = 0; n < 7; ++n) get_element(ring, (12 + n) % 16) = copy[n];
  get_element(indices, 0) = 48;
  get_element(indices, 1) = 12;
  wave64_queue_ring_doorbell(fixture.get_device(), 0);
  fixture.run();
  EXPECT_EQ(get_element(data, 4), 0x14130201);
  EXPECT_EQ(get_element<u64>(indices), 0x0000000c'0000000c);
}

TEST_P(OnAnyMemory, DmaResumesAfterTheFaultingPageIsMapped) {
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  const device_buffer source = allocate_pattern_buffer(fixture, 40'960), destination = fixture.allocate(40'960);
  wave64_unmap(fixture.get_space(), source.address + 20'480, 4096);
  wave64_dma_copy(&queue, destination.address, source.address, 40'960);
  fixture.run();
  EXPECT_EQ(fixture.get_stop(0).error, WAVE64_ERROR_UNMAPPED);
  EXPECT_EQ(fixture.get_stop(0).address, source.address + 20'480);
  wave64_map(fixture.get_space(), source.address + 20'480, source.bus_address + 20'480, 4096, WAVE64_MAP_READ);
  wave64_queue_resume(fixture.get_device(), 0);
  fixture.run();
  EXPECT_TRUE(std::ranges::equal(source.bytes, destination.bytes));
}

TEST(Dma, AnErrorResponseStopsTheQueue) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  wave64_map(fixture.get_space(), 0x1000, 0x8000'0000, 4096, gpu_fixture::read_write);
  wave64_dma_fill(&queue, 0x1000, 0, 4);
  fixture.run();
  EXPECT_EQ(fixture.get_stop(0).error, WAVE64_ERROR_BUS);
  EXPECT_EQ(describe(fixture.machine.gpu.last_stop(0), isa::target::gfx900),
            "a memory access by the queue failed: a write at address 0x1000 (the platform's memory returned an "
            "error)");
}

TEST(Dma, AnUnknownPacketIsRejectedAndAPartialPacketStaysPending) {
  gpu_fixture fixture;
  wave64_queue queue = fixture.create_queue(0, WAVE64_QUEUE_TYPE_DMA);
  submit_dma(queue, {99, 6, 1});
  fixture.run();
  EXPECT_EQ(fixture.get_stop(0).cause, WAVE64_STOP_UNSUPPORTED_PACKET);
  wave64_queue_kill(fixture.get_device(), 0);
  submit_dma(queue, {6});
  EXPECT_EQ(fixture.run(), run_end::idle);
  EXPECT_THAT(fixture.events, testing::IsEmpty());
  submit_dma(queue, {2});
  fixture.run();
  EXPECT_THAT(fixture.events, testing::ElementsAre(testing::FieldsAre(WAVE64_EVENT_DMA_TRAP, 0, 2)));
}

}  // namespace wave64::test
