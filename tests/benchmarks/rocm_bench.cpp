// Measures one HIP kernel under `wave64 exec` and `wave64 run`, an entire HIP process, an idle GPU, and the cost of an
// operation as the number of live objects grows.
#include <algorithm>
#include <cmath>

#include <systemc>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/system/rocm/exec.h>

namespace wave64::test {
namespace {

constexpr const char* timed_program = WAVE64_HIP_PROGRAMS "/timed";
constexpr int repeat_count = 5;

process_result require_success(process_result result) {
  if (result.status != 0) throw std::runtime_error(result.errors);
  return result;
}

struct min_times {
  double wall = INFINITY;
  double cpu = INFINITY;

  void add(const document& stats) {
    wall = std::min(wall, stats.at("host_wall_seconds").as_double());
    cpu = std::min(cpu, stats.at("host_cpu_seconds").as_double());
  }
};

void compare_with_run(std::string_view name, u32 work_item_count, u32 round_count, u32 launch_count) {
  const temporary_directory directory;
  const std::vector dispatches(
      launch_count,
      fmt::format(R"({{"kernel": "hash_values", "grid": [{}], "workgroup": [256], "args": ["x", {{"u32": {}}}]}})",
                  work_item_count, round_count));
  write_file(directory / "job.json",
             fmt::format(R"({{"code": {}, "buffers": {{"x": {{"type": "u32", "count": {}}}}}, "dispatches": [{}]}})",
                         quote_json(WAVE64_HIP_PROGRAMS "/timed.co"), work_item_count,
                         format_list(dispatches, std::identity{})));
  const std::vector<std::string> command{timed_program, std::to_string(work_item_count), std::to_string(round_count),
                                         std::to_string(launch_count)};
  min_times run;
  min_times exec;
  for (int i = 0; i < repeat_count; ++i) {
    require_success(run_wave64({"run", directory / "job.json", "--stats", directory / "stats.json"}));
    run.add(document::from_json_file(directory / "stats.json"));
    exec.add(document::from_json(require_success(run_exec({}, command)).output, timed_program));
  }
  fmt::print("{:26}{:10.1f}{:9.1f}{:7.2f}{:10.1f}{:9.1f}{:7.2f}\n", name, 1e3 * exec.wall, 1e3 * run.wall,
             exec.wall / run.wall, 1e3 * exec.cpu, 1e3 * run.cpu, exec.cpu / run.cpu);
}

void measure_process() {
  min_times best;
  for (int i = 0; i < repeat_count; ++i) {
    const process_result result = require_success(run_exec({}, {timed_program, "256", "0", "0"}));
    best = {std::min(best.wall, result.wall_seconds), std::min(best.cpu, result.cpu_seconds)};
  }
  fmt::print("a HIP program of one kernel, as a whole process: {:.0f} ms, {:.0f} ms of CPU\n", 1e3 * best.wall,
             1e3 * best.cpu);
  const std::string output = require_success(run_exec({}, {timed_program, "256", "0", "0", "idle"})).output;
  fmt::print("an idle GPU: {:.2f}% of a core\n", 100 * std::stod(output.substr(output.find('\n'))));
}

void measure_scaling() {
  fmt::print("\nus per operation: wall time, and CPU time outside the calling thread\n{:18}{:>18}{:>18}{:>18}\n", "",
             "creation", "launch", "destruction");
  for (const std::string kind : {"device", "pinned", "managed", "registered", "event", "stream"}) {
    // HIP allocates a buffer for kernel arguments with each stream.
    const u32 scale = kind == "stream" ? 4 : 400;
    for (const u32 count : {scale, 10 * scale, 100 * scale}) {
      fmt::print("{:>6} {:11}{}", count, kind,
                 require_success(run_exec({}, {WAVE64_HIP_PROGRAMS "/scaling", kind, std::to_string(count)})).output);
    }
  }
}

}  // namespace
}  // namespace wave64::test

int sc_main(int /*argc*/, char** /*argv*/) {
  fmt::print("{:26}{:>10}{:>9}{:>7}{:>10}{:>9}{:>7}\n", "ms, best of 5", "exec wall", "run wall", "ratio", "exec CPU",
             "run CPU", "ratio");
  wave64::test::compare_with_run("arithmetic", 1 << 18, 1000, 1);
  wave64::test::compare_with_run("streaming through 128 MiB", 1 << 25, 0, 1);
  wave64::test::compare_with_run("500 short launches", 1 << 16, 0, 500);
  wave64::test::measure_process();
  wave64::test::measure_scaling();
  return 0;
}
