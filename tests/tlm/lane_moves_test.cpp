#include <algorithm>
#include <memory>
#include <random>
#include <sys/mman.h>
#include <unistd.h>

#include <gtest/gtest.h>

#include <wave64/tests/support/lane_generators.h>
#include <wave64/tlm/host_simd/lane_moves.h>

namespace wave64::test {
namespace {

lane_mask find_lanes_inside(const lane_request& request, const dmi_region& region) {
  lane_mask inside = 0;
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    if (region.contains(request.addresses[lane], request.size)) inside |= lane_bit(lane);
  }
  return inside;
}

TEST(LaneMoves, AccessNothingOutsideTheDmiRegion) {
  // An access to the guard page on either side of the region raises SIGSEGV.
  const auto page_bytes = static_cast<u64>(getpagesize());
  auto* const pages =
      static_cast<std::byte*>(mmap(nullptr, 3 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages + page_bytes, page_bytes, PROT_READ | PROT_WRITE), 0);
  const dmi_region region{0x10000, page_bytes, pages + page_bytes};
  const auto request = std::make_unique<lane_request>();

  for (const vector_path path : get_host_vector_paths()) {
    for (const u8 size : std::array<u8, 6>{1, 2, 4, 8, 12, 16}) {
      for (const u64 stride : {u64{0}, u64{size}, u64{size} + 40}) {
        for (u64 first = region.first - 64 * stride; first < region.first + region.size;
             first += std::min<u8>(size, 4)) {
          request->size = size;
          request->space = first / 4 % 2 == 0 ? segment::global : segment::group;
          request->addresses.set_strided(first, static_cast<u32>(stride));
          const lane_mask inside = find_lanes_inside(*request, region);
          // With a wider mask, `load` and `store` must exclude the lanes outside the region.
          for (const lane_mask lanes : {inside, inside | inside << 1, inside | inside >> 1, all_lanes}) {
            if (inside == 0) continue;
            request->mask = lanes;
            ASSERT_EQ(lane_moves::get_for_path(path).load(*request, lanes, region), inside);
            ASSERT_EQ(lane_moves::get_for_path(path).store(*request, request->write_data, lanes, region), inside);
          }
        }
      }
    }
  }
  munmap(pages, 3 * page_bytes);
}

/// Groups of lanes with consecutive elements or one common element, or scattered lanes. One lane may be an outlier.
lane_case draw_access_in_page() {
  lane_case access = draw_lane_case(lane_command::store);
  access.element_stride = access.elements == 2 && draw_one_in(2) ? access.size : 256;
  access.is_private = draw_one_in(2);
  access.addresses.low = draw_grouped_offsets(2048, draw_one_in(3) ? 0 : access.size);
  if (draw_one_in(3)) access.addresses.low[draw_below(wave_size)] += 4;
  return access;
}

TEST(LaneMoves, LoadsAndStoresMatchALoopOverLanesInEveryLayout) {
  std::vector<std::byte> memory(4096);
  std::ranges::generate(memory, [engine = std::mt19937(7)]() mutable { return static_cast<std::byte>(engine()); });
  const dmi_region region{0, memory.size(), memory.data()};
  const auto request = std::make_unique<lane_request>();
  check_property(3000, draw_access_in_page, [&](const lane_case& access) {
    for (const vector_path path : get_host_vector_paths()) {
      access.apply_to(*request);
      request->read_data = request->write_data;
      ASSERT_EQ(lane_moves::get_for_path(path).load(*request, request->mask, region), request->mask);
      lane_data expected_data = request->read_data;
      std::vector<std::byte> expected_memory = memory;
      for (unsigned index = 0; index < request->elements; ++index) {
        for (const unsigned lane : lanes_of(request->mask)) {
          lane_element element(*request, lane, index);
          std::copy_n(&memory.at(element.get_address()), request->size, element.get_bytes().begin());
          element.copy_to(expected_data);
          element.copy_from(request->write_data);
          std::ranges::copy(element.get_bytes(), &expected_memory.at(element.get_address()));
        }
      }
      ASSERT_TRUE(request->read_data == expected_data) << to_string(path);
      ASSERT_EQ(lane_moves::get_for_path(path).store(*request, request->write_data, request->mask, region),
                request->mask);
      ASSERT_TRUE(memory == expected_memory) << to_string(path);
    }
  });
}

TEST(LaneMoves, NeverRewriteTheGlobalMemoryOfAnInactiveLane) {
  // Another thread may be writing that memory. Here it is read-only, so a write raises SIGSEGV.
  const auto page_bytes = static_cast<u64>(getpagesize());
  auto* const pages =
      static_cast<std::byte*>(mmap(nullptr, 2 * page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages, page_bytes, PROT_READ | PROT_WRITE), 0);
  const auto request = std::make_unique<lane_request>();
  for (const vector_path path : get_host_vector_paths()) {
    for (unsigned count = 1; count < wave_size; ++count) {
      request->mask = lowest_lanes(count);
      request->addresses.set_strided(page_bytes - 4 * u64{count}, 4);
      request->write_data[0].fill(count);
      lane_moves::get_for_path(path).store(*request, request->write_data, request->mask, {0, 2 * page_bytes, pages});
      EXPECT_EQ(pages[page_bytes - 4], static_cast<std::byte>(count));
    }
  }
  munmap(pages, 2 * page_bytes);
}

}  // namespace
}  // namespace wave64::test
