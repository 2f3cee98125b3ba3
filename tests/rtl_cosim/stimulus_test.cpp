#include <set>

#include <wave64/rtl_cosim/stimulus/replay.h>
#include <wave64/rtl_cosim/stimulus/stimulus.h>
#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using Stimulus = job_fixture;

TEST_F(Stimulus, AnyEpisodeKeepsToItsConstraintsAndSurvivesAReplayFile) {
  check_property(40, draw_bits, [&](u64 seed) {
    cosim::random_generator random(seed);
    const cosim::traffic_constraints constraints{.operations = 1 + random.next_below(cosim::all_operations),
                                                 .address_bits = 12 + random.next_below(53)};
    const cosim::episode original = cosim::stimulus_generator(constraints, seed).generate_episode(5, true);
    write("r.json", cosim::serialize_replay({atomic_unit_kind::l2, {original}}));
    const cosim::episode loaded = cosim::read_replay(directory / "r.json").at(0).episodes.at(0);
    EXPECT_TRUE(loaded.timing == original.timing);
    ASSERT_EQ(loaded.transactions.size(), original.transactions.size());
    for (std::size_t index = 0; index < loaded.transactions.size(); ++index) {
      const cosim::transaction& txn = loaded.transactions[index];
      EXPECT_TRUE(cosim::has_operation(constraints.operations, txn.op));
      EXPECT_EQ(txn.idle_cycles, original.transactions[index].idle_cycles);
      for (const cosim::lane_op& lane : txn.lanes) EXPECT_LE(std::bit_width(lane.address), constraints.address_bits);
    }
  });
}

TEST_F(Stimulus, ALogUniformNumberCoversItsRangeExactly) {
  cosim::random_generator random(1);
  for (const unsigned max : {1U, 2U, 3U, 8U, 9U, 20U}) {
    std::set<unsigned> values;
    for (unsigned draw = 0; draw < 1000; ++draw) values.insert(random.next_log_uniform(max));
    EXPECT_EQ(values.size(), max);
    EXPECT_EQ(*values.rbegin(), max);
  }
}

TEST_F(RtlFixture, EachLimitOfTheTrafficHidesTheBugThatLiesBeyondIt) {
  for (const auto& [bug, option, value] :
       std::initializer_list<std::array<std::string, 3>>{{"response_timeout", "--max-stall", "256"},
                                                         {"read_timeout", "--max-latency", "200"},
                                                         {"wakeup_loses_operand", "--max-gap", "120"},
                                                         {"response_waits_for_ready", "--ready-waits-percent", "0"},
                                                         {"response_survives_reset", "--reset-percent", "0"},
                                                         {"response_survives_reset", "--long-run", "8000"},
                                                         {"tag_compare_lacks_bit", "--tags", "sequential"}}) {
    SCOPED_TRACE(option);
    const std::vector<std::string> arguments{"cosim",      "--transactions", "8000",   "--plusarg",
                                             "bug=" + bug, "--rtl",          queued_l2};
    std::vector<std::string> limited_arguments = arguments;
    limited_arguments.insert(limited_arguments.end(), {option, value});
    EXPECT_STATUS(run_cli(arguments), 1);
    EXPECT_STATUS(run_cli(limited_arguments), 0);
  }
}

TEST_F(RtlFixture, AFailedReplayCountsTheTransactionsThatCompleted) {
  cosim::episode traffic{.timing = {}, .memory = {{0, 0}, {8, 0}}, .transactions = {}};
  traffic.transactions.assign(5, {.op = atomic_op::add, .size = 8, .lanes = {{.data = 1}}});
  traffic.transactions[3] = {.op = atomic_op::compare_swap, .size = 8, .lanes = {{8, 5, 1, 1}}};
  write("r.json", cosim::serialize_replay({atomic_unit_kind::l2, {traffic}}));
  EXPECT_EQ(run_cli({"cosim", "--replay", "r.json", "--plusarg", "bug=speculative_write", "--rtl", queued_l2}).output,
            "l2: FAILED after 3 of 5 transactions replayed\n");
}

}  // namespace
}  // namespace wave64::test
