// Measures the time from `wave64 vm` to a first kernel's result, and kernels under `vm` and under `exec`.
#include <algorithm>
#include <cmath>
#include <sstream>

#include <systemc>

#include <wave64/platform/os/document.h>
#include <wave64/tests/system/linux/vm.h>
#include <wave64/tests/system/rocm/exec.h>

namespace wave64::test {
namespace {

constexpr const char* timed_program = WAVE64_HIP_PROGRAMS "/timed";
constexpr int repeat_count = 3;

process_result check_status(process_result result) {
  if (result.status != 0) throw std::runtime_error(result.errors);
  return result;
}

void measure_first_result() {
  double boot_seconds = INFINITY;
  double result_seconds = INFINITY;
  for (int i = 0; i < repeat_count; ++i) {
    boot_seconds = std::min(boot_seconds, check_status(run_vm({}, {"true"})).wall_seconds);
    result_seconds = std::min(result_seconds, check_status(run_vm({}, {timed_program, "256", "0", "1"})).wall_seconds);
  }
  fmt::print("from command to exit, best of {}: {:.1f} s for `true`, {:.1f} s for a HIP program of one kernel\n\n",
             repeat_count, boot_seconds, result_seconds);
}

double get_min_wall_seconds(const std::string& output) {
  double seconds = INFINITY;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);)
    seconds = std::min(seconds, document::from_json(line, timed_program).at("host_wall_seconds").as_double());
  return seconds;
}

void compare_with_exec(std::string_view name, u32 work_item_count, u32 round_count, u32 launch_count) {
  const std::vector<std::string> command{"sh",
                                         "-ec",
                                         R"(for i in 1 2 3; do "$0" "$@"; done)",
                                         timed_program,
                                         std::to_string(work_item_count),
                                         std::to_string(round_count),
                                         std::to_string(launch_count)};
  const double vm = get_min_wall_seconds(check_status(run_vm({}, command)).output);
  const double exec = get_min_wall_seconds(check_status(run_exec({}, command)).output);
  fmt::print("{:26}{:9.0f}{:9.0f}{:7.2f}\n", name, 1e3 * vm, 1e3 * exec, vm / exec);
}

}  // namespace
}  // namespace wave64::test

int sc_main(int /*argc*/, char** /*argv*/) {
  wave64::test::measure_first_result();
  fmt::print("{:26}{:>9}{:>9}{:>7}\n", "wall time in ms, best of 3", "vm", "exec", "ratio");
  wave64::test::compare_with_exec("a long kernel", 1 << 18, 30000, 1);
  wave64::test::compare_with_exec("streaming through 128 MiB", 1 << 25, 0, 1);
  wave64::test::compare_with_exec("500 short launches", 1 << 16, 0, 500);
  return 0;
}
