#include <map>

#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/document.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/models/timing/microbenchmarks.h>
#include <wave64/tests/support/program.h>

namespace wave64::test {

microbenchmarks::microbenchmarks(std::string card) : card_(std::move(card)), config_(gpu_named(card_).value()) {
  write_file(directory_ / "code", compile(WAVE64_TIMED_KERNELS "/micro.cl", config_.cu.target));
}

microbenchmarks::measurement microbenchmarks::run(const launch& parameters) {
  write_file(
      directory_ / "job.json",
      fmt::format(R"({{"code": "code",
    "buffers": {{"in": {{"type": "u8", "count": {0}}}, "out": {{"type": "u64", "count": 1, "save": "out"}}}},
    "dispatches": [{{"kernel": "{1}", "grid": [{2}], "workgroup": [{3}],
                     "args": ["in", "out", {{"u32": {0}}}, {{"u32": {4}}}, {{"u32": {5}}}, {{"u32": {6}}}]}}]}})",
                  parameters.bytes, parameters.kernel, parameters.group_count * parameters.group_size,
                  parameters.group_size, parameters.stride, parameters.warmup_iterations, parameters.iterations));
  const process_result process = run_wave64({"run", "job.json", "--gpu", card_, "--timing", "at", "--stats", "stats"},
                                            {.working_directory = directory_.path()});
  if (process.status != 0) throw std::runtime_error(process.errors);
  u64 result = 0;
  input_file(directory_ / "out").read(std::as_writable_bytes(std::span(&result, 1)));
  const document stats = document::from_json_file(directory_ / "stats");
  return {static_cast<double>(result), stats.at("cycles").as_double(), stats.at("lds_bank_conflicts").as_double()};
}

microbenchmarks::measurement microbenchmarks::measure_steady_state(launch parameters) {
  const measurement single_run = run(parameters);
  parameters.iterations *= 2;
  const measurement double_run = run(parameters);
  return {0, double_run.cycles - single_run.cycles, double_run.conflicts - single_run.conflicts};
}

std::vector<comparison> microbenchmarks::measure_latencies() {
  const std::map<std::string, std::array<double, 5>> mt4g{
      {"mi100", {50, 50, 136, 344, 703}}, {"mi210", {50, 53, 124, 302, 741}}, {"mi300x", {51, 48, 116, 288, 900}}};
  const auto& published = mt4g.at(card_);
  // Each chain is traversed once to warm up the caches. The last chain exceeds every card's L2.
  const auto measure_pointer_chase = [&](const char* kernel, u32 bytes) {
    return run({kernel, bytes, 64, bytes / 64, 256}).result;
  };
  return {{"LDS", published[0], measure_pointer_chase("lds_latency", 4 << 10)},
          {"scalar", published[1], measure_pointer_chase("scalar_latency", 4 << 10)},
          {"L1", published[2], measure_pointer_chase("global_latency", 8 << 10)},
          {"L2", published[3], measure_pointer_chase("global_latency", 256 << 10)},
          {"DRAM", published[4], measure_pointer_chase("global_latency", 16 << 20)}};
}

std::vector<comparison> microbenchmarks::measure_bandwidths() {
  constexpr u32 group_bytes = 256 * 64;
  const unsigned group_count = 4 * config_.compute_units;
  const auto measure_bandwidth = [&](const char* kernel, u32 bytes, u32 stride, u32 iterations) {
    const double seconds = measure_steady_state({kernel, bytes, stride, 0, iterations, group_count, 256}).cycles /
                           (1e6 * config_.clock_mhz);
    return 1e-9 * group_count * group_bytes * iterations / seconds;
  };
  return {{"HBM", 1389, measure_bandwidth("global_reads", 64 << 20, group_bytes, 3)},
          {"L2", 5016, measure_bandwidth("global_reads", 2 << 20, group_bytes, 3)},
          {"L1", 9226, measure_bandwidth("global_reads", 8 << 10, 0, 3)},
          {"LDS", 17715, measure_bandwidth("lds_reads", 4, 4, 3)}};
}

microbenchmarks::lds_cost microbenchmarks::measure_lds_reads(unsigned stride_dwords) {
  constexpr u32 iterations = 16;
  constexpr double read_count = 16 * 16 * iterations;
  const measurement cost = measure_steady_state({"lds_reads", 4, 4 * stride_dwords, 0, iterations, 1, 1024});
  return {cost.cycles / read_count, cost.conflicts / read_count};
}

}  // namespace wave64::test
