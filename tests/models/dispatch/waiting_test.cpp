// Loosely timed waves that spin on memory, sleep, or wait for a clock.
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <wave64/tests/support/shader_fixture.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

/// A cycle lasts 1 ns. One lane of each wave runs, with 0 in v1 and 1 in v2.
class Waiting : public testing::TestWithParam<unsigned> {
protected:
  /// Returns the counts of a dispatch, which must end within `max_instructions`.
  execution_counts run_kernel(u32 workgroup_count, u32 wave_count, const std::string& assembly, u64 max_instructions) {
    fixture.launch.workgroup[0] = wave_count * wave_size;
    fixture.launch.grid[0] = workgroup_count * fixture.launch.workgroup[0];
    fixture.launch.group_segment_size = 512;
    std::fill_n(&fixture.memory.bytes.at(shader_fixture::data_address), 4096, 0);
    fixture.start("s_mov_b64 exec, 1\n v_mov_b32 v1, 0\n v_mov_b32 v2, 1\n" + assembly + "\n s_endpgm");
    // Host threads start only if the limit allows each a full time slice, and may then poll for part of one.
    EXPECT_EQ(fixture.run(max_instructions + (GetParam() > 1 ? 20'000'000 : 0)), dispatch_state::done) << assembly;
    return fixture.active_dispatch->get_counts();
  }

  shader_fixture fixture{"fixture", {.host_threads = GetParam()}, 16};
};

INSTANTIATE_TEST_SUITE_P(Threads, Waiting, testing::Values(1U, 2U));

std::string repeat_body(unsigned count, const std::string& body) {
  return fmt::format("s_mov_b32 s3, {}\n again:\n {}\n s_sub_u32 s3, s3, 1\n s_cmp_eq_u32 s3, 0\n s_cbranch_scc0 again",
                     count, body);
}

TEST_P(Waiting, TicketLocksCostAFewPollsForEachHandoff) {
  simulate([&] {
    for (const char* poll :
         {"global_atomic_add v4, v1, v1, s[0:1] offset:4 glc", "global_load_dword v4, v1, s[0:1] offset:4 glc",
          "s_add_u32 s4, s4, 1\n global_load_dword v4, v1, s[0:1] offset:4 glc",
          "global_load_dword v5, v1, s[0:1] offset:8 glc\n global_load_dword v4, v1, s[0:1] offset:4 glc",
          "s_sleep 1\n global_load_dword v4, v1, s[0:1] offset:4 glc"}) {
      run_kernel(8, 1,
                 repeat_body(8000, fmt::format(R"(
          global_atomic_add v3, v1, v2, s[0:1] glc
        spin:
          {}
          v_cmp_ne_u32 vcc, v3, v4
          s_cbranch_vccnz spin
          global_atomic_add v1, v2, s[0:1] offset:4)",
                                               poll)),
                 8 * 8000 * 50);
      EXPECT_EQ(fixture.read_result(1), 8U * 8000);
    }
  });
}

TEST_P(Waiting, WavesOfOneWorkGroupShareALockInTheLds) {
  simulate([&] {
    run_kernel(1, 4, "ds_write_b64 v1, v[6:7]\n s_barrier\n" + repeat_body(4000, R"(
        ds_add_rtn_u32 v3, v1, v2
      spin:
        ds_read_b32 v4, v1 offset:4
        v_cmp_ne_u32 vcc, v3, v4
        s_cbranch_vccnz spin
        global_atomic_add v1, v2, s[0:1]
        ds_add_u32 v1, v2 offset:4)"),
               4 * 4000 * 50);
  });
  EXPECT_EQ(fixture.read_result(0), 4U * 4000);
}

TEST_P(Waiting, WorkGroupsWaitForTheirSuccessors) {
  simulate([&] {
    for (const auto& [wave_count, poll] : {
             std::pair{1U, "global_load_dword v4, v1, s[0:1] glc"},
             {1U, "s_load_dword s5, s[0:1], 0 glc\n v_mov_b32 v4, s5"},
             {1U, "s_dcache_inv\n s_load_dword s5, s[0:1], 0\n v_mov_b32 v4, s5"},
             {1U, "buffer_wbinvl1\n global_load_dword v4, v1, s[0:1]"},
             {4U, "global_load_dword v4, v1, s[0:1] glc\n s_barrier"},
             {1U, "global_atomic_add v1, v2, s[0:1] offset:8\n global_load_dword v4, v1, s[0:1] glc"},
         }) {
      run_kernel(32, wave_count,
                 fmt::format(R"(
          s_sub_u32 s4, 31, s2
        spin:
          {}
          v_cmp_gt_u32 vcc, s4, v4
          s_cbranch_vccnz spin
          s_barrier
          v_add_u32 v4, s4, v2
          global_store_dword v1, v4, s[0:1])",
                             poll),
                 1'000'000);
      EXPECT_EQ(fixture.read_result(0), 32U);
    }
  });
}

TEST_P(Waiting, AYieldDoesNotRepeatTheStartOfItsBlock) {
  simulate([&] {
    run_kernel(1, 1,
               "s_mov_b32 s9, 0\n" + repeat_body(20'000, "s_add_u32 s9, s9, 1\n s_load_dword s5, s[0:1], 4 glc") +
                   "\n v_mov_b32 v3, s9\n global_store_dword v1, v3, s[0:1]",
               200'000);
  });
  EXPECT_EQ(fixture.read_result(0), 20'000U);
}

/// Waits until `counter` has advanced by `ticks`, and stores the elapsed ticks.
std::string wait_for_clock(const std::string& counter, u32 ticks, const std::string& body = "") {
  return fmt::format(R"(
      {0} s[4:5]
    spin:
      {2}
      {0} s[6:7]
      s_sub_u32 s8, s6, s4
      s_cmp_lt_u32 s8, {1}
      s_cbranch_scc1 spin
    done:
      v_mov_b32 v3, s8
      global_atomic_umax v1, v3, s[0:1])",
                     counter, ticks, body);
}

TEST_P(Waiting, AWaitForTheClockTakesItsTimeButFewInstructions) {
  constexpr u64 cycles = 50'000'000;
  simulate([&] {
    for (const u32 workgroup_count : {1U, 100U}) {
      for (const char* body : {"", "s_sleep 10"}) {
        for (const auto& [counter, period] : {std::pair{"s_memtime", 1U}, {"s_memrealtime", 10U}}) {
          const execution_counts counts =
              run_kernel(workgroup_count, 2, wait_for_clock(counter, static_cast<u32>(cycles / period), body), 100'000);
          EXPECT_THAT(counts.cycles, AllOf(Ge(cycles - 10), Le(cycles + cycles / 500))) << counter << body;
          EXPECT_THAT(u64{fixture.read_result(0)} * period, AllOf(Ge(cycles), Le(cycles + 2000))) << counter << body;
        }
      }
    }
  });
}

TEST_P(Waiting, WorkGroupsBeyondTheOccupancyWaitAfterTheOthers) {
  simulate([&] {
    // 16 compute units hold 256 of them.
    EXPECT_THAT(run_kernel(600, 1, wait_for_clock("s_memtime", 10'000'000), 1'000'000).cycles,
                AllOf(Ge(30'000'000U), Le(30'200'000U)));
  });
}

constexpr const char* exit_if_flag_is_set =
    "global_load_dword v4, v1, s[0:1] offset:4 glc\n v_cmp_ne_u32 vcc, 0, v4\n s_cbranch_vccnz done";

TEST_P(Waiting, ATimeoutExpiresCheaplyButNotWhileItsProducerWorks) {
  simulate([&] {
    const std::string consumer = wait_for_clock("s_memtime", 100'000'000, exit_if_flag_is_set);
    run_kernel(1, 1, consumer, 100'000);
    EXPECT_THAT(fixture.read_result(0), AllOf(Ge(100'000'000U), Le(100'001'000U)));

    // The producer takes 2.4 million cycles, and polls a separate flag meanwhile.
    const std::string producer = repeat_body(150'000, "global_load_dword v4, v1, s[0:1] offset:8 glc");
    run_kernel(2, 1,
               "s_cmp_eq_u32 s2, 0\n s_cbranch_scc1 consumer\n" + producer +
                   "\n global_store_dword v1, v2, s[0:1] offset:4\n s_endpgm\n consumer:\n" + consumer,
               5'000'000);
    EXPECT_LT(fixture.read_result(0), 10'000'000U);
  });
}

TEST_P(Waiting, ALoopWithStateRunsEveryIteration) {
  simulate([&] {
    // Each iteration is five instructions of four cycles, and reads the clock in its second.
    run_kernel(1, 1,
               "s_mov_b32 s9, 0\n" + wait_for_clock("s_memtime", 1'000'000, "s_add_u32 s9, s9, 1") +
                   "\n v_mov_b32 v3, s9\n global_store_dword v1, v3, s[0:1] offset:4",
               1'000'000);
    EXPECT_EQ(fixture.read_result(1), 1'000'000U / 20 + 1);
  });
}

TEST_P(Waiting, ConsecutiveWaitsAtOnePcAddUp) {
  simulate([&] {
    const std::string waits = "s_memtime s[6:7]\n" + repeat_body(500, R"(
        s_mov_b32 s4, s6
      spin:
        s_memtime s[6:7]
        s_sub_u32 s8, s6, s4
        s_cmp_lt_u32 s8, 100000
        s_cbranch_scc1 spin)");
    EXPECT_THAT(run_kernel(1, 1, waits, 200'000).cycles, AllOf(Ge(50'000'000U), Le(50'050'000U)));
  });
}

TEST_P(Waiting, SleepTakes64CyclesForEachUnit) {
  simulate([&] {
    for (const u32 workgroup_count : {1U, 50U}) {
      EXPECT_THAT(run_kernel(workgroup_count, 1, repeat_body(1000, "s_sleep 100"), 500'000).cycles,
                  AllOf(Ge(6'400'000U), Le(6'500'000U)));
    }
  });
}

TEST_P(Waiting, ADispatchEndsAfterEveryClockValueThatItRead) {
  simulate([&] {
    const std::string first_waits = "s_cmp_eq_u32 s2, 0\n s_cbranch_scc1 first\n s_endpgm\n first:\n";
    EXPECT_GE(run_kernel(1000, 1, first_waits + wait_for_clock("s_memtime", 20'000), 100'000).cycles, 20'000U);
  });
}

TEST_P(Waiting, HardwareIdsCoverTheCardAndAreUniqueAmongResidentWaves) {
  const std::string store_id =
      "s_getreg_b32 s4, hwreg(HW_REG_HW_ID)\n v_mov_b32 v3, s4\n s_lshl_b32 s2, s2, 2\n"
      "v_mov_b32 v4, s2\n global_store_dword v4, v3, s[0:1] offset:4\n";
  const auto count_ids = [&](u32 workgroup_count, u32 mask) {
    std::set<u32> ids;
    for (u32 index = 0; index < workgroup_count; ++index) ids.insert(fixture.read_result(1 + index) & mask);
    return ids.size();
  };
  simulate([&] {
    run_kernel(1000, 1, store_id, 100'000);
    // A host thread that starts late may find no work-group left for its half of the card.
    EXPECT_THAT(count_ids(1000, 0xff00), AllOf(Ge(16U / GetParam()), Le(16U)));
    run_kernel(256, 1, store_id + R"(
        global_atomic_add v1, v2, s[0:1]
      spin:
        global_load_dword v4, v1, s[0:1] glc
        v_cmp_ne_u32 vcc, 256, v4
        s_cbranch_vccnz spin)",
               1'000'000);
    EXPECT_EQ(count_ids(256, 0xffff), 256U);
  });
}

}  // namespace
}  // namespace wave64::test
