// Measures the process's wall time and peak memory for a job from a code object, with one wave and with a million.
#include <algorithm>

#include <systemc>

#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/support/program.h>

namespace wave64::test {
namespace {

void measure_job(const temporary_directory& directory, u32 wave_count, std::size_t run_count) {
  write_file(directory / "job.json", fmt::format(R"({{"code": "code.hsaco",
    "buffers": {{"out": {{"type": "u32", "count": 64, "expect": {{"step": 1}}}}}},
    "dispatches": [{{"kernel": "lanes", "grid": [{}], "workgroup": [64], "args": ["out"]}}]}})",
                                                 64 * wave_count));
  std::vector<process_result> results(run_count);
  for (process_result& run : results) {
    run = run_wave64({"run", directory / "job.json"});
    if (run.status != 0) throw std::runtime_error(run.errors);
  }
  std::ranges::sort(results, {}, &process_result::wall_seconds);
  const process_result& median = results[run_count / 2];
  fmt::print("{:8}{:12.1f}{:12.1f}\n", wave_count, 1e3 * median.wall_seconds,
             static_cast<double>(median.peak_bytes) / 1e6);
}

}  // namespace
}  // namespace wave64::test

int sc_main(int /*argc*/, char** /*argv*/) {
  const wave64::temporary_directory directory;
  wave64::write_file(directory / "lanes.cl",
                     "kernel void lanes(global uint *out) { out[get_local_id(0)] = get_local_id(0); }");
  wave64::write_file(directory / "code.hsaco", wave64::compile(directory / "lanes.cl", std::nullopt));
  fmt::print("{:>8}{:>12}{:>12}\n", "waves", "median ms", "peak MB");
  wave64::test::measure_job(directory, 1, 21);
  wave64::test::measure_job(directory, 1'000'000, 3);
  return 0;
}
