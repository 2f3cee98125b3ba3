// ./dev bench check
// Times the large workloads with and without --check.
#include <systemc>

#include <wave64/tests/benchmarks/timed_jobs.h>

int sc_main(int /*argc*/, char** /*argv*/) {
  using namespace wave64::test;
  fmt::print("{:12}{:>12}{:>12}{:>9}\n", "workload", "plain ms", "--check ms", "ratio");
  for (const std::string& name : get_workload_names()) {
    timed_job baseline{write_bench_job(name)};
    timed_job checked{baseline.job_file, {"--check"}};
    run_interleaved(baseline, checked);
    fmt::print("{:12}{:12.1f}{:12.1f}{:9.2f}\n", name, 1e3 * baseline.cpu_seconds, 1e3 * checked.cpu_seconds,
               checked.cpu_seconds / baseline.cpu_seconds);
    std::fflush(stdout);
  }
  return 0;
}
