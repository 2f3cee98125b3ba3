// ./dev bench scaling
// How the large workloads' time scales with host vector width, host threads, compute unit count and input size.
#include <algorithm>

#include <systemc>

#include <wave64/platform/os/output_files.h>
#include <wave64/tests/benchmarks/timed_jobs.h>
#include <wave64/tlm/vector_path.h>

namespace wave64::test {
namespace {

class ratio_column {
public:
  void print(double ratio) { fmt::print("{:16.2f}", ratios_.emplace_back(ratio)); }
  void print_mean() const { fmt::print("{:16.2f}", compute_geometric_mean(ratios_)); }

private:
  std::vector<double> ratios_;
};

timed_job make_job_with_cu_count(unsigned compute_units, const std::filesystem::path& job_file) {
  const std::filesystem::path config = job_file.parent_path() / fmt::format("{}-units.json", compute_units);
  write_file(config, fmt::format(R"({{"compute_units": {}}})", compute_units));
  return {job_file, {"--config", config}};
}

void measure_scaling() {
  // On a host without AVX-512, this compares its two fastest vector paths.
  const std::vector<vector_path> paths = get_host_vector_paths();
  const std::string narrower_path(to_string(paths.at(paths.size() > 1 ? 1 : 0)));
  fmt::print("{:15}{:>16}{:>16}{:>16}{:>16}\n", "workload", narrower_path + " time", "2 threads speed",
             "304/4 CUs time", "10x input time");
  ratio_column vectors, threads, card, input;
  for (const std::string& name : get_workload_names()) {
    timed_job baseline{write_bench_job(name)};
    timed_job narrow{baseline.job_file, {"--host-vectors", narrower_path}};
    timed_job two_threads{baseline.job_file, {"--threads", "2"}};
    timed_job small_card = make_job_with_cu_count(4, baseline.job_file);
    timed_job large_card = make_job_with_cu_count(304, baseline.job_file);
    run_interleaved(baseline, narrow, two_threads, small_card, large_card);
    fmt::print("{:15}", name);
    vectors.print(narrow.cpu_seconds / baseline.cpu_seconds);
    threads.print(baseline.wall_seconds / two_threads.wall_seconds);
    card.print(large_card.cpu_seconds / small_card.cpu_seconds);
    if (supports_tenth_size(name)) {
      timed_job full_size{baseline.job_file};
      timed_job tenth{write_bench_job(name, workload_size::tenth)};
      run_interleaved(full_size, tenth);
      input.print(full_size.cpu_seconds / tenth.cpu_seconds);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  fmt::print("{:15}", "geometric mean");
  for (const ratio_column* column : {&vectors, &threads, &card, &input}) column->print_mean();
  fmt::print("\n");
}

}  // namespace
}  // namespace wave64::test

int sc_main(int /*argc*/, char** /*argv*/) {
  wave64::test::measure_scaling();
  return 0;
}
