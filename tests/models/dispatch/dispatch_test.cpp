#include <gtest/gtest.h>

#include <wave64/tests/support/shader_fixture.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {
namespace {

class Dispatch : public testing::Test {
protected:
  void set_grid_size(u32 grid, u32 workgroup) {
    fixture.launch.grid[0] = grid;
    fixture.launch.workgroup[0] = workgroup;
  }

  shader_fixture fixture{"fixture", {}, 2};
};

TEST_F(Dispatch, BackToBackBarriersReleaseTogether) {
  set_grid_size(256, 256);
  fixture.launch.group_segment_size = 4;
  // Each wave increments a counter before a barrier, and reads it before the next barrier.
  simulate([&] {
    fixture.start(R"(
      v_mov_b32 v1, 0
      v_mov_b32 v2, 1
      ds_add_u32 v1, v2
      s_barrier
      s_barrier
      ds_read_b32 v3, v1
      s_barrier
      ds_add_u32 v1, v2
      v_lshlrev_b32 v0, 2, v0
      global_store_dword v0, v3, s[0:1]
      s_endpgm)");
    EXPECT_EQ(fixture.run(), dispatch_state::done);
  });
  for (unsigned item = 0; item < 256; ++item) EXPECT_EQ(fixture.read_result(item), 256U) << item;
}

TEST_F(Dispatch, AFinishedWaveNoLongerCountsAtABarrier) {
  set_grid_size(192, 192);
  simulate([&] {
    fixture.start(R"(
      v_readfirstlane_b32 s3, v0
      s_cmp_eq_u32 s3, 128
      s_cbranch_scc1 done
      s_barrier
      v_lshlrev_b32 v1, 2, v0
      global_store_dword v1, v0, s[0:1]
    done:
      s_endpgm)");
    EXPECT_EQ(fixture.run(), dispatch_state::done);
  });
  EXPECT_EQ(fixture.read_result(127), 127U);
  EXPECT_EQ(fixture.read_result(128), 0U);
}

TEST_F(Dispatch, WorkGroupsThatWaitForLaterOnesFinish) {
  set_grid_size(5 * 128, 128);
  simulate([&] {
    fixture.start(R"(
      v_mov_b32 v1, 0
      v_mov_b32 v2, 1
      global_atomic_add v1, v2, s[0:1]
    spin:
      global_load_dword v3, v1, s[0:1] glc
      v_cmp_ne_u32 vcc, 640, v3
      s_cbranch_vccnz spin
      s_endpgm)");
    EXPECT_EQ(fixture.run(), dispatch_state::done);
  });
  EXPECT_GT(fixture.delay, sc_core::SC_ZERO_TIME);
}

TEST_F(Dispatch, ResidentWavesStopAtTheCardsOccupancy) {
  set_grid_size(1000 * 64, 64);
  simulate([&] {
    fixture.start("spin: s_sleep 1\n s_branch spin");
    EXPECT_EQ(fixture.run(10'000), dispatch_state::running);
    EXPECT_EQ(fixture.active_dispatch->get_resident_wave_count(), 2U * 4 * (256 / 64));

    const auto second = fixture.core.get_dispatcher().start(fixture.launch);
    EXPECT_EQ(second->run_slice(fixture.delay, 100), dispatch_state::waiting);
    fixture.launch.group_segment_size = 20'000;
    fixture.start();
    fixture.run(10'000);
    EXPECT_EQ(fixture.active_dispatch->get_resident_wave_count(), 2U * 3);
  });
}

TEST_F(Dispatch, TheInstructionLimitIsExact) {
  set_grid_size(128, 64);
  simulate([&] {
    // 1 + 100 * 3 + 1 instructions for each wave.
    fixture.start("s_movk_i32 s3, 99\n again: s_nop 0\n s_sub_u32 s3, s3, 1\n s_cbranch_scc0 again\n s_endpgm");
    EXPECT_EQ(fixture.run(604), dispatch_state::done);
    for (const u64 limit : {0U, 1U, 200U, 301U, 302U, 603U}) {
      fixture.start();
      EXPECT_EQ(fixture.run(limit), dispatch_state::running);
      EXPECT_EQ(fixture.active_dispatch->get_counts().wave_instructions, limit);
    }
    const wave_snapshot stopped = fixture.active_dispatch->inspect_wave(0);
    EXPECT_EQ(stopped.location.workgroup[0], 1U);
    EXPECT_EQ(stopped.location.pc, shader_fixture::code_address + 16);
    EXPECT_EQ(stopped.instruction[0], 0xbf810000);
  });
}

TEST_F(Dispatch, ARetryRepeatsOnlyTheLanesThatFaulted) {
  fixture.memory.grants_dmi = false;
  fixture.launch.kernarg_address = shader_fixture::end_address - 4 * 60;
  simulate([&] {
    fixture.start(R"(
      v_lshlrev_b32 v1, 2, v0
      v_add_u32 v2, 1, v0
      global_atomic_add v1, v2, s[0:1]
      global_atomic_add v3, v1, v2, s[0:1] glc
      s_endpgm)");
    ASSERT_EQ(fixture.run(), dispatch_state::faulted);
    const wave_fault fault = fixture.active_dispatch->get_fault();
    EXPECT_EQ(std::tuple(fault.kind, fault.lane, fault.address, fault.location.pc),
              std::tuple(fault_kind::memory, 60U, shader_fixture::end_address, shader_fixture::code_address + 8));
    EXPECT_EQ(fixture.active_dispatch->get_counts().wave_instructions, 2U);
    fixture.memory.bytes.resize(shader_fixture::end_address + 4096);
    EXPECT_EQ(fixture.run(), dispatch_state::done);
  });
  for (u32 lane = 0; lane < wave_size; ++lane)
    EXPECT_EQ(fixture.memory.get<u32>(fixture.launch.kernarg_address + 4 * lane), 2 * (lane + 1));
}

/// Under the sanitizers, a leak would fail the test as it exits.
TEST(UndestroyedDispatch, AFaultedWaveLeaksNothing) {
  static shader_fixture& fixture = *new shader_fixture("fixture", {});
  fixture.launch.kernarg_address = shader_fixture::end_address;
  simulate([&] {
    fixture.start("global_load_dword v1, v0, s[0:1]");
    EXPECT_EQ(fixture.run(), dispatch_state::faulted);
  });
}

TEST_F(Dispatch, ReportsTheFaultKindAndPc) {
  simulate([&] {
    for (const auto& [text, kind] : {std::pair{".long 0xffffffff", fault_kind::illegal_instruction},
                                     {"v_mov_b32 v64, 0", fault_kind::illegal_instruction},
                                     {"ds_add_u32 v0, v1 gds", fault_kind::unsupported_instruction},
                                     {"exp mrt0 v0, v0, v0, v0", fault_kind::unsupported_instruction},
                                     {"s_trap 2", fault_kind::trap}}) {
      fixture.start("s_nop 0\n" + std::string(text));
      EXPECT_EQ(fixture.run(), dispatch_state::faulted) << text;
      EXPECT_EQ(fixture.active_dispatch->get_fault().kind, kind) << text;
      EXPECT_EQ(fixture.active_dispatch->get_fault().location.pc, shader_fixture::code_address + 4) << text;
    }
    fixture.start("s_mov_b64 s[4:5], 0x200000\n s_setpc_b64 s[4:5]");
    EXPECT_EQ(fixture.run(), dispatch_state::faulted);
    EXPECT_EQ(fixture.active_dispatch->get_fault().access, access_kind::fetch);
  });
}

TEST_F(Dispatch, HaltsWhenNoWaveIsReady) {
  set_grid_size(3 * 128, 128);
  simulate([&] {
    fixture.start(
        "v_readfirstlane_b32 s3, v0\n s_cmp_eq_u32 s3, 0\n s_cbranch_scc1 wait\n s_sethalt 1\n wait: s_barrier\n "
        "s_endpgm");
    EXPECT_EQ(fixture.run(), dispatch_state::halted);
    EXPECT_EQ(fixture.active_dispatch->get_resident_wave_count(), 6U);
    EXPECT_EQ(fixture.active_dispatch->inspect_wave(0).location.wave, 1U);
    EXPECT_EQ(fixture.active_dispatch->inspect_wave(0).location.pc, shader_fixture::code_address + 12);
  });
}

TEST_F(Dispatch, KeepsOldCodeUntilTheInstructionCacheIsInvalidated) {
  simulate([&] {
    const auto run_and_read_result = [&] {
      fixture.start();
      fixture.run();
      return fixture.read_result(0);
    };
    fixture.start("v_mov_b32 v2, 1000\n v_mov_b32 v1, 0\n global_store_dword v1, v2, s[0:1]\n s_endpgm");
    EXPECT_EQ(run_and_read_result(), 1000U);
    fixture.memory.set<u32>(shader_fixture::code_address + 4, 2000);
    EXPECT_EQ(run_and_read_result(), 1000U);
    fixture.core.get_dispatcher().invalidate_instruction_cache();
    EXPECT_EQ(run_and_read_result(), 2000U);
  });
}

TEST_F(Dispatch, RejectsLaunchesThatDoNotFit) {
  const auto check_modified_launch = [&](auto modify) {
    kernel_launch launch = fixture.launch;
    modify(launch);
    return fixture.core.get_dispatcher().check_launch(launch);
  };
  EXPECT_EQ(check_modified_launch([](auto&) {}), std::nullopt);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.grid[2] = 0; }), launch_error::empty_grid);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.workgroup = {1U << 16, 1U << 16, 1}; }),
            launch_error::workgroup_too_large);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.group_segment_size = 65537; }),
            launch_error::lds_too_large);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.workgroup[0] = 1024, launch.descriptor.rsrc1 = 16; }),
            launch_error::too_many_registers);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.private_segment_size = 1 << 20; }),
            launch_error::scratch_too_small);
  EXPECT_EQ(check_modified_launch([](auto& launch) { launch.descriptor.code_properties = 0x7f; }),
            launch_error::bad_descriptor);
}

}  // namespace
}  // namespace wave64::test
