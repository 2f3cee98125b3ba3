#include <wave64/platform/qemu/transport/guest_memory_map.h>
#include <wave64/tests/platform/transport/mock_function.h>
#include <wave64/tests/platform/transport/transport_checks.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

struct GuestMemoryMap : testing::Test {
  static constexpr u64 file_bytes = 0x4000;

  mock_function function;
  qemu::guest_memory_map memory{function};
  file_descriptor file = create_memory_file(file_bytes);
};

TEST_F(GuestMemoryMap, MapsFromAnUnalignedFileOffset) {
  file_mapping(file.fd(), file_bytes).get_bytes()[0x1003] = std::byte{42};
  memory.map_region({{0x8000, 0x2ffd, 0x1003}, file.fd()});
  EXPECT_EQ(function.mappings.at(0x8000).bytes.size(), 0x2ffdU);
  EXPECT_EQ(function.mappings.at(0x8000).bytes[0], std::byte{42});
}

TEST_F(GuestMemoryMap, RejectsARangeOutsideTheFileOrTheAddressSpace) {
  EXPECT_INPUT_ERROR(memory.map_region({{0, file_bytes + 1, 0}, file.fd()}), "exceeds the file size 0x4000");
  EXPECT_INPUT_ERROR(memory.map_region({{0, file_bytes, 1}, file.fd()}), "exceeds the file size");
  EXPECT_INPUT_ERROR(memory.map_region({{0, 0x2000, ~u64{0xfff}}, file.fd()}), "exceeds the file size");
  EXPECT_INPUT_ERROR(memory.map_region({{~u64{0xfff}, 0x2000, 0}, file.fd()}), "wraps around");
  EXPECT_INPUT_ERROR(memory.map_region({{0, 0, 0}, file.fd()}), "is empty");
  EXPECT_EQ(function.map_count, 0U);
}

TEST_F(GuestMemoryMap, PreventsTheFileFromShrinking) {
  memory.map_region({{0, file_bytes, 0}, file.fd()});
  EXPECT_NE(::ftruncate(file.fd(), 0), 0);
  const file_descriptor unsealable = create_memory_file(file_bytes, 0);
  EXPECT_INPUT_ERROR(memory.map_region({{file_bytes, file_bytes, 0}, unsealable.fd()}), "memory-backend-memfd");
}

TEST_F(GuestMemoryMap, MapsAWriteProtectedFileOnlyForReading) {
  ASSERT_EQ(::fcntl(file.fd(), F_ADD_SEALS, F_SEAL_FUTURE_WRITE), 0);
  EXPECT_INPUT_ERROR(memory.map_region({{0, file_bytes, 0, true}, file.fd()}), "cannot map the memory file");
  memory.map_region({{0, file_bytes, 0, false}, file.fd()});
  EXPECT_FALSE(function.mappings.at(0).is_writable);
}

TEST_F(GuestMemoryMap, LimitsTheMappingCount) {
  for (u64 address = 0; address < 1024; ++address) memory.map_region({{address, 1, 0}, file.fd()});
  EXPECT_INPUT_ERROR(memory.map_region({{1024, 1, 0}, file.fd()}), "the limit is 1024 mappings");
}

TEST_F(GuestMemoryMap, LimitsTheTotalSize) {
  constexpr u64 limit = u64{4096} << 30;
  const file_descriptor large_file = create_memory_file(limit);
  memory.map_region({{0, 1, 0}, file.fd()});
  EXPECT_INPUT_ERROR(memory.map_region({{limit, limit, 0}, large_file.fd()}), "4096 GiB in total");
}

TEST_F(GuestMemoryMap, IgnoresTheFunctionsOwnBar) {
  memory.map_region({{u64{1} << 33, function.vram_bytes, 0}, function.vram.fd()});
  EXPECT_EQ(function.map_count, 0U);
}

TEST_F(GuestMemoryMap, ReplacesAMappingWhoseFileHasChanged) {
  const file_descriptor other_file = create_memory_file(file_bytes);
  file_mapping(other_file.fd(), 1).get_bytes()[0] = std::byte{42};
  for (const int fd : {file.fd(), other_file.fd()})
    memory.replace_regions(std::array{qemu::guest_memory_region{{0, file_bytes, 0}, fd}});
  EXPECT_EQ(function.mappings.at(0).bytes[0], std::byte{42});
}

TEST_F(GuestMemoryMap, AgreesWithABitmapModel) {
  using operation = std::tuple<bool, u64, u64>;
  const auto draw_operations = [] {
    return draw_sequence<operation>(30, [] { return operation{draw_one_in(3), draw_below(48), draw_below(12)}; });
  };
  check_property(200, +draw_operations, [&](const std::vector<operation>& operations) {
    memory.unmap_all();
    // Each element has one bit for each byte of a mapping.
    std::vector<u64> expected;
    for (const auto& [is_unmap, address, size] : operations) {
      const u64 bits = ((u64{1} << size) - 1) << address;
      const auto is_overlapping = [&](u64 other_bits) { return (other_bits & bits) != 0; };
      const bool has_overlap = std::ranges::any_of(expected, is_overlapping);
      EXPECT_EQ(memory.has_overlap(address, size), has_overlap);
      const qemu::guest_memory_region region{{address, size, 0}, file.fd()};
      if (is_unmap) {
        memory.unmap_range(address, size);
        std::erase_if(expected, is_overlapping);
      } else if (has_overlap || size == 0) {
        EXPECT_THROW(memory.map_region(region), input_error);
      } else {
        memory.map_region(region);
        expected.push_back(bits);
      }
    }
    std::vector<u64> actual;
    actual.reserve(function.mappings.size());
    for (const auto& [address, mapping] : function.mappings)
      actual.push_back(((u64{1} << mapping.bytes.size()) - 1) << address);
    std::ranges::sort(expected);
    EXPECT_EQ(actual, expected);
  });
}

}  // namespace
}  // namespace wave64::test
