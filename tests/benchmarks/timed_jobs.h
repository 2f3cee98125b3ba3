// Helpers shared by the benchmarks that run jobs.
#pragma once

#include <cmath>
#include <numeric>

#include <wave64/platform/os/document.h>
#include <wave64/tests/support/program.h>
#include <wave64/tests/system/workloads/workloads.h>

namespace wave64::test {

/// The number of interleaved runs of each compared benchmark. The minimum time of each is reported.
inline constexpr int timed_round_count = 9;

/// The job remains in the build directory, for profiling.
inline std::filesystem::path write_bench_job(const std::string& name, workload_size size = workload_size::large) {
  const std::filesystem::path directory = WAVE64_BENCH_JOBS;
  return write_workload(name, size, directory / (size == workload_size::large ? name : name + "-tenth"));
}

/// The minimum times over several runs of `wave64 run`.
struct timed_job {
  std::filesystem::path job_file;
  std::vector<std::string> options{};
  double cpu_seconds = INFINITY;
  double wall_seconds = INFINITY;
  double instruction_count = 0;

  void run() {
    const std::filesystem::path stats_file = job_file.parent_path() / "stats.json";
    std::vector<std::string> arguments{"run", job_file, "--stats", stats_file};
    arguments.insert(arguments.end(), options.begin(), options.end());
    const process_result result = run_wave64(arguments);
    if (result.status != 0) throw std::runtime_error(fmt::format("{} failed:\n{}", job_file.string(), result.errors));
    const document stats = document::from_json_file(stats_file);
    cpu_seconds = std::min(cpu_seconds, stats.at("host_cpu_seconds").as_double());
    wall_seconds = std::min(wall_seconds, stats.at("host_wall_seconds").as_double());
    instruction_count = stats.at("wave_instructions").as_double();
  }

  double get_mips() const { return instruction_count / cpu_seconds / 1e6; }
};

template <class... Timed>
void run_interleaved(Timed&... benchmarks) {
  for (int round = 0; round < timed_round_count; ++round) (benchmarks.run(), ...);
}

inline double compute_geometric_mean(const std::vector<double>& values) {
  const double log_sum = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                                               [](double value) { return std::log(value); });
  return std::exp(log_sum / static_cast<double>(values.size()));
}

}  // namespace wave64::test
