// Tests of the caches between an initiator and a memory, and of the external memory port.
#include <random>

#include <wave64/platform/protocol_checker.h>
#include <wave64/tests/models/timing/initiator_fixture.h>
#include <wave64/tests/support/phased_memory.h>

namespace wave64::test {
namespace {

struct external_memory_fixture {
  explicit external_memory_fixture(const timing_config& timing) : initiators("initiators", timing) {
    initiators.core.port.memory.bind(checker.from_initiator);
    checker.to_target.bind(memory.socket);
  }
  phased_memory memory{"memory", initiator_fixture::memory_bytes};
  protocol_checker<> checker{"checker"};
  initiator_fixture initiators;
};

TEST(ExternalPort, ThePlatformsMemoryDeterminesTheLatencyAndMissesOverlap) {
  const timing_config timing = make_approximate_timing();
  external_memory_fixture fixture(timing);
  simulate([&] {
    u64 next_address = 0;
    const auto load_lines = [&](lane_mask lanes) {
      return measure_nanoseconds(
          [&] { fixture.initiators.first.load({.address = next_address += 4096, .lanes = lanes, .stride = 64}); });
    };
    EXPECT_NEAR(load_lines(1), timing.l2_latency + 101, 2);
    fixture.memory.latency = {1000, sc_core::SC_NS};
    EXPECT_NEAR(load_lines(1), timing.l2_latency + 1001, 2);
    fixture.memory.interval = {10, sc_core::SC_NS};
    EXPECT_NEAR(load_lines(all_lanes), timing.l2_latency + 1000 + 64 * 10, 5);
  });
}

TEST(ExternalPort, TheBurstsOfAPartialLineAreOutstandingTogether) {
  const timing_config timing = make_approximate_timing();
  external_memory_fixture fixture(timing);
  fixture.memory.latency = {1000, sc_core::SC_NS};
  simulate([&] {
    const double duration_ns = measure_nanoseconds([&] {
      fixture.initiators.first.store(
          {.address = 1, .scope = memory_scope::system, .size = 1, .lanes = lowest_lanes(62), .stride = 1}, 7);
      fixture.initiators.first.drain();
    });
    // Bytes 1 to 62 are ten bursts.
    EXPECT_NEAR(duration_ns, timing.l2_latency + 1000 + 10, 5);
  });
  EXPECT_EQ(std::ranges::count(fixture.memory.bytes, 7), 62);
}

/// A wave always observes its own writes, so a plain array is a reference model for every load.
void expect_random_traffic_to_match(hsail::initiator& wave, const std::vector<u8>& memory, bool with_atomics) {
  constexpr u64 address_range = 256 << 10;
  std::vector<u8> expected(memory.size());
  std::mt19937_64 random(8);
  for (unsigned n = 0; n < 1500; ++n) {
    const bool is_atomic = with_atomics && random() % 8 == 0;
    hsail::operation access{.address = random() % (random() % 2 == 0 ? 512 : address_range),
                            .scope = static_cast<memory_scope>(random() % 5),
                            .size = static_cast<u8>(1 << random() % 4),
                            .lanes = random() | 1,
                            .stride = std::array{0U, 8U, 24U, 64U, 4096U}.at(random() % 5)};
    if (is_atomic) access.address &= ~u64{7};
    if (is_atomic) access.size = 8;
    hsail::lane_values values;
    for (u64& value : values) value = random();
    const bool is_store = !is_atomic && random() % 2 == 0;
    if (is_store) wave.store(access, values);
    const hsail::result actual = is_atomic  ? wave.atomic(access, atomic_op::swap, values)
                                 : is_store ? hsail::result{}
                                            : wave.load(access);
    for (const unsigned lane : lanes_of(access.lanes)) {
      u8* const expected_bytes = &expected.at(access.address + u64{lane} * access.stride);
      u64 old = 0;
      std::memcpy(&old, expected_bytes, access.size);
      ASSERT_TRUE(is_store || actual.values[lane] == old) << "operation " << n << ", lane " << lane;
      if (is_store || is_atomic) std::memcpy(expected_bytes, &values[lane], access.size);
    }
    if (random() % 50 == 0) wave.fence(static_cast<memory_order>(1 + random() % 3), memory_scope::system);
  }
  wave.fence(memory_order::release, memory_scope::system);
  EXPECT_TRUE(memory == expected);
}

timing_config make_small_cache_timing() {
  timing_config timing = make_approximate_timing(isa::target::gfx900, 3);
  timing.l1_bytes = 1 << 10;
  timing.l2_bytes = 1 << 16;
  timing.l2_channels = 2;
  timing.l1_misses = 24;
  timing.l2_misses = 3;
  return timing;
}

TEST(ExternalPort, RandomTrafficMatchesPlainMemoryWhenTheTargetReorders) {
  external_memory_fixture fixture(make_small_cache_timing());
  fixture.memory.max_jitter_ns = 3000;
  simulate([&] { expect_random_traffic_to_match(fixture.initiators.first, fixture.memory.bytes, false); });
}

class Caches : public testing::Test {
protected:
  Caches() { initiators.core.port.memory.bind(memory.socket); }

  test_memory memory{"memory", initiator_fixture::memory_bytes};
  initiator_fixture initiators{"initiators", make_small_cache_timing()};
  hsail::initiator& wave = initiators.first;
};

TEST_F(Caches, RandomTrafficMatchesPlainMemory) {
  simulate([&] { expect_random_traffic_to_match(wave, memory.bytes, true); });
}

TEST_F(Caches, RandomTrafficMatchesALooselyTimedMemoryWithoutDmi) {
  memory.grants_dmi = false;
  simulate([&] { expect_random_traffic_to_match(wave, memory.bytes, true); });
}

TEST_F(Caches, OnlySystemScopeReachesTheHost) {
  simulate([&] {
    wave.load(make_dword_access(0));
    wave.store(make_dword_access(4), 5);
    memory.set<u32>(0, 7);
    wave.fence(memory_order::acquire_release, memory_scope::agent);
    EXPECT_EQ(wave.load(make_dword_access(0)).values[0], 0);
    EXPECT_EQ(memory.get<u32>(4), 0);
    wave.fence(memory_order::acquire, memory_scope::system);
    EXPECT_EQ(wave.load({.size = 8}).values[0], 0x500000007) << "an invalidation preserves dirty bytes";
    memory.set<u32>(0, 9);
    wave.fence(memory_order::release, memory_scope::system);
    EXPECT_EQ(memory.get<u64>(0), 0x500000009) << "a write-back writes only the dirty bytes of its line";
  });
}

}  // namespace
}  // namespace wave64::test
