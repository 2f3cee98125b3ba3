#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

/// The last work-item of the grid stores the sizes that it sees.
constexpr std::string_view size_kernel = R"(kernel void k(global uint *out) {
  if (get_global_id(0) == 99) out[0] = get_local_size(0), out[1] = get_global_size(0), out[2] = get_num_groups(0);
})";

class PartialWorkgroup : public job_fixture {
protected:
  /// The expected sizes are those that OpenCL 2.0 defines for a grid of 100 in work-groups of 64.
  process_result run_partial_grid(std::string_view code, std::string_view compile_options = "",
                                  const std::string& gpu = "gfx900", std::string_view extra_keys = "") const {
    return run(fmt::format(R"({{"code": "{}", "options": [{}],
      "buffers": {{"out": {{"type": "u32", "count": 3, "expect": [36, 100, 2]}}}},
      "dispatches": [{{"kernel": "k", "grid": [100], "workgroup": [64], "args": ["out"]{}}}]}})",
                           code, compile_options, extra_keys),
               {"--gpu", gpu});
  }

  static void expect_rejection(const process_result& result) {
    EXPECT_STATUS(result, 2);
    EXPECT_THAT(result.errors, AllOf(HasSubstr(R"("grid": [128])"), HasSubstr("allow_partial_workgroup")));
  }
};

TEST_F(PartialWorkgroup, RunsInAnOpenclObjectOnlyIfItsMetadataShowsSupport) {
  write("k.cl", size_kernel);
  for (const int version : {4, 5, 6}) {
    for (const std::string option : {"-cl-std=CL1.2", "-cl-uniform-work-group-size", "-cl-std=CL2.0"}) {
      SCOPED_TRACE(fmt::format("v{} {}", version, option));
      write("k.hsaco", compile(directory / "k.cl", std::nullopt,
                               {"-cl-std=CL2.0", option, fmt::format("-mcode-object-version={}", version)}));
      const process_result result = run_partial_grid("k.hsaco");
      if (version >= 5 && option == "-cl-std=CL2.0") {
        EXPECT_STATUS(result, 0);
      } else {
        expect_rejection(result);
      }
    }
  }
}

TEST_F(PartialWorkgroup, IsRejectedInHipUnlessTheDispatchAllowsIt) {
  write("k.hip", R"(#include <hip/hip_runtime.h>
    extern "C" __global__ void k(unsigned *out) { out[0] = blockDim.x; })");
  run_tool({"hipcc", "--genco", "--offload-arch=gfx900", "k.hip", "-o", "k.bundle"});
  // Its metadata is that of OpenCL C 2.0 in v5 without uniform work-groups, except for the type names.
  write("v5.hip", R"(extern "C" __attribute__((device)) unsigned long __ockl_get_local_size(unsigned);
    extern "C" __attribute__((global)) void k(unsigned *out) { out[0] = __ockl_get_local_size(0); })");
  run_tool({"clang-19", "--cuda-device-only", "-nogpuinc",
            std::string("--rocm-device-lib-path=") + WAVE64_DEVICE_LIBRARIES, "--offload-arch=gfx900",
            "-fno-offload-uniform-block", "-O1", "v5.hip", "-o", "v5.bundle"});
  expect_rejection(run_partial_grid("v5.bundle"));
  expect_rejection(run_partial_grid("k.bundle"));
  expect_rejection(run_partial_grid("k.bundle", "", "gfx900", R"(, "allow_partial_workgroup": false)"));
  EXPECT_THAT(run_partial_grid("k.bundle", "", "gfx900", R"(, "allow_partial_workgroup": true)").output,
              testing::StartsWith("k: 2 waves"));
}

TEST_F(PartialWorkgroup, RunsInOpenclSourceUnlessAnOptionForbidsIt) {
  write("k.cl", size_kernel);
  for (const char* options : {R"("-cl-opt-disable")", R"("-cl-std=CL3.0")",
                              R"("-cl-std=CL1.2", "-cl-std=cl2.0", "-mcode-object-version=4")"}) {
    const process_result result = run_partial_grid("k.cl", options);
    EXPECT_STATUS(result, 0) << options;
  }
  for (const char* options : {R"("-cl-std=CL1.2")", R"("-cl-uniform-work-group-size")",
                              R"("-cl-std=CL2.0", "-cl-uniform-work-group-size", "-mcode-object-version=4")"}) {
    SCOPED_TRACE(options);
    expect_rejection(run_partial_grid("k.cl", options));
  }
}

TEST_F(PartialWorkgroup, RunsInSourceThatIsValidInOnlyOneOpenclVersion) {
  for (const char* function :
       {"void f(int *value) { private int *copy = value; }", "size_t f() { return get_enqueued_local_size(0); }"}) {
    write("k.cl", function + std::string(size_kernel));
    const process_result result = run_partial_grid("k.cl");
    EXPECT_STATUS(result, 0) << function;
  }
}

TEST_F(PartialWorkgroup, RunsWithPrivatePointersInCalledFunctionsBeforeGfx9) {
  write("k.cl", R"(
    __attribute__((noinline)) void increment(uint *value) { *value += 1; }
    __attribute__((noinline)) uint get_successor(uint value) { increment(&value); return value; }
    kernel void k(global uint *out) {
      if (get_successor(get_global_id(0)) == 100) vstore3((uint3)(get_local_size(0), get_global_size(0), 2), 0, out);
    })");
  for (const char* gpu : {"gfx701", "gfx803"}) {
    for (const char* options : {"", R"("-cl-std=CL2.0")", R"("-mcode-object-version=5")"}) {
      const process_result result = run_partial_grid("k.cl", options, gpu);
      EXPECT_STATUS(result, 0) << gpu << " " << options;
    }
  }
}

TEST_F(PartialWorkgroup, RunsInAssemblyOnlyIfItCannotReadTheSizes) {
  const std::string source = make_assembly_kernel("s_endpgm");
  const auto add_metadata = [&](std::string_view hidden_kind) {
    return source + fmt::format(R"(
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
- {{.name: k, .symbol: k.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8, .group_segment_fixed_size: 0,
   .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 16, .vgpr_count: 8, .max_flat_workgroup_size: 64,
   .args: [{{.offset: 0, .size: 8, .value_kind: global_buffer}}, {{.offset: 8, .size: 2, .value_kind: {}}}]}}
.end_amdgpu_metadata
)",
                                hidden_kind);
  };
  for (const std::string& text : {source, add_metadata("hidden_grid_dims")}) {
    write("k.s", text);
    EXPECT_THAT(run_partial_grid("k.s").output, testing::StartsWith("k: 2 waves"));
  }
  const std::string with_dispatch_pointer =
      std::string(source).insert(source.find(".end_amdhsa_kernel"), ".amdhsa_user_sgpr_dispatch_ptr 1\n");
  for (const std::string& text : {with_dispatch_pointer, add_metadata("hidden_group_size_x")}) {
    write("k.s", text);
    expect_rejection(run_partial_grid("k.s"));
  }
}

TEST_F(PartialWorkgroup, SuggestsAGridThatFitsIn32Bits) {
  write("k.cl", "kernel void k() {}");
  const process_result result = run(R"({"code": "k.cl", "options": ["-cl-std=CL1.2"],
    "dispatches": [{"kernel": "k", "grid": [8, 4294967295, 3], "workgroup": [4, 16, 2]}]})");
  EXPECT_THAT(result.errors, HasSubstr(R"("grid": [8, 4294967280, 4])"));
}

}  // namespace
}  // namespace wave64::test
