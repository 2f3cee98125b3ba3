#include <wave64/tests/platform/driver/driver_fixture.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

// Each work-item writes 25 dwords at its linear index.
constexpr const char* work_item_functions = R"(
  kernel void k(global uint* out) {
    size_t index = 0;
    for (int d = 2; d >= 0; --d) index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    out += 25 * index;
    for (int d = 0; d < 3; ++d) {
      *out++ = get_global_id(d);
      *out++ = get_global_id(d) >> 32;
      *out++ = get_global_offset(d);
      *out++ = get_global_size(d);
      *out++ = get_num_groups(d);
      *out++ = get_group_id(d);
      *out++ = get_local_size(d);
      *out++ = get_local_id(d);
    }
    *out = get_work_dim();
  })";

/// The results that the OpenCL C specification defines for those functions.
std::vector<u32> compute_work_item_values(const wave64_launch_config& config) {
  const auto get_size = [&](const u32* sizes, unsigned d) { return d < config.dimensions ? sizes[d] : 1; };
  std::vector<u32> values;
  for (u32 index = 0; index < config.grid[0] * get_size(config.grid, 1) * get_size(config.grid, 2); ++index) {
    for (u32 d = 0, rest = index; d < 3; rest /= get_size(config.grid, d++)) {
      const u32 grid = get_size(config.grid, d), group = get_size(config.workgroup, d), id = rest % grid;
      const u64 offset = d < config.dimensions ? config.global_offset[d] : 0;
      values.insert(values.end(), {static_cast<u32>(offset + id), static_cast<u32>((offset + id) >> 32),
                                   static_cast<u32>(offset), grid, (grid + group - 1) / group, id / group,
                                   std::min(group, grid - id / group * group), id % group});
    }
    values.push_back(config.dimensions);
  }
  return values;
}

class DriverLaunchVersion : public testing::TestWithParam<unsigned> {};
INSTANTIATE_TEST_SUITE_P(CodeObject, DriverLaunchVersion, testing::Values(4, 5, 6));

TEST_P(DriverLaunchVersion, WorkItemFunctionsFollowTheSpecification) {
  driver_fixture fixture;
  const wave64_kernel kernel = fixture.load_kernel(
      compile_text("k.cl", work_item_functions, {"-cl-std=CL2.0", get_version_option(GetParam())}), "k");
  for (const bool is_partial : {false, true}) {
    for (const u32 dimensions : {1U, 2U, 3U}) {
      const wave64_memory out = fixture.allocate(1 << 18);
      wave64_launch_config config = fixture.make_config(0, 0, {wave64_buffer_argument(out.address)});
      config.dimensions = dimensions;
      std::ranges::copy(is_partial ? std::array{43U, 7U, 5U} : std::array{40U, 6U, 4U}, config.grid);
      std::ranges::copy(std::array{10U, 3U, 2U}, config.workgroup);
      std::ranges::copy(std::array<u64, 3>{0xfffffff0, 7, u64{3} << 32}, config.global_offset);
      if (is_partial && GetParam() == 4) {
        EXPECT_EQ(fixture.launch(kernel, config), WAVE64_PARTIAL_WORKGROUP);
        config.flags = WAVE64_ALLOW_PARTIAL_WORKGROUP;
      }
      ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
      ASSERT_TRUE(fixture.run_without_interrupt());
      const std::vector<u32> expected = compute_work_item_values(config);
      EXPECT_EQ(std::vector(get_dwords(out), get_dwords(out) + expected.size()), expected) << dimensions << is_partial;
    }
  }
}

TEST_P(DriverLaunchVersion, PassesValuesLdsAndRelocatedVariables) {
  driver_fixture fixture;
  const char* const source = R"(
    global uint initialized = 40, zeroed;
    global uint* volatile global pointers[] = {&initialized, &zeroed};
    kernel void k(global uint* out, uchar small, uint3 vector, local uchar* bytes, local uint4* quads) {
      volatile local uint fixed[3];
      fixed[small % 3] = 1;
      bytes[2] = small;
      quads[0] = (uint4)(vector, 9);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[0] = fixed[small % 3];
      out[1] = bytes[2];
      vstore4(quads[0], 0, out + 2);
      out[6] = (uint)(size_t)quads;
      out[7] = *pointers[0] + *pointers[1];
    })";
  const wave64_kernel kernel =
      fixture.load_kernel(compile_text("k.cl", source, {"-cl-std=CL2.0", get_version_option(GetParam())}), "k");
  const wave64_memory out = fixture.allocate(32);
  const u8 small = 200;
  const u32 vector[] = {5, 6, 7};
  wave64_argument vector_argument = wave64_value_argument(vector, sizeof vector);
  vector_argument.element_bytes = sizeof(u32);
  const wave64_launch_config config =
      fixture.make_config(1, 1,
                          {wave64_buffer_argument(out.address), wave64_value_argument(&small, 1), vector_argument,
                           wave64_lds_argument(5), wave64_lds_argument(16)});
  ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
  ASSERT_TRUE(fixture.run_without_interrupt());
  // 12 static bytes and 5 dynamic ones precede the 16-byte-aligned `quads`.
  EXPECT_THAT(std::span(get_dwords(out), 8), ElementsAre(1, 200, 5, 6, 7, 9, 32, 40));
}

std::string compile_scratch_kernel(unsigned dword_count, isa::target target = default_target) {
  const char* const source = R"(
    kernel void k(global uint* out) {
      volatile uint table[N];
      for (uint n = 0; n < N; ++n) table[n] = get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint n = 0; n < N; ++n) out[get_global_id(0)] += table[n];
    })";
  return compile_text("k.cl", source, {fmt::format("-DN={}", dword_count)}, target);
}

class DriverLaunchTarget : public testing::TestWithParam<isa::target> {};
INSTANTIATE_TEST_SUITE_P(Gpu, DriverLaunchTarget, testing::ValuesIn(isa::all_targets));

TEST_P(DriverLaunchTarget, RepartitionsScratchBehindPendingPackets) {
  driver_fixture fixture(gpu_for(GetParam()));
  const wave64_kernel small = fixture.load_kernel(compile_scratch_kernel(10, GetParam()), "k");
  const wave64_kernel large = fixture.load_kernel(compile_scratch_kernel(100, GetParam()), "k");
  const wave64_memory out = fixture.allocate(4096);
  const auto launch = [&](const wave64_kernel& kernel, u32 workgroup) {
    return fixture.launch(kernel, fixture.make_config(1024, workgroup, {wave64_buffer_argument(out.address)}));
  };
  EXPECT_EQ(launch(small, 64), WAVE64_NO_SCRATCH);
  // A wave of `large` needs 25 or 26 KiB.
  fixture.set_scratch(60 * 1024);
  EXPECT_EQ(launch(large, 256), WAVE64_NO_SCRATCH);
  EXPECT_EQ(launch(small, 128), WAVE64_OK);
  EXPECT_EQ(launch(large, 64), WAVE64_OK);
  EXPECT_EQ(launch(small, 256), WAVE64_QUEUE_BUSY);
  EXPECT_EQ(wave64_queue_set_scratch(&fixture.compute_queue, 0, 0), WAVE64_QUEUE_BUSY);
  ASSERT_TRUE(fixture.run_without_interrupt());
  EXPECT_EQ(launch(small, 256), WAVE64_OK);
  EXPECT_EQ(launch(large, 64), WAVE64_QUEUE_BUSY);
  ASSERT_TRUE(fixture.run_without_interrupt());
  for (u32 id = 0; id < 1024; ++id) ASSERT_EQ(get_dwords(out)[id], 120 * id);
}

TEST(DriverLaunch, GivesARecursiveKernelItsStack) {
  driver_fixture fixture;
  // OpenCL C forbids recursion.
  const char* const source = R"(
    __attribute__((noinline)) static unsigned sum(unsigned n) {
      volatile unsigned saved = n;
      return n == 0 ? 0 : sum(n - 1) + saved;
    }
    __attribute__((amdgpu_kernel, visibility("default"))) void k(unsigned* out) {
      const unsigned id = __builtin_amdgcn_workitem_id_x();
      out[id] = sum(id);
    })";
  const wave64_kernel kernel = fixture.load_kernel(compile_text("k.cl", source, {"-x", "c"}), "k");
  ASSERT_TRUE(kernel.has_dynamic_stack);
  const wave64_memory out = fixture.allocate(512);
  wave64_launch_config config = fixture.make_config(128, 128, {wave64_buffer_argument(out.address)});
  fixture.set_scratch(1 << 20);
  EXPECT_EQ(fixture.launch(kernel, config), WAVE64_NO_SCRATCH);
  config.dynamic_stack_bytes = 6000;
  ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
  ASSERT_TRUE(fixture.run_without_interrupt());
  for (u32 id = 0; id < 128; ++id) ASSERT_EQ(get_dwords(out)[id], id * (id + 1) / 2);
}

TEST(DriverLaunch, RejectsAMismatchAndSubmitsNothing) {
  driver_fixture fixture;
  const std::string file = compile_text("k.cl", R"(
    kernel void k(global uint* out, uint n, local uint* shared) { out[get_global_id(0)] = n + *shared; }
    __attribute__((reqd_work_group_size(8, 1, 1))) kernel void eight() {}
    kernel void image(read_only image2d_t image) {})");
  const wave64_kernel kernel = fixture.load_kernel(file, "k");
  const u64 value = 0;
  const wave64_argument buffer = wave64_buffer_argument(64), dword = wave64_value_argument(&value, 4),
                        qword = wave64_value_argument(&value, 8), lds = wave64_lds_argument(4);
  const std::pair<std::vector<wave64_argument>, wave64_result> argument_cases[] = {
      {{buffer, dword}, WAVE64_WRONG_ARGUMENT_COUNT},
      {{buffer, dword, lds, dword}, WAVE64_WRONG_ARGUMENT_COUNT},
      {{buffer, qword, lds}, WAVE64_WRONG_ARGUMENT_SIZE},
      {{dword, dword, lds}, WAVE64_WRONG_ARGUMENT_SIZE},
      {{buffer, buffer, lds}, WAVE64_WRONG_ARGUMENT_KIND},
      {{lds, dword, lds}, WAVE64_WRONG_ARGUMENT_KIND},
      {{buffer, dword, dword}, WAVE64_WRONG_ARGUMENT_KIND},
      {{buffer, wave64_value_argument(nullptr, 4), lds}, WAVE64_BAD_ARGUMENT},
      {{buffer, dword, wave64_lds_argument(65537)}, WAVE64_LDS_TOO_LARGE},
      {{buffer, dword, wave64_lds_argument(~u32{0})}, WAVE64_LDS_TOO_LARGE}};
  for (const auto& [arguments, expected] : argument_cases)
    EXPECT_EQ(fixture.launch(kernel, fixture.make_config(64, 64, arguments)), expected);

  const wave64_launch_config valid = fixture.make_config(64, 64, {buffer, dword, lds});
  const auto launch_with = [&](auto edit) {
    wave64_launch_config config = valid;
    edit(config);
    return fixture.launch(kernel, config);
  };
  EXPECT_EQ(launch_with([](auto& config) { config.dimensions = 0; }), WAVE64_BAD_GEOMETRY);
  EXPECT_EQ(launch_with([](auto& config) { config.dimensions = 2; }), WAVE64_BAD_GEOMETRY);
  EXPECT_EQ(launch_with([](auto& config) { config.workgroup[0] = 257; }), WAVE64_WORKGROUP_TOO_LARGE);
  EXPECT_EQ(launch_with([](auto& config) { config.grid[0] = 65; }), WAVE64_PARTIAL_WORKGROUP);
  EXPECT_EQ(launch_with([](auto& config) { config.dynamic_lds_bytes = ~u32{0}; }), WAVE64_LDS_TOO_LARGE);
  EXPECT_EQ(launch_with([](auto& config) { config.kernarg.address += 8; }), WAVE64_BAD_KERNARG_MEMORY);
  EXPECT_EQ(launch_with([](auto& config) { config.kernarg_capacity = 16; }), WAVE64_BAD_KERNARG_MEMORY);
  EXPECT_EQ(launch_with([](auto& config) { config.completion_signal = 8; }), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(wave64_launch(&fixture.dma_queue, &kernel, &valid), WAVE64_BAD_ARGUMENT);
  EXPECT_EQ(fixture.launch(fixture.load_kernel(file, "eight"), fixture.make_config(4, 4, {})), WAVE64_WRONG_WORKGROUP);
  EXPECT_EQ(fixture.launch(fixture.load_kernel(file, "image"), fixture.make_config(1, 1, {buffer})),
            WAVE64_UNSUPPORTED_ARGUMENT);

  wave64_code code;
  wave64_kernel unloaded;
  ASSERT_EQ(wave64_code_open(&code, file.data(), file.size()), WAVE64_OK);
  ASSERT_EQ(wave64_code_find_kernel(&code, "k", &unloaded), WAVE64_OK);
  EXPECT_EQ(fixture.launch(unloaded, valid), WAVE64_NOT_LOADED);
  EXPECT_TRUE(wave64_queue_drained(&fixture.compute_queue));
}

TEST_P(DriverLaunchVersion, RejectsPrintfWithoutItsService) {
  driver_fixture fixture;
  const wave64_kernel kernel = fixture.load_kernel(
      compile_text("k.cl", R"(kernel void k() { printf("%d", 1); })", {get_version_option(GetParam())}), "k");
  EXPECT_EQ(fixture.launch(kernel, fixture.make_config(1, 1, {})), WAVE64_MISSING_SERVICE);
}

/// Its metadata has one 8-byte parameter of each kind, or is absent if there are none.
std::string assemble_kernel(const std::vector<std::string>& kinds) {
  std::string source = R"(
    .text
    .globl k
    .p2align 8
    k: s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
    .amdhsa_next_free_vgpr 1
    .amdhsa_next_free_sgpr 1
    .amdhsa_group_segment_fixed_size 100
    .end_amdhsa_kernel)";
  if (kinds.empty()) return compile_text("k.s", source);
  std::string parameters;
  for (std::size_t n = 0; n < kinds.size(); ++n)
    parameters += fmt::format("{{.value_kind: {}, .offset: {}, .size: 8}}, ", kinds[n], 8 * n);
  return compile_text("k.s", source + R"(
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: [{.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .wavefront_size: 64,
  .group_segment_fixed_size: 100, .private_segment_fixed_size: 0, .sgpr_count: 1, .vgpr_count: 1,
  .max_flat_workgroup_size: 64, .args: [)" +
                                 parameters + "]}]\n.end_amdgpu_metadata\n");
}

TEST(DriverLaunch, WritesServicesAperturesAndTheDynamicLdsSize) {
  driver_fixture fixture;
  const std::string file =
      assemble_kernel({"hidden_printf_buffer", "hidden_hostcall_buffer", "hidden_heap_v1", "hidden_default_queue",
                       "hidden_completion_action", "hidden_multigrid_sync_arg", "hidden_none",
                       "hidden_dynamic_lds_size", "hidden_shared_base", "hidden_private_base", "hidden_queue_ptr"});
  const wave64_kernel kernel = fixture.load_kernel(file, "k");
  wave64_launch_config config = fixture.make_config(1, 1, {});
  config.dynamic_lds_bytes = 24;
  for (unsigned service = 0; service < WAVE64_SERVICE_COUNT; ++service) {
    EXPECT_EQ(fixture.launch(kernel, config), WAVE64_MISSING_SERVICE);
    config.services[service] = 0x100 + service;
  }
  ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
  const auto& queue = *static_cast<const wave64_queue_descriptor*>(fixture.compute_queue.memory.pointer);
  EXPECT_THAT(std::span(static_cast<const u64*>(config.kernarg.pointer), 11),
              ElementsAreArray<u64>({0x100, 0x101, 0x102, 0x103, 0x104, 0x105, 0, 24, queue.group_aperture_high,
                                     queue.scratch_aperture_high, fixture.compute_queue.memory.address}));

  const wave64_kernel unknown = fixture.load_kernel(std::string(file).replace(file.find("heap_v1"), 7, "heap_v2"), "k");
  EXPECT_EQ(fixture.launch(unknown, config), WAVE64_UNSUPPORTED_ARGUMENT);
  config.flags = WAVE64_ALLOW_NULL_SERVICES;
  EXPECT_EQ(fixture.launch(unknown, config), WAVE64_OK);
}

TEST(DriverLaunch, InfersALayoutOnlyOnRequest) {
  driver_fixture fixture;
  const wave64_kernel kernel = fixture.load_kernel(assemble_kernel({}), "k");
  const u32 value = 7;
  wave64_launch_config config = fixture.make_config(1, 1,
                                                    {wave64_value_argument(&value, 1), wave64_value_argument(&value, 4),
                                                     wave64_lds_argument(8), wave64_buffer_argument(0x500000004)});
  EXPECT_EQ(fixture.launch(kernel, config), WAVE64_NO_METADATA);
  config.flags = WAVE64_ALLOW_INFERRED_LAYOUT;
  ASSERT_EQ(fixture.launch(kernel, config), WAVE64_OK);
  EXPECT_THAT(std::span(get_dwords(config.kernarg), 6), ElementsAre(7, 7, 112, 0, 4, 5));
}

}  // namespace
}  // namespace wave64::test
