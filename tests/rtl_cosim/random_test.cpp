#include <csignal>
#include <set>
#include <sys/stat.h>

#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/support/interrupt.h>

namespace wave64::test {
namespace {

using testing::ContainsRegex;
using testing::Not;

TEST_F(RtlFixture, OurUnitsAgreeWithTheModelAndReachFullFunctionalCoverage) {
  const process_result run = run_cli({"cosim"});
  EXPECT_STATUS(run, 0);
  EXPECT_THAT(run.output, AllOf(HasSubstr("lds: ok, RTL and model agree on 100000 transactions"),
                                HasSubstr("l2: ok, RTL and model agree on 100000 transactions"),
                                HasSubstr("654 of 654"), HasSubstr("675 of 675"), Not(HasSubstr("missed"))));
}

TEST_F(RtlFixture, AShortRunNamesItsCoverageHolesAndRepeatsWithItsSeed) {
  const auto run_with_seed = [&](const char* seed) {
    return run_cli({"cosim", "--transactions", "50", "--seed", seed});
  };
  const std::string first = run_with_seed("7").output;
  EXPECT_THAT(first, AllOf(HasSubstr("missed: swap"), HasSubstr("missed: 65536 or more")));
  EXPECT_EQ(run_with_seed("7").output, first);
  EXPECT_NE(replace_first(replace_first(run_with_seed("8").output, "seed 8", "seed 7"), "seed 8", "seed 7"), first);
}

TEST_F(RtlFixture, AnInjectedBugIsShrunkReplayedAndWrittenAsAWaveform) {
  write("my alu.sv", replace_first(read_file(builtin_rtl_directory / "wave64_integer_alu.sv"),
                                   "result = below ? sum : 64'd0", "result = below || a == b ? sum : 64'd0"));
  const std::vector<std::string> common_arguments{"cosim", "--unit", "l2", "--waves", "bug.fst", "--rtl", "my alu.sv"};
  const process_result first_run = run_cli(common_arguments);
  EXPECT_STATUS(first_run, 1);
  EXPECT_THAT(first_run.output, HasSubstr("shrunk to 1 transaction in l2-seed-1.replay.json"));
  EXPECT_THAT(first_run.errors, AllOf(HasSubstr("building the RTL"), ContainsRegex("failed in cycle [0-9] "),
                                      ContainsRegex("lane [0-9]+, inc of"), ContainsRegex("model: +0x0+\n")));
  const std::string waves = read("bug.fst");
  // An FST file starts with a block of type 0, whose length is 329.
  EXPECT_THAT(waves, testing::StartsWith(std::string("\0\0\0\0\0\0\0\x01\x49", 9)));

  std::vector<std::string> replay_arguments = common_arguments;
  replay_arguments.insert(replay_arguments.end(), {"--replay", "l2-seed-1.replay.json"});
  const process_result replayed = run_cli(replay_arguments);
  EXPECT_STATUS(replayed, 1);
  EXPECT_THAT(replayed.errors, Not(HasSubstr("building the RTL")));
  EXPECT_THAT(first_run.errors, testing::EndsWith(replayed.errors));
  EXPECT_STATUS(run_cli({"cosim", "--replay", "l2-seed-1.replay.json"}), 0);
}

TEST_F(RtlFixture, AUnitWithACommitPortMayReorderLanes) {
  for (const std::string style : {"plain", "late_commit", "no_redundant_writes"}) {
    const process_result run =
        run_cli({"cosim", "--transactions", "3000", "--plusarg", "style=" + style, "--rtl", descending_l2});
    EXPECT_STATUS(run, 0);
    EXPECT_THAT(run.output, AllOf(HasSubstr("l2: ok"), Not(HasSubstr("lds"))));
  }
}

TEST_F(RtlFixture, EachProtocolViolationIsReportedAndItsReplayFails) {
  for (const auto& [fault, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"hang", "it hangs: for 20000 cycles it has not responded to"},
           {"unstable_read", "changed mem_rd_*"},
           {"unstable_response", "changed rsp_*"},
           {"stray_read", "which no lane addresses"},
           {"whole_word", "wrote bytes that no lane addresses"},
           {"wrong_memory", "wrong value"},
           {"late_corruption", "wrong value"},
           {"wrong_tag", "no beat with that tag is in flight"},
           {"wrong_mask", "rsp_mask is"},
           {"no_commit", "responded before it committed"},
           {"commit_twice", "expected a subset of the uncommitted lanes"},
           {"false_order", "wrong value"},
           {"ignores_reset", "failed in cycle"},
           {"final", "failed in a final block"},
           {"final_after_traffic", "failed in a final block"},
           {"assertion", "descending_l2.sv:"}}) {
    SCOPED_TRACE(fault);
    for (const char* replay : {"--save-replay", "--replay"}) {
      const process_result run =
          run_cli({"cosim", replay, "r.json", "--plusarg", "fault=" + fault, "--rtl", descending_l2});
      EXPECT_STATUS(run, 1);
      EXPECT_THAT(run.errors, HasSubstr(message));
    }
  }
}

TEST_F(RtlFixture, AFailureInOneUnitDoesNotSkipTheOther) {
  write("alu.sv", replace_first(read_file(builtin_rtl_directory / "wave64_integer_alu.sv"),
                                "result = below ? sum : 64'd0", "result = below || a == b ? sum : 64'd0"));
  const process_result run = run_cli({"cosim", "--save-replay", "r.json", "--rtl", "alu.sv"});
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.output, ContainsRegex("lds: FAILED.* in r.json\nl2: FAILED.* in r.l2.json\n"));
  EXPECT_THAT(list_files(), testing::UnorderedElementsAre("alu.sv", "r.json", "r.l2.json"));
}

TEST_F(RtlFixture, ShrinkingRepeatsNeitherTheFailureNorTheOutputOfTheRtl) {
  const std::string errors = run_cli({"cosim", "--plusarg", "fault=wrong_tag", "--rtl", descending_l2}).errors;
  for (const char* text : {"the unit's own output", "failed in cycle"}) {
    ASSERT_THAT(errors, HasSubstr(text));
    EXPECT_EQ(errors.find(text), errors.rfind(text));
  }
}

TEST_F(RtlFixture, TrafficAndCoverageKeepToASubsetOfTheOperations) {
  const auto run_subset = [&](const char* operations) {
    return run_cli({"cosim", "--transactions", "2000", "--operations", operations, "--plusarg", "fault=subset", "--rtl",
                    descending_l2});
  };
  const process_result run = run_subset("Swap, add");
  EXPECT_STATUS(run, 0);
  // Two operations, in two widths, with 12 bins each.
  EXPECT_THAT(run.output, AllOf(ContainsRegex("stall +[0-9]+ of 48 "), Not(HasSubstr("denormal"))));
  EXPECT_STATUS(run_subset("integer"), 1);
  EXPECT_THAT(run_subset("add,mul").errors, HasSubstr("--operations: there is no operation \"mul\""));
  EXPECT_THAT(run_subset(",").errors, HasSubstr("--operations: the list is empty"));

  ASSERT_EQ(run_cli({"verilate", descending_l2, "--operations", "add", "-o", "add.so"}).status, 0);
  EXPECT_STATUS(run_cli({"cosim", "--transactions", "500", "--plusarg", "fault=subset", "--rtl", "add.so"}), 0);
}

TEST_F(RtlFixture, PowerUpValuesFollowTheSeedAndAReplayReproducesThem) {
  const auto get_power_up_value = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "cosim");
    arguments.insert(arguments.end(), {"--plusarg", "fault=power_up", "--rtl", descending_l2});
    const std::string errors = run_cli(arguments).errors;
    return errors.substr(errors.rfind("power-up value"), 23);
  };
  std::set<std::string> values;
  for (const char* seed : {"0", "2", "4294967297", "1"}) {
    const std::string value = get_power_up_value({"--seed", seed, "--save-replay", "r.json"});
    EXPECT_EQ(get_power_up_value({"--replay", "r.json"}), value);
    EXPECT_TRUE(values.insert(value).second) << "seed " << seed << " repeats " << value;
  }
  EXPECT_EQ(get_power_up_value({"--replay", rtl_test_directory / "version_1.replay.json"}),
            get_power_up_value({"--replay", "r.json"}));
}

TEST_F(RtlFixture, AnAsynchronousResetWorksBehindAClosedClockGate) {
  std::string rtl = read_file(descending_l2);
  rtl = replace_first(rtl, "  int beats = 0;", R"(int beats = 0;
    logic enable;
    logic [31:0] guard;
    always_latch if (!clk) enable = rst_n;
    wire gated = clk && enable;
    always_ff @(posedge gated or negedge rst_n) guard <= !rst_n ? 0 : guard;
    always_comb if (rst_n && guard != 0) $fatal(1, "guard was not reset");)");
  write("gated.sv", rtl);
  const process_result run = run_cli({"cosim", "--transactions", "500", "--rtl", "gated.sv"});
  EXPECT_STATUS(run, 0);
  EXPECT_THAT(run.errors, Not(HasSubstr("guard")));
}

TEST_F(RtlFixture, InvalidRtlIsRejectedAndNoOutputIsModified) {
  const std::string valid_text = read_file(descending_l2);
  for (const auto& [rtl, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {replace_first(valid_text, "output logic req_ready,", ""), "the port req_ready is missing"},
           {replace_first(valid_text, "[4:0] req_op", "[3:0] req_op"),
            "req_op is an input of 4 bits; expected an input of 5"},
           {replace_first(valid_text, "clk, rst_n,", "clk, rst_n, scan,"), "nothing drives the input scan"},
           {replace_first(valid_text, "endcase", "endcas"), "unit.sv:"},
           {"`include \"absent.svh\"\n", "absent.svh"},
           {replace_first(valid_text, "wave64_l2_atomic_unit", "my_unit"), "it defines: my_unit"}}) {
    write("unit.sv", rtl);
    write("old.fst", "old");
    const process_result run = run_cli({"cosim", "--waves", "old.fst", "--rtl", "unit.sv"});
    EXPECT_STATUS(run, 2);
    EXPECT_THAT(run.errors, HasSubstr(message));
    EXPECT_EQ(read("old.fst"), "old");
  }
  EXPECT_THAT(run_cli({"cosim", "--rtl", "absent.sv"}).errors, HasSubstr("absent.sv"));
  EXPECT_THAT(run_cli({"cosim", "--unit", "lds", "--rtl", descending_l2}).errors, HasSubstr("wave64_lds_atomic_unit"));
  EXPECT_STATUS(run_cli({"cosim", "--transactions", "-1"}), 2);
}

TEST_F(RtlFixture, WavesAndReplaysKeepTheOldFileWhenTheDiskIsFull) {
  // Verilator could not even read a source file under this file size limit.
  ASSERT_EQ(run_cli({"verilate", descending_l2, "-o", "unit.so"}).status, 0);
  for (std::vector<std::string> arguments : std::initializer_list<std::vector<std::string>>{
           {"--waves", "old"},
           {"--line-coverage", "old"},
           {"--save-replay", "old", "--plusarg", "fault=wrong_tag", "--rtl", "unit.so"}}) {
    SCOPED_TRACE(arguments[0]);
    arguments.insert(arguments.begin(), {"cosim", "--unit", "l2", "--transactions", "100"});
    ASSERT_LE(run_cli(arguments).status, 1);
    const u64 size = read("old").size();
    write("old", "original");
    const process_result run = run_cli_with_file_size_limit(size * 9 / 10, arguments);
    EXPECT_STATUS(run, 2);
    EXPECT_THAT(run.errors, HasSubstr("cannot write old: File too large"));
    EXPECT_EQ(read("old"), "original");
    EXPECT_THAT(list_files(), testing::UnorderedElementsAre("old", "unit.so"));
  }
}

TEST_F(RtlFixture, WavesDoNotReplaceAPipe) {
  ASSERT_EQ(mkfifo((directory / "pipe").c_str(), 0600), 0);
  const process_result run = run_cli({"cosim", "--waves", "pipe", "--rtl", descending_l2});
  EXPECT_STATUS(run, 2);
  EXPECT_THAT(run.errors, HasSubstr("cannot write waves to pipe: FST needs a regular file"));
  EXPECT_TRUE(std::filesystem::is_fifo(directory / "pipe"));
}

TEST_F(RtlFixture, SigintWritesOnlyThePartialWaveform) {
  const process_result run = interrupt_when_logged(
      {WAVE64_PROGRAM, "cosim", "--transactions", "1000000000", "--waves", "w.fst", "--rtl", descending_l2},
      directory.path());
  EXPECT_STATUS(run, 128 + SIGINT);
  EXPECT_THAT(run.errors, HasSubstr("l2: interrupted after"));
  EXPECT_THAT(list_files(), testing::ElementsAre("w.fst"));
}

TEST_F(RtlFixture, AMissingVerilatorIsReported) {
  const process_result run =
      run_wave64({"cosim"}, {.environment = {"PATH=/absent", "WAVE64_CACHE_DIR=" + directory.path().string()}});
  EXPECT_STATUS(run, 2);
  EXPECT_THAT(run.errors, HasSubstr("needs Verilator"));
}

TEST_F(RtlFixture, AReplayFileOfVersion1LoadsAndACorruptOneIsRejected) {
  const std::string valid_text = read_file(rtl_test_directory / "version_1.replay.json");
  write("r.json", "\xef\xbb\xbf" + replace_first(valid_text, "\n", "\r\n"));
  EXPECT_EQ(run_cli({"cosim", "--replay", "r.json"}).output, "l2: ok, 2 transactions replayed\n");
  for (const auto& [from, to, message] :
       std::initializer_list<std::array<std::string, 3>>{{"\"version\": 1", "\"version\": 3", "newer"},
                                                         {"\"inc\"", "\"incr\"", "transactions[0].op"},
                                                         {"\"lane\": 9", "\"lane\": 0", "ascending"},
                                                         {"0x1004", "0x1002", "multiple of 4"},
                                                         {"0x1004", "0x2004", "lacks the word at 0x2000"},
                                                         {"\"0x5\"", "\"5\"", "hexadecimal"},
                                                         {"\"fadd\"", "\"pk_add_f16\"", "bits"}}) {
    write("r.json", replace_first(valid_text, from, to));
    const process_result run = run_cli({"cosim", "--replay", "r.json"});
    EXPECT_STATUS(run, 2);
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace wave64::test
