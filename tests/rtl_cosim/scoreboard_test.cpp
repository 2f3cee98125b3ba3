#include <gmock/gmock.h>

#include <wave64/rtl_cosim/testbench/rtl_failure.h>
#include <wave64/rtl_cosim/testbench/scoreboard.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using testing::HasSubstr;

/// One lane on a single word. The values are small, so that results often repeat.
struct scripted_lane {
  unsigned strobe;
  bool is_swap;
  u32 data;
  bool is_merged;  ///< The unit leaves its write to a later lane
};

scripted_lane draw_lane() {
  return {1 + static_cast<unsigned>(draw_below(3)), draw_one_in(2), static_cast<u32>(draw_below(3)), draw_one_in(3)};
}
std::vector<scripted_lane> draw_lanes() { return draw_sequence(12, draw_lane); }

/// A unit that accepts all lanes first, and then executes them in order.
class scripted_unit {
public:
  explicit scripted_unit(const std::vector<scripted_lane>& lanes) : lanes_(lanes) {
    memory_.clear(1);
    memory_.add(0);
    checker_.clear(lanes.size());
    transactions_.reserve(lanes.size());
    for (const scripted_lane& lane : lanes) {
      const cosim::transaction& txn = transactions_.emplace_back(
          cosim::transaction{.op = lane.is_swap ? atomic_op::swap : atomic_op::add,
                             .size = static_cast<u8>(lane.strobe == 3 ? 8 : 4),
                             .lanes = {{.address = lane.strobe == 2 ? 4U : 0U, .data = lane.data}}});
      const u32 beat = checker_.add_beat(txn, static_cast<u8>(transactions_.size()));
      txn.size == 8 ? checker_.apply<u64>(txn, txn.lanes[0], beat) : checker_.apply<u32>(txn, txn.lanes[0], beat);
    }
  }

  /// The write of the lane with the tag `faulty_tag` has a value that no lane produces.
  void execute(u32 faulty_tag = 0) {
    std::array<u32, 2> dwords{};
    unsigned dirty_strobe = 0;
    u32 responded_count = 0;
    for (u32 tag = 1; tag <= lanes_.size(); ++tag) {
      const scripted_lane& lane = lanes_[tag - 1];
      if (lane.is_swap && lane.strobe == 3) dwords[1] = 0;
      u32& dword = dwords.at(lane.strobe == 2 ? 1 : 0);
      dword = lane.is_swap ? lane.data : dword + lane.data;
      dirty_strobe |= lane.strobe;
      if (lane.is_merged && tag != lanes_.size() && tag != faulty_tag) continue;
      if (tag == faulty_tag) dword = 1000;
      memory_[0].rtl = u64{dwords[1]} << 32 | dwords[0];
      checker_.check_write(memory_[0], std::exchange(dirty_strobe, 0));
      while (responded_count < tag) checker_.check_written(++responded_count);
    }
    checker_.check_memory();
  }

private:
  std::vector<scripted_lane> lanes_;
  std::vector<cosim::transaction> transactions_;
  cosim::working_memory memory_;
  cosim::scoreboard checker_{memory_};
};

TEST(Scoreboard, AcceptsAnyMergingOfWrites) {
  check_property(500, draw_lanes,
                 [](const std::vector<scripted_lane>& lanes) { EXPECT_NO_THROW(scripted_unit(lanes).execute()); });
}

TEST(Scoreboard, NamesTheLaneOfAWrongWrite) {
  check_property(100, draw_lanes, [](std::vector<scripted_lane> lanes) {
    for (scripted_lane& lane : lanes) lane.is_merged = false;
    for (u32 tag = 1; tag <= lanes.size(); ++tag) {
      const auto matches_report =
          testing::ContainsRegex(fmt::format("wrote a wrong value\n  for: [^\n]* tag {},", tag));
      EXPECT_THAT([&] { scripted_unit(lanes).execute(tag); },
                  testing::ThrowsMessage<cosim::rtl_failure>(matches_report));
    }
  });
}

TEST(Scoreboard, ListsTheOtherLanesOfTheWord) {
  const std::vector<scripted_lane> lanes(8, {1, false, 1, false});
  EXPECT_THAT([&] { scripted_unit(lanes).execute(5); },
              testing::ThrowsMessage<cosim::rtl_failure>(testing::AllOf(
                  HasSubstr("RTL:     0x000003e8\n  model:   0x00000005\n  earlier: 1 more on this word"),
                  HasSubstr("earlier: lane 0, add of 32 bits at 0x0, tag 4"),
                  HasSubstr("later:   lane 0, add of 32 bits at 0x0, tag 6"))));
}

}  // namespace
}  // namespace wave64::test
