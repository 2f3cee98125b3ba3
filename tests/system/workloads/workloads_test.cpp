#include <algorithm>
#include <iterator>

#include <gtest/gtest.h>

#include <wave64/platform/job/job.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/support/program.h>
#include <wave64/tests/system/workloads/workloads.h>

namespace wave64::test {
namespace {

class Workload : public testing::TestWithParam<std::string> {};

/// Returns the program's standard output and the saved buffers, whose files it removes.
std::string collect_outputs(const job& job_spec, const process_result& run) {
  std::string outputs = run.output;
  for (const job_buffer& buffer : job_spec.buffers) {
    if (!buffer.save_path) continue;
    outputs += read_file(*buffer.save_path);
    std::filesystem::remove(*buffer.save_path);
  }
  return outputs;
}

/// The results must match PoCL's, and have the same bits on every vector path and under `--check`.
void check_workload(const std::string& name, std::span<const isa::target> targets) {
  const temporary_directory directory;
  const job job_spec = read_job(write_workload(name, workload_size::small, directory.path()));
  const std::filesystem::path source = directory / "source.cl";
  std::filesystem::rename(job_spec.code, source);

  for (const isa::target target : targets) {
    write_file(job_spec.code, compile(source, target));
    std::optional<std::string> first_outputs;
    for (const vector_path path : get_host_vector_paths()) {
      SCOPED_TRACE(fmt::format("{} on {}", isa::to_string(target), to_string(path)));
      const process_result run = run_wave64({"run", job_spec.path, "--host-vectors", std::string(to_string(path))});
      ASSERT_EQ(run.status, 0) << run.errors;
      EXPECT_NE(run.output.find(": ok, "), std::string::npos);
      const std::string outputs = collect_outputs(job_spec, run);
      EXPECT_TRUE(outputs == first_outputs.value_or(outputs)) << "this path's results differ from the first one's";
      first_outputs = outputs;
    }
    const process_result checked = run_wave64({"run", job_spec.path, "--check"});
    EXPECT_EQ(checked.errors, "") << isa::to_string(target);
    EXPECT_TRUE(collect_outputs(job_spec, checked) == first_outputs)
        << "--check changes the results on " << isa::to_string(target);
  }
}

/// Consecutive workloads get different pairs, so that the suite covers every target.
TEST_P(Workload, MatchesPoclOnTwoTargets) {
  std::vector<std::string> names = get_workload_names();
  std::ranges::copy(get_untuned_workload_names(), std::back_inserter(names));
  const auto index = static_cast<std::size_t>(std::ranges::find(names, GetParam()) - names.begin());
  const auto& targets = isa::all_targets;
  check_workload(GetParam(), std::array{targets[index % targets.size()], targets[(index + 3) % targets.size()]});
}

TEST_P(Workload, ExhaustivelyMatchesPoclOnEveryTarget) { check_workload(GetParam(), isa::all_targets); }

TEST_P(Workload, MatchesPoclWhenApproximatelyTimedWithTheProtocolCheckersOn) {
  const temporary_directory directory;
  const std::filesystem::path job_file = write_workload(GetParam(), workload_size::small, directory.path());
  write_file(directory / "config", R"({"compute_units": 8, "timing": {"check_protocol": true}})");
  for (const char* gpu : {"gfx803", "gfx942"}) {
    const process_result run =
        run_wave64({"run", job_file, "--gpu", gpu, "--timing", "at", "--config", directory / "config"});
    EXPECT_EQ(run.status, 0) << gpu << ": " << run.errors;
    EXPECT_NE(run.output.find(": ok, "), std::string::npos);
  }
}

TEST_P(Workload, MatchesPoclOnThreeThreads) {
  const temporary_directory directory;
  const process_result run =
      run_wave64({"run", write_workload(GetParam(), workload_size::small, directory.path()), "--threads", "3"});
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_NE(run.output.find(": ok, "), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Small, Workload, testing::ValuesIn(get_workload_names()),
                         [](const auto& param_info) { return param_info.param; });
INSTANTIATE_TEST_SUITE_P(Untuned, Workload, testing::ValuesIn(get_untuned_workload_names()),
                         [](const auto& param_info) { return param_info.param; });

}  // namespace
}  // namespace wave64::test
