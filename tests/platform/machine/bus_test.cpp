// The bus, the RAM and the range allocator.
#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/platform/bus.h>
#include <wave64/platform/bus_access.h>
#include <wave64/platform/protocol_checker.h>
#include <wave64/platform/ram.h>
#include <wave64/platform/range_allocator.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

constexpr u64 big_base = u64{1} << 40;

struct bus_fixture : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<bus_fixture> cpu{"cpu"};
  protocol_checker<> checker{"checker"};
  bus decoder{"bus"};
  ram small{"small", 4096}, oversized{"oversized", 4096}, big{"big", u64{64} << 30};
  ::tlm::tlm_generic_payload payload;
  std::vector<std::pair<u64, u64>> invalidated;

  explicit bus_fixture(const sc_core::sc_module_name& name) : sc_module(name) {
    cpu.register_invalidate_direct_mem_ptr(this, &bus_fixture::invalidate);
    cpu.bind(checker.from_initiator);
    checker.to_target.bind(decoder.initiators);
    decoder.map(0x1000, 4096, small.socket);
    decoder.map(0x4000, 16, oversized.socket);
    decoder.map(big_base, big.bytes().size(), big.socket);
  }
  void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) { invalidated.emplace_back(first, last); }

  ::tlm::tlm_response_status send(::tlm::tlm_command command, u64 address, std::string& data) {
    initialize_payload(payload, command, address, data.data(), static_cast<unsigned>(data.size()));
    sc_core::sc_time delay;
    cpu->b_transport(payload, delay);
    return payload.get_response_status();
  }
};

struct allocator_operation {
  u64 size = 0;  ///< 0 for a release
  u64 alignment = 1;
  u64 release_index = 0;  ///< Modulo the number of allocated ranges

  friend std::ostream& operator<<(std::ostream& out, const allocator_operation& operation) {
    if (operation.size == 0) return out << "release range " << operation.release_index;
    return out << "allocate(" << operation.size << ", " << operation.alignment << ")";
  }
};

/// Allocations outnumber releases, so that a long sequence exhausts the allocator.
allocator_operation draw_allocator_operation() {
  if (draw_one_in(3)) return {.release_index = draw_below(100)};
  return {1 + draw_below(50), u64{1} << draw_below(6)};
}

void check_allocator_operations(const std::vector<allocator_operation>& operations) {
  range_allocator allocator(100, 1000);
  std::array<bool, 1000> allocated{};
  std::vector<std::pair<u64, u64>> ranges;
  for (const auto& [size, alignment, release_index] : operations) {
    if (size == 0) {
      if (ranges.empty()) continue;
      std::swap(ranges[release_index % ranges.size()], ranges.back());
      allocator.release(ranges.back().first, ranges.back().second);
      std::fill_n(&allocated.at(ranges.back().first - 100), ranges.back().second, false);
      ranges.pop_back();
    } else if (const auto first = allocator.allocate(size, alignment)) {
      ASSERT_EQ(*first % alignment, 0);
      for (u64 n = 0; n < size; ++n) ASSERT_FALSE(std::exchange(allocated.at(*first - 100 + n), true));
      ranges.emplace_back(*first, size);
    }
  }
  for (const auto& [first, size] : ranges) allocator.release(first, size);
  EXPECT_EQ(allocator.allocate(1001, 1), std::nullopt);
  EXPECT_EQ(allocator.allocate(1000, 1), 100);
}

}  // namespace

TEST(Bus, DecodesAddressesAndRejectsAccessesOutsideEveryTarget) {
  bus_fixture top("top");
  EXPECT_THROW(top.decoder.map(0x1fff, 2, top.small.socket), std::invalid_argument);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  std::string data = "ab";
  EXPECT_EQ(top.send(::tlm::TLM_WRITE_COMMAND, big_base + (u64{63} << 30), data), ::tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(top.big.bytes()[(u64{63} << 30) + 1], std::byte{'b'});
  EXPECT_EQ(top.send(::tlm::TLM_WRITE_COMMAND, 0x1ffe, data), ::tlm::TLM_OK_RESPONSE);
  EXPECT_EQ(top.send(::tlm::TLM_READ_COMMAND, 0x1fff, data), ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  EXPECT_EQ(top.send(::tlm::TLM_READ_COMMAND, 0, data), ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, 0x1fff, data.data(), 2);
  EXPECT_EQ(top.cpu->transport_dbg(top.payload), 1);
  EXPECT_EQ(data, "bb");
}

TEST(Bus, LimitsDebugTransportAndDmiToTheRangeOfALargerTarget) {
  bus_fixture top("top");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  std::string data = "abcdefgh";
  initialize_payload(top.payload, ::tlm::TLM_WRITE_COMMAND, 0x400d, data.data(), 8);
  EXPECT_EQ(top.cpu->transport_dbg(top.payload), 3);
  EXPECT_EQ(top.payload.get_data_length(), 8);
  EXPECT_EQ(top.oversized.bytes()[16], std::byte{0});
  data = "........";
  initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, 0x400e, data.data(), 8);
  EXPECT_EQ(top.cpu->transport_dbg(top.payload), 2);
  EXPECT_EQ(data, "bc......");

  ::tlm::tlm_dmi dmi;
  top.payload.set_address(0x4000);
  ASSERT_TRUE(top.cpu->get_direct_mem_ptr(top.payload, dmi));
  EXPECT_EQ(dmi.get_end_address(), 0x400f);
  top.oversized.socket->invalidate_direct_mem_ptr(16, 100);
  top.oversized.socket->invalidate_direct_mem_ptr(8, 100);
  EXPECT_THAT(top.invalidated, testing::ElementsAre(testing::Pair(0x4008, 0x400f)));
}

TEST(Ram, RepeatsAShortPatternOfByteEnables) {
  bus_fixture top("top");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  std::array<u8, 9> enables{0xff, 0, 0, 0xff, 0xff, 0, 0, 0, 0xff};
  std::string dots(12, '.'), letters = "abcdefghijkl";
  top.send(::tlm::TLM_WRITE_COMMAND, 0x1000, letters);
  top.payload.set_byte_enable_ptr(enables.data());
  top.payload.set_byte_enable_length(9);
  top.send(::tlm::TLM_READ_COMMAND, 0x1000, dots);
  EXPECT_EQ(dots, "a..de...ij..");
}

TEST(Bus, TranslatesAddressesOfDmiGrantsAndInvalidations) {
  bus_fixture top("top");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  ::tlm::tlm_dmi dmi;
  initialize_payload(top.payload, ::tlm::TLM_READ_COMMAND, 0x1004, nullptr, 0);
  ASSERT_TRUE(top.cpu->get_direct_mem_ptr(top.payload, dmi));
  EXPECT_EQ(dmi.get_start_address(), 0x1000);
  EXPECT_EQ(dmi.get_end_address(), 0x1fff);
  EXPECT_EQ(static_cast<void*>(dmi.get_dmi_ptr()), top.small.bytes().data());
  top.small.allow_dmi(false);
  EXPECT_THAT(top.invalidated, testing::ElementsAre(testing::Pair(0x1000, 0x1fff)));
  dmi.init();
  top.payload.set_address(0x1004);
  EXPECT_FALSE(top.cpu->get_direct_mem_ptr(top.payload, dmi));
}

TEST(RangeAllocator, RangesAreAlignedAndDisjointAndCoalesceWhenReleased) {
  check_property(100, +[] { return draw_sequence(150, draw_allocator_operation); }, check_allocator_operations);
}

}  // namespace wave64::test
