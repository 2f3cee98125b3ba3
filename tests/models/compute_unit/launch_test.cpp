// The expected registers are those of "Initial Kernel Execution State" in LLVM's AMDGPUUsage.
#include <set>

#include <gmock/gmock.h>

#include <wave64/tests/support/shader_fixture.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {
namespace {

/// The initial state of the waves of all work-groups.
std::vector<wave_snapshot> capture_initial_waves(shader_fixture& fixture) {
  std::vector<wave_snapshot> waves;
  simulate([&] {
    fixture.start("s_sethalt 1\n .org 256\n s_sethalt 1");
    ASSERT_EQ(fixture.run(), dispatch_state::halted);
    for (std::size_t n = 0; n < fixture.active_dispatch->get_resident_wave_count(); ++n)
      waves.push_back(fixture.active_dispatch->inspect_wave(n));
  });
  std::ranges::sort(waves, {},
                    [](const wave_snapshot& wave) { return std::pair(wave.location.workgroup, wave.location.wave); });
  return waves;
}

u64 get_exec(const wave_snapshot& wave) { return u64{wave.scalars[127]} << 32 | wave.scalars[126]; }

TEST(Launch, TheDispatchIdTakesTwoSgprs) {
  shader_fixture fixture("fixture", {});
  kernel_launch& launch = fixture.launch;
  launch.descriptor.code_properties = 0x7f;
  launch.descriptor.rsrc2 = 1 | 15 << 1 | 15 << 7;
  launch.packet_address = 0x1'00000002;
  launch.queue_address = 0x3'00000004;
  launch.packet_id = 0x5'00000006;
  launch.private_segment_size = 16;
  launch.grid = {128, 2, 3};
  launch.workgroup = {128, 1, 1};
  const auto waves = capture_initial_waves(fixture);
  ASSERT_EQ(waves.size(), 12U);
  const auto& last = waves.back().scalars;
  EXPECT_THAT(std::vector(&last[4], &last[19]),
              testing::ElementsAre(2, 1, 4, 3, shader_fixture::data_address, 0, 6, 5, shader_fixture::scratch_address,
                                   0, 16, 0, 1, 2, 1 << 6 | 2));
  EXPECT_EQ(last[0], shader_fixture::scratch_address);

  std::set<u32> scratch_offsets;
  for (const wave_snapshot& wave : waves) scratch_offsets.insert(wave.scalars[19] / (16 * wave_size));
  EXPECT_EQ(scratch_offsets.size(), waves.size());
}

TEST(Launch, LanesBeyondTheGridStartDisabled) {
  shader_fixture fixture("fixture", {});
  fixture.launch.descriptor.rsrc2 |= 1 << 11;
  fixture.launch.grid = {19, 8, 1};
  fixture.launch.workgroup = {16, 8, 1};
  const auto waves = capture_initial_waves(fixture);
  ASSERT_EQ(waves.size(), 3U);
  EXPECT_EQ(get_exec(waves[1]), all_lanes);
  EXPECT_EQ(get_exec(waves[2]), lowest_lanes(3 * 8));
  EXPECT_EQ(std::pair(waves[1].vectors[0][63], waves[1].vectors[1][63]), std::pair(15U, 7U));
  EXPECT_EQ(std::pair(waves[2].vectors[0][23], waves[2].vectors[1][23]), std::pair(2U, 7U));
}

TEST(Launch, Gfx90aPacksTheWorkItemIdsInV0) {
  shader_fixture fixture("fixture", {.target = isa::target::gfx90a});
  fixture.launch.descriptor.rsrc2 |= 2 << 11;
  fixture.launch.grid = fixture.launch.workgroup = {3, 4, 5};
  EXPECT_EQ(capture_initial_waves(fixture).at(0).vectors[0][59], 2U | 3 << 10 | 4 << 20);
}

TEST(Launch, PreloadsArgumentsAndSkipsTheirPrologue) {
  shader_fixture fixture("fixture", {.target = isa::target::gfx942});
  fixture.launch.descriptor.rsrc2 = 4 << 1;
  fixture.launch.descriptor.kernarg_preload = 2 | 1 << 7;
  fixture.memory.set(shader_fixture::data_address, std::array<u32, 3>{10, 11, 12});
  const wave_snapshot wave = capture_initial_waves(fixture).at(0);
  EXPECT_EQ(std::pair(wave.scalars[2], wave.scalars[3]), std::pair(11U, 12U));
  EXPECT_EQ(wave.location.pc, shader_fixture::code_address + 256);
}

}  // namespace
}  // namespace wave64::test
