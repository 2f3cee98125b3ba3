// The size, alignment and requester of the transactions on the memory socket.
#include <set>

#include <wave64/tests/system/platform/strict_platform.h>

namespace wave64::test {
namespace {

class Bursts : public testing::TestWithParam<std::tuple<timing_style, bus_config>> {
protected:
  strict_platform platform{make_platform_config(std::get<0>(GetParam()), std::get<1>(GetParam()))};
  std::vector<u8> expected = platform.memory.bytes;
};

INSTANTIATE_TEST_SUITE_P(StrictMemory, Bursts,
                         testing::Combine(get_timing_styles(),
                                          testing::Values(bus_config{}, bus_config{1, 8}, bus_config{32, 32},
                                                          bus_config{64, 256}, bus_config{1, 4096, false},
                                                          bus_config{4, 128, false})));

TEST_P(Bursts, DmaOfOddSizesChangesExactlyItsBytes) {
  wave64_queue queue = create_dma_queue(platform.host);
  std::mt19937 random(2);
  for (const u64 size : {1U, 2U, 63U, 65U, 1001U, 4097U, 70'001U}) {
    const u64 source = random() % 8192, destination = 100'000 + random() % 8192;
    ASSERT_EQ(wave64_dma_copy(&queue, platform.data_address + destination, platform.data_address + source, size),
              WAVE64_OK);
    ASSERT_TRUE(run_until_idle(platform.host));
    std::memcpy(&expected[destination], &expected[source], size);
    ASSERT_TRUE(platform.memory.bytes == expected) << size << " bytes from " << source << " to " << destination;
  }
}

TEST_P(Bursts, ScatteredMisalignedAndAtomicAccessesChangeExactlyTheirBytes) {
  host_queue queue(platform.host);
  queue.dispatch(load_kernel(platform.host, R"(
    v_mul_u32_u24 v1, 2052, v0
    global_load_dword v2, v1, s[4:5]
    v_mul_u32_u24 v1, 7, v0
    v_add_u32 v1, 150001, v1
    s_waitcnt vmcnt(0)
    global_store_dword v1, v2, s[4:5]
    v_lshlrev_b32 v1, 2, v0
    v_add_u32 v1, 160004, v1
    global_store_dword v1, v2, s[4:5]
    global_atomic_xor v1, v2, s[4:5] offset:1024
    s_endpgm)",
                             platform.data_address));
  ASSERT_EQ(queue.wait(), wait_end::done);
  for (u64 lane = 0; lane < wave_size; ++lane) {
    for (u64 byte = 0; byte < 4; ++byte) {
      const u8 loaded = expected[2052 * lane + byte];
      expected[150'001 + 7 * lane + byte] = expected[160'004 + 4 * lane + byte] = loaded;
      expected[161'028 + 4 * lane + byte] ^= loaded;
    }
  }
  EXPECT_TRUE(platform.memory.bytes == expected);
}

TEST(BusConfig, IsValidated) {
  const auto expect_error = [](const bus_config& bus, const char* text) {
    EXPECT_THAT([&] { validate(make_platform_config(timing_style::loose, bus)); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(text)));
  };
  expect_error({1, 4}, "max_burst_bytes is 4, but must be from 8 to 4096");
  expect_error({1, 48}, "max_burst_bytes is 48, but must be a power of two");
  expect_error({32, 16}, "min_burst_bytes is 32, but must be from 1 to 16");
  expect_error({0, 16}, "min_burst_bytes is 0");
}

class Requesters : public testing::TestWithParam<timing_style> {};
INSTANTIATE_TEST_SUITE_P(StrictMemory, Requesters, get_timing_styles());

TEST_P(Requesters, EachTransactionNamesTheGpuTheAddressSpaceAndItsKind) {
  strict_platform platform(make_platform_config(GetParam(), {.requester_id = 0x308}));
  machine& host = platform.host;
  std::ranges::fill(platform.memory.bytes, 0);
  // Address space 5 has its page tables from 0x10000, its queue at 0x1000, its code at 0x2000 and its data at 0x3000.
  struct allocator {
    strict_platform& platform;
    u64 next_page = 0x10000;
  } pages{platform};
  wave64_device device = host.device();
  device.host = {&pages,
                 [](void* context, u32 offset) {
                   return wave64_read(&static_cast<allocator*>(context)->platform.host.device(), offset);
                 },
                 [](void* context, u32 offset, u32 value) {
                   wave64_write(&static_cast<allocator*>(context)->platform.host.device(), offset, value);
                 },
                 [](void* context) { return static_cast<allocator*>(context)->next_page += 4096; },
                 [](void* context, u64 address) -> void* {
                   return &static_cast<allocator*>(context)->platform.memory.bytes[address];
                 }};
  wave64_space space{};
  ASSERT_EQ(wave64_space_create(&space, &device, 5), WAVE64_OK);
  ASSERT_EQ(wave64_map(&space, 0x1000, 0x1000, 0x3000, code_permissions | WAVE64_MAP_WRITE), WAVE64_OK);
  const auto get_buffer = [&](u64 address) {
    return device_buffer{address, address,
                         std::as_writable_bytes(std::span(platform.memory.bytes)).subspan(address, 4096)};
  };

  std::set<std::pair<u64, transaction_kind>> kinds_by_page;
  platform.memory.on_request = [&](const ::tlm::tlm_generic_payload& payload) {
    const auto* const requester = payload.get_extension<requester_extension>();
    ASSERT_NE(requester, nullptr);
    EXPECT_EQ(requester->requester_id, 0x308U);
    EXPECT_EQ(requester->address_space, 5);
    kinds_by_page.emplace(std::min<u64>(payload.get_address() & ~0xfffU, 0x10000), requester->kind);
  };
  wave64_queue queue{};
  ASSERT_EQ(wave64_queue_create(&queue, &space, 0, WAVE64_QUEUE_TYPE_AQL, get_buffer(0x1000).memory(), 1024),
            WAVE64_OK);
  const wave64_dispatch_packet packet =
      load_bare_kernel(get_buffer(0x2000), "global_atomic_add v1, v0, s[4:5]\ns_endpgm", 0x3000);
  ASSERT_EQ(wave64_submit(&queue, &packet), WAVE64_OK);
  ASSERT_TRUE(run_until_idle(host));
  using enum transaction_kind;
  using testing::Pair;
  // The kernel descriptor is read as data.
  EXPECT_THAT(kinds_by_page, testing::ElementsAre(Pair(0x1000, data), Pair(0x2000, data), Pair(0x2000, instruction),
                                                  Pair(0x3000, data), Pair(0x10000, page_table)));
}

}  // namespace
}  // namespace wave64::test
