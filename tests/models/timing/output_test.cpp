// Tests of the output of `wave64 run --timing at`.
#include <map>

#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class TimedOutput : public job_fixture {
protected:
  /// Each of 16 waves copies four cache lines.
  process_result run_copy_kernel(std::vector<std::string> options) const {
    options.insert(options.end(), {"--timing", "at"});
    return run_kernel("kernel void k(global int* a, global int* b) { b[get_global_id(0)] = a[get_global_id(0)]; }",
                      R"("a": {"type": "i32", "count": 1024}, "b": {"type": "i32", "count": 1024})",
                      R"("grid": [1024], "workgroup": [256], "args": ["a", "b"])", options);
  }
};

TEST_F(TimedOutput, StatisticsCountLinesAndNameTheBottleneck) {
  const process_result result = run_copy_kernel({"--stats", "stats"});
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(result.output, HasSubstr("bound by latency"));
  const document stats = document::from_json_file(directory / "stats");
  EXPECT_EQ(stats.at("l1_misses").as_unsigned(), 64);
  EXPECT_EQ(stats.at("l1_hit_rate").as_double(), 0);
  EXPECT_GT(stats.at("stall_cycles").at("vmcnt").as_unsigned(), 16 * 600);
  EXPECT_NEAR(stats.at("occupancy").as_double(), 16.0 / (64 * 40), 0.001);
}

TEST_F(TimedOutput, TheTimelineHasEveryDispatchWaveAndTransaction) {
  EXPECT_STATUS(run_copy_kernel({"--timeline", "timeline.json", "--waves", "signals.vcd"}), 0);
  std::map<std::string, unsigned> counts;
  for (const document& event : document::from_json_file(directory / "timeline.json").at("traceEvents").get_elements()) {
    const std::string phase = event.at("ph").as_string();
    if (phase != "M") ++counts[phase + " " + event.at(phase == "X" ? "cat" : "name").as_string()];
  }
  EXPECT_THAT(counts, testing::IsSupersetOf(std::map<std::string, unsigned>{
                          {"X queue", 1}, {"X wave", 16}, {"b global_load_dword", 16}, {"e global_store_dword", 16}}));
  EXPECT_THAT(read("signals.vcd"), AllOf(HasSubstr("32 w resident_waves"), HasSubstr("\nb10000 w\n")));
}

TEST_F(TimedOutput, TheErrorNamesAnInvalidParameter) {
  write("config", R"({"timing": {"l1_bytes": 3000}})");
  const process_result result = run_copy_kernel({"--config", "config"});
  EXPECT_STATUS(result, 2);
  EXPECT_THAT(result.errors, HasSubstr("l1_bytes is 3000, but must be a power of two"));
}

}  // namespace
}  // namespace wave64::test
