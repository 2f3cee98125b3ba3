#include <cfenv>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include <wave64/tests/support/lane_driver.h>
#include <wave64/tests/support/lane_generators.h>
#include <wave64/tests/support/simulate.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64::test {
namespace {

constexpr u64 page_bytes = 4096;

/// Maps eight pages around 4 GiB to the memory's pages in reverse order. The last one is read-only.
struct reversing_mmu : address_translator {
  static constexpr u64 base_address = (u64{1} << 32) - 4 * page_bytes;
  static u64 to_physical(u64 address) {
    return (7 - (address - base_address) / page_bytes) * page_bytes + address % page_bytes;
  }

  translation translate(address_space_id /*space*/, u64 address, access_kind kind,
                        sc_core::sc_time& /*delay*/) override {
    if (address - base_address >= 8 * page_bytes) return {};
    if (address - base_address >= 7 * page_bytes && kind != access_kind::read) return {lane_status::forbidden};
    const u64 start = address - address % page_bytes;
    return {lane_status::ok, start, page_bytes, to_physical(start)};
  }
};

/// Strided or scattered, in the writable pages of `reversing_mmu`. Different elements never overlap.
lane_case draw_mapped_access() {
  lane_case access = draw_lane_case(draw_choice({lane_command::load, lane_command::store}));
  access.element_stride = draw_choice({1280, -1280});
  const u64 alignment = draw_choice<u64>({4, 1});
  const u64 start = reversing_mmu::base_address + page_bytes + draw_below(4 * page_bytes / alignment) * alignment;
  if (draw_one_in(3)) {
    access.addresses.base = draw_one_in(2) ? 0 : start;
    for (unsigned lane = 0; lane < wave_size; ++lane) access.addresses.set(lane, start + draw_below(100) * access.size);
  } else {
    access.addresses.set_strided(start, draw_choice<u32>({access.size, access.size, 0, 16}));
  }
  return access;
}

class LaneAdapter : public testing::TestWithParam<vector_path> {
protected:
  LaneAdapter() {
    driver.checker.out.bind(adapter.lanes);
    adapter.memory.bind(memory.socket);
    std::iota(memory.bytes.begin(), memory.bytes.end(), u8{0});
  }

  /// Compares loads and stores with a loop over bytes.
  void check_random_accesses() {
    adapter.set_translator(mmu);
    std::ranges::generate(memory.bytes, std::mt19937(64));
    check_property(1500, draw_mapped_access, [&](const lane_case& access) { check_access(access); });
  }

  void check_access(const lane_case& access) {
    std::vector<u8> expected = memory.bytes;
    access.apply_to(request);
    driver.send(access.command, access.mask);
    ASSERT_EQ(request.failed, 0U);
    for (const unsigned lane : lanes_of(access.mask)) {
      for (unsigned element = 0; element < request.elements; ++element) {
        for (unsigned byte = 0; byte < 4 * request.dwords_per_element(); ++byte) {
          const unsigned dword_index = element * request.dwords_per_element() + byte / 4;
          u8& expected_byte = expected[reversing_mmu::to_physical(
              request.addresses[lane] + byte + static_cast<u64>(i64{request.element_stride} * element))];
          if (access.command == lane_command::load) {
            ASSERT_EQ(request.read_data[dword_index][lane] >> byte % 4 * 8 & 0xff,
                      byte < request.size ? expected_byte : 0U);
          } else if (byte < request.size) {
            expected_byte = static_cast<u8>(request.write_data[dword_index][lane] >> byte % 4 * 8);
          }
        }
      }
    }
    ASSERT_TRUE(memory.bytes == expected);
  }

  lane_driver driver{"driver"};
  lane_request& request = driver.request;
  lane_adapter adapter{"adapter", GetParam()};
  test_memory memory{"memory", 8 * page_bytes};
  reversing_mmu mmu;
};

TEST_P(LaneAdapter, TransfersAnyAddressPatternWithDmi) {
  simulate([&] { check_random_accesses(); });
  EXPECT_TRUE(memory.log.empty());
}

TEST_P(LaneAdapter, TransfersAnyAddressPatternWithoutDmi) {
  memory.grants_dmi = false;
  simulate([&] { check_random_accesses(); });
}

TEST_P(LaneAdapter, TransfersAnyAddressPatternWithoutByteEnables) {
  memory.grants_dmi = memory.supports_byte_enables = false;
  simulate([&] { check_random_accesses(); });
}

TEST_P(LaneAdapter, CoalescesAndUsesByteEnablesOnlyForHoles) {
  memory.grants_dmi = false;
  simulate([&] {
    request.addresses.set_strided(0x100, 4);
    driver.send(lane_command::load, all_lanes);
    driver.send(lane_command::store, 0b101000);
  });
  ASSERT_EQ(memory.log.size(), 2U);
  EXPECT_EQ(std::tuple(memory.log[0].address, memory.log[0].length, memory.log[0].has_byte_enables),
            std::tuple(0x100U, 256U, false));
  EXPECT_EQ(std::tuple(memory.log[1].address, memory.log[1].length, memory.log[1].has_byte_enables),
            std::tuple(0x100U, 32U, true));
}

TEST_P(LaneAdapter, SplitsAContiguousAccessIntoAlignedBursts) {
  memory.grants_dmi = false;
  std::array<std::byte, 22> bytes{};
  simulate([&] { EXPECT_EQ(adapter.read(0, 3, bytes, driver.delay, access_kind::read), lane_status::ok); });
  std::vector<unsigned> lengths(memory.log.size());
  std::ranges::transform(memory.log, lengths.begin(), &test_memory::access::length);
  EXPECT_EQ(lengths, (std::vector{1U, 4U, 8U, 8U, 1U}));
  EXPECT_EQ(std::memcmp(bytes.data(), &memory.bytes[3], bytes.size()), 0);
}

TEST_P(LaneAdapter, ReachesTheLastBytesOfAMemoryThatEndsInsideABurst) {
  memory.grants_dmi = false;
  memory.bytes.resize(20);
  request.addresses.set_strided(0, 8);
  request.write_data[0].fill(7);
  simulate([&] { driver.send(lane_command::store, 0b111); });
  EXPECT_EQ(request.failed, 0U);
  EXPECT_EQ(memory.get<u32>(16), 7U);
}

TEST_P(LaneAdapter, AnAcquiredPayloadKeepsItsDataEnablesAndExtension) {
  memory.grants_dmi = false;
  const auto take_snapshot = [](const ::tlm::tlm_generic_payload& payload) {
    const u8* const enables = payload.get_byte_enable_ptr();
    return std::tuple(copy_payload_data(payload), std::vector(enables, enables + payload.get_byte_enable_length()),
                      payload.get_extension<bus_lock_extension>() != nullptr);
  };
  std::vector<std::pair<::tlm::tlm_generic_payload*, decltype(take_snapshot(driver.payload))>> held;
  memory.after_access = [&](::tlm::tlm_generic_payload& payload) {
    payload.acquire();
    held.emplace_back(&payload, take_snapshot(payload));
  };
  simulate([&] {
    std::array<std::byte, 4> word{};
    adapter.read(0, 8, word, driver.delay, access_kind::read_write);
    adapter.write(0, 16, word, driver.delay, access_kind::read_write);
    adapter.read_page_table(0, 24, word, driver.delay);
    for (u32 stride = 4; stride <= 12; stride += 4) {
      request.addresses.set_strided(0, stride);
      request.write_data[0].fill(stride);
      driver.send(lane_command::store, all_lanes);
      driver.send(lane_command::load, all_lanes);
    }
  });
  EXPECT_EQ(held.size(), 9U);
  for (const auto& [payload, snapshot] : held) EXPECT_TRUE(take_snapshot(*payload) == snapshot);
}

TEST(Tlb, MergesOnlyFragmentsThatAreContiguousInOneAddressSpace) {
  constexpr u64 fragment_bytes = 2 << 20;
  std::vector<std::byte> host(5 * fragment_bytes);
  tlb cache;
  const auto insert = [&](u64 fragment_index, u64 host_index, address_space_id space = 0) {
    const tlb_entry entry{{fragment_index * fragment_bytes, fragment_bytes, &host[host_index * fragment_bytes]},
                          host_index * fragment_bytes,
                          {},
                          0};
    const dmi_region region = cache.insert(space, fragment_index * fragment_bytes, access_kind::read, entry).region;
    EXPECT_EQ(region.at(fragment_index * fragment_bytes), entry.region.host);
    return std::pair{region.first / fragment_bytes, region.size / fragment_bytes};
  };
  using first_and_count = std::pair<u64, u64>;
  EXPECT_EQ(insert(10, 0), first_and_count(10, 1));
  EXPECT_EQ(insert(12, 2), first_and_count(12, 1));
  EXPECT_EQ(insert(11, 1), first_and_count(10, 3));
  EXPECT_EQ(insert(13, 4), first_and_count(13, 1)) << "fragment 13 is not contiguous with 12 in host memory";
  EXPECT_EQ(insert(13, 3, 1), first_and_count(13, 1)) << "fragment 13 is in another address space than 12";
  cache.clear();
  EXPECT_EQ(insert(13, 3), first_and_count(13, 1));
}

TEST_P(LaneAdapter, HonoursInvalidationAndTheDmiHint) {
  simulate([&] {
    request.addresses.set_strided(0, 4);
    driver.send(lane_command::load, all_lanes);
    EXPECT_EQ(memory.log.size(), 0U);
    memory.set_dmi(false);
    driver.send(lane_command::load, all_lanes);
    EXPECT_EQ(memory.log.size(), 1U);
    memory.grants_dmi = true;
    driver.send(lane_command::load, all_lanes);
    driver.send(lane_command::load, all_lanes);
    EXPECT_EQ(memory.log.size(), 2U);
  });
}

TEST_P(LaneAdapter, ReportsAStatusForEachLane) {
  adapter.set_translator(mmu);
  simulate([&] {
    request.addresses.set(0, reversing_mmu::base_address);
    request.addresses.set(1, reversing_mmu::base_address - 4);
    request.addresses.set(2, reversing_mmu::base_address + 7 * page_bytes);
    request.addresses.set(3, reversing_mmu::base_address + 7 * page_bytes - 2);
    request.write_data[0].fill(0xfeedf00d);
    driver.send(lane_command::store, 0b1111);
  });
  EXPECT_EQ(request.status(0), lane_status::ok);
  EXPECT_EQ(request.status(1), lane_status::unmapped);
  EXPECT_EQ(request.status(2), lane_status::forbidden);
  EXPECT_EQ(request.status(3), lane_status::forbidden);
  EXPECT_EQ(memory.get<u32>(7 * page_bytes), 0xfeedf00d);
  EXPECT_EQ(memory.get<u32>(0), 0x03020100U);
}

TEST_P(LaneAdapter, ReportsBusErrorsAndStopsWhenAborting) {
  simulate([&] {
    request.addresses.set_strided(memory.bytes.size() - 4, 4);
    driver.send(lane_command::load, 0b11);
    EXPECT_EQ(request.failed, 0b10U);
    EXPECT_EQ(request.status(1), lane_status::bus_error);
    adapter.set_aborting(true);
    driver.send(lane_command::store, 1);
    EXPECT_EQ(request.status(0), lane_status::aborted);
    EXPECT_EQ(memory.bytes.back(), 0xff);
  });
}

TEST_P(LaneAdapter, ATargetRunsInTheHostRoundingMode) {
  const auto rounds_up = [] {
    volatile float one = 1;
    return one + 0x1p-30F > 1;
  };
  memory.grants_dmi = false;
  memory.on_access = [&] { EXPECT_TRUE(rounds_up()); };
  simulate([&] {
    std::fesetround(FE_UPWARD);
    {
      const auto model = adapter.floats.enter_model();
      driver.send(lane_command::load, 1);
      EXPECT_FALSE(rounds_up());
    }
    EXPECT_TRUE(rounds_up());
    std::fesetround(FE_TONEAREST);
  });
  EXPECT_EQ(memory.log.size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(, LaneAdapter, testing::ValuesIn(get_host_vector_paths()),
                         [](const auto& path) { return std::string(to_string(path.param)); });

}  // namespace
}  // namespace wave64::test
