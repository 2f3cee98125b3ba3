#include <thread>

#include <gtest/gtest.h>

#include <wave64/tests/support/shader_fixture.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {
namespace {

class Threads : public testing::Test {
protected:
  static constexpr u64 unlimited = u64{1} << 40;

  dispatch_state run(u32 workgroup_count, const std::string& assembly, u64 max_instructions = unlimited) {
    fixture.launch.grid[0] = workgroup_count * wave_size;
    fixture.start("v_mov_b32 v1, 0\n v_mov_b32 v2, 1\n" + assembly + "\n s_endpgm");
    return fixture.run(max_instructions);
  }

  shader_fixture fixture{"fixture", {.host_threads = 3}, 4};
};

TEST_F(Threads, AtomicsStayAtomicAndEachWorkGroupRunsOnce) {
  simulate([&] {
    EXPECT_EQ(run(20'000,
                  "global_atomic_add v1, v2, s[0:1]\n s_lshl_b32 s2, s2, 2\n v_mov_b32 v3, s2\n global_atomic_add v3, "
                  "v2, s[0:1] offset:4"),
              dispatch_state::done);
  });
  EXPECT_EQ(fixture.read_result(0), 20'000 * wave_size);
  for (unsigned group = 0; group < 20'000; ++group) ASSERT_EQ(fixture.read_result(1 + group), wave_size) << group;
  EXPECT_EQ(fixture.active_dispatch->get_counts().wave_instructions, 20'000U * 7);
}

TEST_F(Threads, CodeOutsideTheGpuRunsOnlyOnSystemCsThread) {
  const auto main_thread_id = std::this_thread::get_id();
  unsigned interrupt_count = 0;
  fixture.memory.grants_dmi = false;
  fixture.memory.on_access = [&] {
    EXPECT_EQ(std::this_thread::get_id(), main_thread_id);
    sc_core::wait(1, sc_core::SC_NS);
  };
  fixture.launch.on_interrupt = [&](u32) { interrupt_count += std::this_thread::get_id() == main_thread_id ? 1 : 0; };
  simulate([&] {
    EXPECT_EQ(run(50, "global_atomic_add v1, v2, s[0:1]\n s_sendmsg sendmsg(MSG_INTERRUPT)"), dispatch_state::done);
  });
  EXPECT_EQ(fixture.read_result(0), 50 * wave_size);
  EXPECT_EQ(interrupt_count, 50U);
}

TEST_F(Threads, AGridWideBarrierCompletesAtFullOccupancy) {
  simulate([&] {
    EXPECT_EQ(run(4 * 16, R"(
      global_atomic_add v1, v2, s[0:1]
      s_mov_b64 exec, 1
    spin:
      s_sleep 1
      global_atomic_add v3, v1, v1, s[0:1] glc
      v_cmp_ne_u32 vcc, 4096, v3
      s_cbranch_vccnz spin)"),
              dispatch_state::done);
  });
}

TEST_F(Threads, FaultsHaltsAndLimitsAreReportedAsOnOneThread) {
  simulate([&] {
    EXPECT_EQ(run(3000, "s_cmp_eq_u32 s2, 2000\n s_cbranch_scc0 1\n s_trap 2"), dispatch_state::faulted);
    EXPECT_EQ(fixture.active_dispatch->get_fault().location.workgroup[0], 2000U);
    EXPECT_EQ(run(3000, "s_cmp_eq_u32 s2, 1000\n s_cbranch_scc0 1\n s_sethalt 1"), dispatch_state::halted);
    EXPECT_EQ(fixture.active_dispatch->inspect_wave(0).location.workgroup[0], 1000U);
    EXPECT_EQ(run(8, "spin: s_branch spin", 2'000'003), dispatch_state::running);
    EXPECT_EQ(fixture.active_dispatch->get_counts().wave_instructions, 2'000'003U);
  });
}

}  // namespace
}  // namespace wave64::test
