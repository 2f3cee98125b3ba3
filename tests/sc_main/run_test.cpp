#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

using RunCommand = job_fixture;

TEST_F(RunCommand, RunsTheDemoWithoutABanner) {
  const process_result result = run_cli({"run", WAVE64_SOURCE_DIR "/sc_main/examples/saxpy/job.json"});
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(result.output, AllOf(testing::StartsWith("saxpy: 16384 waves, "), HasSubstr("y = [1, 3.5, 6, 8.5,"),
                                   HasSubstr("y: ok")));
  EXPECT_EQ(result.errors, "");
}

TEST_F(RunCommand, PassesEveryKindOfArgument) {
  const process_result result = run_kernel(
      R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
         typedef struct { char c; long l; } pair;
         kernel void k(global long *out, char c, int3 v, pair p, global int *none, local char *a, local long *b, half h) {
           local volatile char fixed[3];
           fixed[0] = c;
           out[0] = fixed[0], out[1] = v.z, out[2] = p.l, out[3] = (long)none, out[4] = (uint)a, out[5] = (uint)b;
           out[6] = as_short(h);
         })",
      R"("out": {"type": "i64", "count": 7, "fill": 99, "expect": [-5, 30, 258, 0, 3, 8, 15360]})",
      R"("grid": [1], "workgroup": [1], "args": ["out", {"i8": -5}, {"i32": [10, 20, 30]},
         {"hex": "00000000000000000201000000000000"}, null, {"local": 2}, {"local": 8}, {"f16": 1}])");
  EXPECT_STATUS(result, 0);
}

TEST_F(RunCommand, FillsInTheHiddenArgumentsOfBothCodeObjectVersions) {
  write("k.cl", R"(kernel void k(global uint *out) {
    atomic_inc(&out[0]);
    if (get_global_id(0) != 100 + 9 || get_global_id(1) != 200 + 6 || get_global_id(2) != 300 + 2) return;
    out[1] = get_work_dim();
    for (int d = 0; d < 3; ++d) {
      out[2 + d] = get_global_size(d), out[5 + d] = get_num_groups(d), out[8 + d] = get_local_size(d);
    }
  })");
  for (const char* gpu : {"gfx701", "gfx900", "gfx942"}) {
    for (const int version : {4, 5}) {
      const process_result result = run(fmt::format(R"({{"code": "k.cl", "options": ["-mcode-object-version={}"],
        "buffers": {{"out": {{"type": "u32", "count": 11, "expect": [210, 3, 10, 7, 3, 3, 2, 2, 2, 3, 1]}}}},
        "dispatches": [{{"kernel": "k", "grid": [10, 7, 3], "workgroup": [4, 4, 2], "offset": [100, 200, 300],
                         "args": ["out"]}}]}})",
                                                    version),
                                        {"--gpu", gpu});
      EXPECT_STATUS(result, 0) << gpu << " v" << version;
    }
  }
}

TEST_F(RunCommand, RelocatesPointersAndAllocatesAStackForRecursion) {
  write("k.cl", R"(
    global int first = 3, second = 4;
    global int *volatile global table[] = {&first, &second};
    __attribute__((noinline)) int fibonacci(int n, int *calls) {
      ++*calls;
      return n < 2 ? n : fibonacci(n - 1, calls) + fibonacci(n - 2, calls);
    }
    kernel void k(global int *out) {
      int calls = 0;
      out[0] = fibonacci(*table[0] + *table[1], &calls);
      out[1] = calls;
    })");
  for (const char* gpu : {"gfx803", "gfx900", "gfx942"}) {
    const process_result result = run(R"({"code": "k.cl", "options": ["-cl-std=CL2.0"],
      "buffers": {"out": {"type": "i32", "count": 2, "expect": [13, 41]}},
      "dispatches": [{"kernel": "k", "grid": [1], "workgroup": [1], "args": ["out"]}]})",
                                      {"--gpu", gpu});
    EXPECT_STATUS(result, 0) << gpu;
  }
}

TEST_F(RunCommand, KeepsTheOrderOfMoreDispatchesThanAQueueHolds) {
  write("k.cl", "kernel void k(global uint *x, uint n) { *x = *x * 31 + n; }");
  std::string dispatches;
  u32 hash = 0;
  for (u32 n = 0; n < 700; hash = hash * 31 + n++) {
    dispatches += fmt::format(R"({}{{"kernel": "k", "grid": [1], "workgroup": [1], "args": ["x", {{"u32": {}}}]}})",
                              n == 0 ? "" : ",", n);
  }
  const process_result result = run(fmt::format(
      R"({{"code": "k.cl", "buffers": {{"x": {{"type": "u32", "count": 1, "expect": [{}]}}}}, "dispatches": [{}]}})",
      hash, dispatches));
  EXPECT_STATUS(result, 0);
}

TEST_F(RunCommand, CountsWhatAnAssemblyKernelExecutes) {
  write("k.s", make_assembly_kernel(R"(
    s_load_dword s4, s[0:1], 0
    s_load_dwordx2 s[2:3], s[0:1], 8
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    v_add_u32 v0, s4, v0
    global_store_dword v1, v0, s[2:3]
    s_endpgm)"));
  const std::string job = R"({"code": "k.s",
    "buffers": {"out": {"type": "u32", "count": 150, "expect": {"fill": 5, "step": 1}}},
    "dispatches": [{"kernel": "k", "grid": [150], "workgroup": [192], "args": [{"u32": 5}, "out"]}]})";
  write("slow.json", R"({"clock_mhz": 100})");
  const process_result result = run(job, {"--stats", "stats.json", "--config", "slow.json"});
  EXPECT_STATUS(result, 0);
  const document stats = document::from_json_file(directory / "stats.json");
  EXPECT_EQ(stats.at("waves").as_unsigned(), 3);
  EXPECT_EQ(stats.at("wave_instructions").as_unsigned(), 3 * 7);
  EXPECT_EQ(stats.at("lane_transactions").as_unsigned(), 3);
  EXPECT_GE(stats.at("cycles").as_unsigned(), 7);
  EXPECT_GE(stats.at("simulated_seconds").as_double(), 0.999 * stats.at("cycles").as_double() / 100e6);
  EXPECT_GT(stats.at("host_cpu_seconds").as_double(), 0);
  EXPECT_LT(stats.at("host_wall_seconds").as_double(), result.wall_seconds);
}

TEST_F(RunCommand, TakesItsTargetFromTheCode) {
  write("k.cl", "kernel void k() {}");
  write("object.bin", compile(directory / "k.cl", isa::target::gfx908));
  write("k.s", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-\"\n" + make_assembly_kernel("s_endpgm"));
  const auto job = [](std::string_view code) {
    return fmt::format(R"({{"code": "{}", "dispatches": [{{"kernel": "k", "grid": [1], "workgroup": [1]}}]}})", code);
  };
  EXPECT_THAT(run(job("object.bin"), {"--stats", "/dev/stdout"}).output, HasSubstr(R"("target": "gfx908")"));
  EXPECT_THAT(run(job("k.s"), {"--stats", "/dev/stdout"}).output, HasSubstr(R"("target": "gfx906")"));
  write("no_ecc.json", R"({"sram_ecc": false})");
  EXPECT_THAT(run(job("k.s"), {"--config", "no_ecc.json"}).errors, HasSubstr("the code is for gfx906:sramecc+:xnack-"));
}

TEST_F(RunCommand, AcceptsJsonCommentsAndAssemblyWithAByteOrderMark) {
  const std::string byte_order_mark = "\xef\xbb\xbf";
  write("body.inc", "s_endpgm\n");
  write("config.json", "{/* A small GPU */ \"compute_units\": 1} // No newline follows");
  const std::string job = R"(// A comment
    {"code": ".//k.s", /* "buffers": {}, */ "dispatches": [{"kernel": "k", "grid": [1], "workgroup": [1]}]})";
  write("k.s", byte_order_mark + "// .amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\r\n" +
                   make_assembly_kernel(".include \"body.inc\""));
  const process_result result = run(job, {"--config", "config.json"});
  EXPECT_STATUS(result, 0);
  write("k.s", byte_order_mark + "s_nop 0\nv_nonsense");
  EXPECT_THAT(run(job).errors, HasSubstr((directory / ".//k.s:2:1: error").string()));
}

TEST_F(RunCommand, PreprocessesAssemblyWithAnUpperCaseExtension) {
  write("k.S", "\xef\xbb\xbf#define END s_endpgm\n" + make_assembly_kernel("END"));
  const process_result result =
      run(R"({"code": "k.S", "dispatches": [{"kernel": "k", "grid": [1], "workgroup": [1]}]})");
  EXPECT_STATUS(result, 0);
}

TEST_F(RunCommand, KeepsFewerWavesResidentWhenScratchMemoryIsLimited) {
  // A wave needs 1 MiB of scratch. A buffer of `ballast_mib` occupies most of the 64 MiB.
  write("k.cl", R"(kernel void k(global uint *out) {
    volatile uint values[4000];
    values[out[get_global_id(0)]] = get_global_id(0);
    out[get_global_id(0)] = values[0];
  })");
  write("k.hsaco", compile(directory / "k.cl", std::nullopt));
  write("config.json", R"({"memory_bytes": 67108864})");
  const auto run_grid = [&](u32 ballast_mib, u32 grid, u32 workgroup, std::vector<std::string> options = {}) {
    options.insert(options.end(), {"--config", "config.json"});
    return run(fmt::format(R"({{"code": "k.hsaco", "buffers": {{"ballast": {{"type": "u8", "count": {0}}},
      "out": {{"type": "u32", "count": {1}, "expect": {{"step": 1}}}}}},
      "dispatches": [{{"kernel": "k", "grid": [{1}], "workgroup": [{2}], "args": ["out"]}}]}})",
                           ballast_mib << 20, grid, workgroup),
               options);
  };
  for (const process_result& result :
       {run_grid(61, 64, 64), run_grid(56, 8192, 256), run_grid(56, 8192, 256, {"--threads", "3"}),
        run_grid(56, 2048, 128, {"--timing", "at"})}) {
    EXPECT_STATUS(result, 0);
  }
  const process_result result = run_grid(61, 256, 256);
  EXPECT_STATUS(result, 2);
  EXPECT_THAT(result.errors, testing::ContainsRegex("dispatches.0.: one work-group needs 4...... bytes of scratch"));
}

TEST_F(RunCommand, AcceptsByteOrderMarksCrlfAndSpacesInPaths) {
  std::filesystem::create_directory(directory / "my job");
  write("my job/seven.h", "#define SEVEN 7\r\n");
  write("my job/-My Kernel.CL", "\xef\xbb\xbf#include \"seven.h\"\r\nkernel void k(global int *x) { *x = SEVEN; }\r\n");
  write("my job/job.json",
        "\xef\xbb\xbf{\"code\": \"-My Kernel.CL\",\r\n"
        R"("buffers": {"x": {"type": "i32", "count": 1.0, "save": "x out"}},)"
        "\r\n"
        R"("dispatches": [{"kernel": "k", "grid": [1], "workgroup": [1], "args": ["x"]}]})");
  const process_result result = run_cli({"run", "my job/job.json"});
  EXPECT_STATUS(result, 0);
  EXPECT_EQ(read("my job/x out"), std::string("\7\0\0\0", 4));
}

}  // namespace
}  // namespace wave64::test
