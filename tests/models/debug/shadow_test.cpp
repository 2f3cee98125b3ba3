// Compares the LDS shadow memory with a reference model that records the accesses to each byte.
#include <random>
#include <set>

#include <gtest/gtest.h>

#include <wave64/models/debug/buffer_bounds.h>
#include <wave64/models/debug/sanitizer/lds_shadow.h>

namespace wave64::test {
namespace {

constexpr u32 shadowed_bytes = 1000;
constexpr std::array lds_kinds{finding_kind::out_of_bounds, finding_kind::lds_race, finding_kind::uninitialised_read};

struct byte_history {
  bool written = false;
  std::set<std::pair<unsigned, lane_command>> accesses;

  bool has_race(unsigned wave, lane_command command) const {
    return std::ranges::any_of(accesses, [&](const auto& entry) {
      return entry.first != wave && (entry.second != command || command == lane_command::store);
    });
  }
};

/// Returns the lowest offending lane for each kind of finding.
std::map<finding_kind, unsigned> compute_expected_findings(std::vector<byte_history>& lds, const lane_request& request,
                                                           unsigned wave) {
  const std::vector<byte_history> before = lds;
  std::map<finding_kind, unsigned> expected;
  for (const unsigned lane : lanes_of(request.mask)) {
    for (unsigned element = 0; element < request.elements; ++element) {
      const u32 first = request.addresses.low[lane] + element * static_cast<u32>(request.element_stride);
      const bool inside = first + request.size <= shadowed_bytes;
      bool any_written = false;
      for (u32 byte_address = first; byte_address < first + request.size; ++byte_address) {
        any_written |= before[byte_address].written;
        if (inside && before[byte_address].has_race(wave, request.command))
          expected.emplace(finding_kind::lds_race, lane);
        lds[byte_address].accesses.emplace(wave, request.command);
        lds[byte_address].written |= request.command != lane_command::load;
      }
      if (!inside) expected.emplace(finding_kind::out_of_bounds, lane);
      if (inside && !any_written && request.command != lane_command::store)
        expected.emplace(finding_kind::uninitialised_read, lane);
    }
  }
  return expected;
}

TEST(LdsShadow, MatchesAPerByteReferenceModel) {
  std::mt19937_64 random(1);
  lds_shadow shadow;
  lds_footprint_cache footprints;
  lane_request request;
  request.atomic = atomic_op::add;
  std::map<finding_kind, int> finding_counts;
  std::vector<byte_history> lds;
  for (int iteration = 0; iteration < 1500; ++iteration) {
    if (iteration % 30 == 0) {
      shadow.reset(shadowed_bytes, 3);
      lds.assign(shadowed_bytes + 100, {});
    } else if (random() % 4 == 0) {
      shadow.synchronise();
      for (byte_history& byte : lds) byte.accesses.clear();
    }
    // Half of the accesses reuse the previous access's addresses, with at most one lane changed.
    if (iteration == 0 || random() % 2 == 0) {
      request.mask = 0;
      for (int lanes = 0; lanes < 8; ++lanes) request.mask |= lane_bit(random() % wave_size);
      request.size = static_cast<u8>(1U << random() % 5);
      request.elements = request.size == 4 ? 2 : 1;
      request.element_stride = static_cast<i32>(random() % 40);
      for (u32& address : request.addresses.low) address = static_cast<u32>(random() % (shadowed_bytes + 10));
    }
    request.addresses.low[random() % wave_size] = static_cast<u32>(random() % shadowed_bytes);
    request.command = static_cast<lane_command>(random() % 3);
    const auto wave = static_cast<unsigned>(random() % 3);

    const unsigned finding_mask = shadow.record_access(request, footprints.get_footprint(request, request.mask), wave);
    std::map<finding_kind, unsigned> actual;
    for (const finding_kind kind : lds_kinds) {
      if (!has_lane(finding_mask, static_cast<unsigned>(kind))) continue;
      if (const auto entry = shadow.find_violation(kind, request, request.mask, wave)) actual[kind] = entry->lane;
    }
    ASSERT_EQ(actual, compute_expected_findings(lds, request, wave)) << "iteration " << iteration;
    for (const auto& [kind, lane] : actual) ++finding_counts[kind];
  }
  for (const finding_kind kind : lds_kinds) EXPECT_GT(finding_counts[kind], 50);
}

TEST(BufferBounds, ApplyToBothFormsOfASignExtendedAddress) {
  constexpr u64 address = 0xffff'8000'0000'0000;
  buffer_bounds bounds;
  bounds.add(address, 16, 4096, "x");
  for (const u64 first : {address, u64{0x8000'0000'0000}}) {
    EXPECT_FALSE(bounds.check_scalars(first + 12, 4, access_kind::write));
    EXPECT_TRUE(bounds.check_scalars(first + 16, 4, access_kind::write));
  }
  bounds.remove(address);
  EXPECT_FALSE(bounds.check_scalars(0x8000'0000'0010, 4, access_kind::write));
}

}  // namespace
}  // namespace wave64::test
