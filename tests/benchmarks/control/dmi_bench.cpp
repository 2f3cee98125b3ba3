// ./dev bench dmi [NAME...]
// Times the large workloads against the same RAM with and without DMI.
#include <algorithm>
#include <cmath>
#include <ctime>

#include <fmt/core.h>

#include <wave64/platform/job/job_runner.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/benchmarks/timed_jobs.h>

namespace wave64::test {
namespace {

/// Prints the workload's table row. Returns its minimum CPU time without DMI divided by that with DMI.
double measure_dmi_speedup(machine& host, const std::string& name) {
  const job job_spec = read_job(write_bench_job(name));
  const code_object code(read_code(job_spec.code, std::nullopt, job_spec.compile_options));
  std::array<double, 2> min_seconds{INFINITY, INFINITY};
  std::optional<std::size_t> first_hash;
  for (int round = 0; round < 2 * timed_round_count; ++round) {
    host.ram.allow_dmi(round % 2 == 0);
    job_runner runner(host, job_spec, code);
    const std::clock_t start = std::clock();
    runner.run([](double /*fraction*/) {});
    double& seconds = min_seconds.at(round % 2 == 0 ? 0 : 1);
    seconds = std::min(seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);

    std::size_t hash = 0;
    for (std::size_t buffer = 0; buffer < job_spec.buffers.size(); ++buffer) {
      const std::span bytes = runner.get_buffer_bytes(buffer);
      hash = 31 * hash + std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    if (hash != first_hash.value_or(hash)) throw std::runtime_error(name + " has different results without DMI");
    first_hash = hash;
  }
  fmt::print("{:12}{:12.1f}{:14.1f}{:9.2f}\n", name, 1e3 * min_seconds[0], 1e3 * min_seconds[1],
             min_seconds[1] / min_seconds[0]);
  std::fflush(stdout);
  return min_seconds[1] / min_seconds[0];
}

}  // namespace
}  // namespace wave64::test

int sc_main(int argc, char** argv) {
  const auto names = argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : wave64::test::get_workload_names();
  wave64::gpu_config config;
  config.memory_bytes = wave64::u64{64} << 30;  // Job buffers are freed only with the machine.
  wave64::machine host("machine", config, wave64::protocol_checks::off);
  fmt::print("{:12}{:>12}{:>14}{:>9}\n", "workload", "DMI ms", "no DMI ms", "ratio");
  std::vector<double> ratios;
  ratios.reserve(names.size());
  for (const std::string& name : names) ratios.push_back(wave64::test::measure_dmi_speedup(host, name));
  fmt::print("{:38}{:9.2f}\n", "geometric mean", wave64::test::compute_geometric_mean(ratios));
  return 0;
}
