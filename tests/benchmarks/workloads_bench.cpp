// ./dev bench workloads [NAME...] [OPTION...]
// Times the large workloads under `wave64 run`, with the given options, and under PoCL on one thread. Without a NAME,
// also compares the instruction rates of the untuned kernels and ROCm's libraries with that of the tuned workloads.
#include <algorithm>

#include <systemc>

#include <wave64/tests/benchmarks/timed_jobs.h>
#include <wave64/tests/benchmarks/timed_library.h>
#include <wave64/tests/system/workloads/pocl_reference.h>

namespace wave64::test {
namespace {

struct timed_reference {
  pocl_reference reference;
  double cpu_seconds = INFINITY;

  void run() { cpu_seconds = std::min(cpu_seconds, reference.run()); }
};

/// Prints a table row per workload, and returns the geometric mean of their instruction rates.
double measure_against_pocl(const std::vector<std::string>& names, const std::vector<std::string>& options) {
  fmt::print("{:12}{:>15}{:>12}{:>12}{:>12}{:>9}\n", "workload", "M wave-instr.", "M a second", "wave64 ms", "PoCL ms",
             "ratio");
  std::vector<double> rates;
  std::vector<double> ratios;
  for (const std::string& name : names) {
    timed_job model{write_bench_job(name), options};
    timed_reference native{pocl_reference(model.job_file)};
    run_interleaved(native, model);
    fmt::print("{:12}{:15.2f}{:12.1f}{:12.1f}{:12.1f}{:9.2f}\n", name, model.instruction_count / 1e6,
               rates.emplace_back(model.get_mips()), 1e3 * model.cpu_seconds, 1e3 * native.cpu_seconds,
               ratios.emplace_back(model.cpu_seconds / native.cpu_seconds));
    std::fflush(stdout);
  }
  fmt::print("{:27}{:12.1f}{:33.2f}\n", "geometric mean", compute_geometric_mean(rates),
             compute_geometric_mean(ratios));
  return compute_geometric_mean(rates);
}

double measure_library(std::string_view library, const std::vector<std::string>& cases,
                       const std::vector<std::string>& options) {
  fmt::print("{:12}{:>15}{:>12}{:>12}\n", library, "M wave-instr.", "M a second", "wave64 ms");
  std::vector<double> rates;
  for (const std::string& name : cases) {
    timed_library_call call(name, options);
    run_interleaved(call);
    fmt::print("{:12}{:15.2f}{:12.1f}{:12.1f}\n", name, call.instruction_count / 1e6,
               rates.emplace_back(call.instruction_count / call.cpu_seconds / 1e6), 1e3 * call.cpu_seconds);
    std::fflush(stdout);
  }
  fmt::print("{:27}{:12.1f}\n", "geometric mean", compute_geometric_mean(rates));
  return compute_geometric_mean(rates);
}

void measure_all(const std::vector<std::string>& options) {
  const double baseline_rate = measure_against_pocl(get_workload_names(), options);
  const auto print_relative_rate = [&](double rate) {
    fmt::print("{:.0f}% of the tuned workloads' rate\n", 100 * rate / baseline_rate);
  };
  fmt::print("\n");
  print_relative_rate(measure_against_pocl(get_untuned_workload_names(), options));
  fmt::print("\n");
  print_relative_rate(measure_library("rocPRIM", {"reduce", "scan", "radix_sort", "merge_sort"}, options));
  fmt::print("\n");
  print_relative_rate(measure_library("rocRAND", {"philox", "xorwow", "mrg32k3a", "mtgp32", "sobol"}, options));
}

}  // namespace
}  // namespace wave64::test

int sc_main(int argc, char** argv) {
  char** const first_option =
      std::find_if(argv + 1, argv + argc, [](const char* argument) { return argument[0] == '-'; });
  if (first_option == argv + 1) {
    wave64::test::measure_all({first_option, argv + argc});
  } else {
    wave64::test::measure_against_pocl({argv + 1, first_option}, {first_option, argv + argc});
  }
  return 0;
}
