#include <wave64/platform/job/job.h>
#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/system/workloads/workloads.h>

namespace wave64::test {
namespace {

TEST_F(RtlFixture, EveryWorkloadHasTheSameResultsInAllThreeModes) {
  for (const std::string& name : get_workload_names()) {
    const temporary_directory job_directory;
    const job job_spec = read_job(write_workload(name, workload_size::small, job_directory.path()));
    const bool has_atomics = read_file(job_spec.code).find("atom") != std::string::npos;
    std::optional<std::string> first_outcome;
    for (const std::string mode : {"model", "rtl", "lockstep"}) {
      SCOPED_TRACE(fmt::format("{} with {}", name, mode));
      const process_result run = run_cli({"run", job_spec.path, "--atomics", mode, "--stats", "stats.json"});
      EXPECT_STATUS(run, 0);
      std::string outcome = run.output;
      for (const job_buffer& buffer : job_spec.buffers) outcome += buffer.save_path ? read_file(*buffer.save_path) : "";
      EXPECT_TRUE(outcome == first_outcome.value_or(outcome));
      first_outcome = outcome;
      const auto count = document::from_json_file(directory / "stats.json").find("rtl_transactions");
      ASSERT_EQ(count.has_value(), mode != "model");
      EXPECT_EQ(count && count->as_unsigned() > 0, count && has_atomics);
    }
  }
}

constexpr std::string_view counting_kernel =
    "kernel void k(global uint* n) { atomic_xchg(n + 1, atomic_xchg(n, get_local_id(0) + 5)); }";
constexpr std::string_view counting_buffer = R"("n": {"type": "u32", "count": 2, "print": true, "save": "n.out"})";
constexpr std::string_view counting_dispatch = R"("grid": [8], "workgroup": [8], "args": ["n"])";

TEST_F(RtlFixture, TheResultsComeFromTheRtl) {
  const auto run_with_options = [&](const std::vector<std::string>& options) {
    return run_kernel(counting_kernel, counting_buffer, counting_dispatch, options).output;
  };
  EXPECT_THAT(run_with_options({"--atomics", "rtl"}), HasSubstr("n = [12, 11]"));
  EXPECT_THAT(run_with_options({"--atomics", "lockstep", "--rtl", descending_l2}), HasSubstr("n = [5, 6]"));
}

TEST_F(RtlFixture, TheRtlsCyclesCountWhenApproximatelyTimed) {
  const auto collect_stats = [&](const char* atomics) {
    const std::vector<std::string> options{"--timing", "at", "--atomics", atomics, "--stats", "stats.json"};
    EXPECT_THAT(run_kernel(counting_kernel, counting_buffer, counting_dispatch, options).output,
                HasSubstr("n = [12, 11]"));
    return document::from_json_file(directory / "stats.json");
  };
  const document model = collect_stats("model");
  const document rtl = collect_stats("lockstep");
  // In the model, each of the two atomics takes 2 cycles for each of its 8 lanes.
  const double rtl_cycles = rtl.at("cycles").as_double() - model.at("cycles").as_double() + 2 * 2 * 8;
  EXPECT_NEAR(rtl_cycles, rtl.at("rtl_cycles").as_double(), 2);
}

TEST_F(RtlFixture, AMismatchStopsTheKernelAndReportsItsLocation) {
  const process_result run = run_kernel(counting_kernel, counting_buffer, counting_dispatch,
                                        {"--plusarg", "fault=wrong_memory", "--rtl", descending_l2});
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.errors, AllOf(HasSubstr("kernel k"), HasSubstr("PC 0x"), HasSubstr("failed in cycle"),
                                HasSubstr("lane 7, swap of 32 bits"), HasSubstr("data 0x0000000c"),
                                HasSubstr("RTL:     0x0000000d"), HasSubstr("model:   0x0000000c")));
  EXPECT_THAT(list_files(), testing::Not(testing::Contains("n.out")));
  EXPECT_LT(run.errors.find("failed in cycle"), run.errors.find("kernel k"));
  EXPECT_EQ(run.errors.find("failed in cycle"), run.errors.rfind("failed in cycle"));
  EXPECT_STATUS(
      run_cli({"cosim", "--replay", "kernel.replay.json", "--plusarg", "fault=wrong_memory", "--rtl", descending_l2}),
      1);
  EXPECT_STATUS(run_cli({"cosim", "--replay", "kernel.replay.json", "--rtl", descending_l2}), 0);
}

TEST_F(RtlFixture, TheModelExecutesTheOperationsThatTheRtlLacks) {
  const process_result run = run_kernel(
      "kernel void k(global uint* n) { atomic_add(n, get_local_id(0)); atomic_max(n + 1, get_local_id(0)); "
      "atomic_xor(n + 1, 1 << get_local_id(0)); }",
      counting_buffer, counting_dispatch,
      {"--operations", "add", "--plusarg", "fault=subset", "--stats", "stats.json", "--rtl", descending_l2});
  EXPECT_STATUS(run, 0);
  EXPECT_THAT(run.output, HasSubstr("n = [28, 248]"));
  const document stats = document::from_json_file(directory / "stats.json");
  EXPECT_EQ(stats.at("rtl_transactions").as_unsigned(), 1);
  EXPECT_EQ(stats.at("model_transactions").as_unsigned(), 2);
}

TEST_F(RtlFixture, ARecordingReplaysWithStallsThatTheKernelNeverHad) {
  constexpr std::string_view kernel = R"(kernel void k(global uint* n) {
    local uint shared;
    shared = 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(n, atomic_xchg(&shared, get_local_id(0) + 5));
    barrier(CLK_GLOBAL_MEM_FENCE);
    *(volatile global uint*)n = 77;
    barrier(CLK_GLOBAL_MEM_FENCE);
    n[1] = atomic_xchg(n, 9);
  })";
  const process_result recorded =
      run_kernel(kernel, counting_buffer, counting_dispatch, {"--record-atomics", "r.json"});
  EXPECT_STATUS(recorded, 0);
  EXPECT_THAT(recorded.output, HasSubstr("n = [9, 9]"));
  // The plain store ends the L2's first episode.
  EXPECT_THAT(read("r.json"),
              AllOf(HasSubstr(R"("value": "0x0000000000000003")"), HasSubstr(R"("value": "0x000000000000004d")")));
  EXPECT_THAT(
      run_cli({"cosim", "--replay", "r.json"}).output,
      AllOf(HasSubstr("lds: ok, 1 transaction replayed 256 times"), HasSubstr("l2: ok, 2 transactions replayed")));

  const std::vector<std::string> faulty_rtl{"--plusarg", "fault=unstable_response", "--rtl", descending_l2};
  EXPECT_STATUS(run_kernel(kernel, counting_buffer, counting_dispatch, faulty_rtl), 0);
  for (const char* replay : {"r.json", "l2-seed-1.replay.json"}) {
    std::vector<std::string> arguments{"cosim", "--replay", replay};
    arguments.insert(arguments.end(), faulty_rtl.begin(), faulty_rtl.end());
    EXPECT_THAT(run_cli(arguments).errors, AllOf(HasSubstr("changed rsp_*"), HasSubstr("rsp_ready was low")));
  }
  EXPECT_THAT(run_cli({"cosim", "--replay", "r.json", "--operations", "add"}).errors,
              HasSubstr("none of its 3 transactions"));
}

TEST_F(RtlFixture, RtlThatHangsUnderAKernelIsReported) {
  const process_result run = run_kernel(counting_kernel, counting_buffer, counting_dispatch,
                                        {"--atomics", "rtl", "--plusarg", "fault=hang", "--rtl", descending_l2});
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.errors, HasSubstr("it hangs"));
}

TEST_F(RtlFixture, FinalBlocksRunAfterAJobEvenIfItHasNoAtomics) {
  for (const std::string_view kernel : {counting_kernel, std::string_view("kernel void k(global uint* n) {}")}) {
    const auto run_with_fault = [&](const std::string& fault) {
      return run_kernel(kernel, counting_buffer, counting_dispatch,
                        {"--plusarg", "fault=" + fault, "--rtl", descending_l2});
    };
    EXPECT_STATUS(run_with_fault("none"), 0);
    const process_result run = run_with_fault("final");
    EXPECT_STATUS(run, 1);
    EXPECT_THAT(run.errors, AllOf(HasSubstr("end-of-test check"), HasSubstr("failed in a final block")));
  }
}

TEST_F(RtlFixture, RtlOptionsAreRejectedWithTheModel) {
  EXPECT_STATUS(
      run_kernel(counting_kernel, counting_buffer, counting_dispatch, {"--atomics", "model", "--waves", "w.fst"}), 2);
}

}  // namespace
}  // namespace wave64::test
