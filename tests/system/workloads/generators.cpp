#include <numeric>

#include <wave64/tests/system/workloads/generators.h>

namespace wave64::test {
namespace {

void generate_saxpy(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 10'007, 8'000'003);
  job.add_dispatch("saxpy", {(n + 255) / 256 * 256}, {256},
                   {make_value_argument(2.5F), job.add_input("x", job.generate_floats(n)),
                    job.mark_output(job.add_input("y", job.generate_floats(n)), 1e-6), make_value_argument(n)});
}

void generate_sgemm(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 64, 512);
  job.add_dispatch("sgemm", {n, n}, {16, 16},
                   {job.add_input("a", job.generate_floats(n * n)), job.add_input("b", job.generate_floats(n * n)),
                    job.mark_output(job.add_zeroed<float>("c", n * n), 1e-5), make_value_argument(n)});
}

void generate_reduce(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 20'011, 8'000'009);
  job.add_dispatch("sum", {256 * scale_by_size(size, 8, 2048)}, {256},
                   {job.add_input("in", job.generate_integers<u32>(n)),
                    job.mark_output(job.add_zeroed<u64>("total", 1)), R"({"local": 2048})", make_value_argument(n)});
}

void generate_histogram(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 30'011, 16'000'057);
  const auto clamped_normal = [normal = std::normal_distribution(128.0, 30.0)](auto& random) mutable {
    return std::clamp(normal(random), 0.0, 255.0);
  };
  job.add_dispatch("histogram", {256 * scale_by_size(size, 8, 512)}, {256},
                   {job.add_input("in", job.generate_values<u8>(n, clamped_normal)),
                    job.mark_output(job.add_zeroed<u32>("bins", 256)), make_value_argument(n)});
}

void generate_spmv(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 1024, 262'144, 128);
  std::vector<u32> row_offsets = job.generate_integers<u32>(n + 1, 0, 31);
  std::exclusive_scan(row_offsets.begin(), row_offsets.end(), row_offsets.begin(), 0U);
  job.add_dispatch(
      "spmv", {n}, {128},
      {job.add_input("start", row_offsets),
       job.add_input("column", job.generate_integers<u32>(row_offsets.back(), 0, n - 1)),
       job.add_input("value", job.generate_floats<double>(row_offsets.back())),
       job.add_input("x", job.generate_floats<double>(n)), job.mark_output(job.add_zeroed<double>("y", n), 1e-12)});
}

void generate_sobel(job_writer& job, workload_size size) {
  const u32 width = select_by_size(size, 128, 3840);
  const u32 height = scale_by_size(size, 72, 2160, 8);
  job.add_dispatch("sobel", {width, height}, {32, 8},
                   {job.add_input("in", job.generate_integers<u8>(width * height)),
                    job.mark_output(job.add_zeroed<u8>("out", width * height)),
                    make_value_argument(static_cast<i32>(width)), make_value_argument(static_cast<i32>(height))});
}

void generate_mandelbrot(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 64, 1024);
  job.add_dispatch("mandelbrot", {n, n}, {8, 8},
                   {job.mark_output(job.add_zeroed<u32>("out", n * n)),
                    make_value_argument(2.5F / static_cast<float>(n)), make_value_argument(256U)});
}

void generate_nbody(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 256, 8192);
  job.add_dispatch("potential", {n}, {256},
                   {job.add_input("body", job.generate_floats(4 * n)),
                    job.mark_output(job.add_zeroed<float>("out", n), 1e-4), make_value_argument(n)});
}

void generate_bitonic(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 1 << 10, 1 << 18);
  const std::string key = job.mark_output(job.add_input("key", job.generate_integers<u32>(n)));
  for (u32 block = 2; block <= n; block *= 2) {
    for (u32 stride = block / 2; stride > 0; stride /= 2) {
      job.add_dispatch("exchange", {n / 2}, {256}, {key, make_value_argument(block), make_value_argument(stride)});
    }
  }
}

void generate_options(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 2048, 1 << 21, 256);
  job.add_dispatch(
      "call_price", {n}, {256},
      {job.add_input("spot", job.generate_floats(n, 10, 90)), job.add_input("years", job.generate_floats(n, 0.1, 5)),
       job.mark_output(job.add_zeroed<float>("price", n), 1e-4)});
}

void generate_hashset(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 2048, 1 << 20);
  const std::vector<u64> distinct = job.generate_integers<u64>(n / 2, 1, std::numeric_limits<i64>::max());
  std::vector<u64> sampled_keys = job.generate_integers<u64>(n, 0, n / 2 - 1);
  for (u64& key : sampled_keys) key = distinct[key];
  const std::string keys = job.add_input("keys", sampled_keys);
  const std::string table = job.add_zeroed<u64>("table", n);
  const std::string count = job.add_zeroed<u32>("count", n);
  job.add_dispatch("insert", {n}, {256}, {keys, table, count, make_value_argument(n - 1)});
  job.add_dispatch("look_up", {n}, {256},
                   {keys, table, count, job.mark_output(job.add_zeroed<u32>("out", n)), make_value_argument(n - 1)});
}

void generate_median(job_writer& job, workload_size size) {
  const u32 n = scale_by_size(size, 256, 32'768, 64);
  const u32 window = select_by_size(size, 21, 63);
  job.add_dispatch("median", {n}, {64},
                   {job.add_input("in", job.generate_integers<u16>(n + window)),
                    job.mark_output(job.add_zeroed<u16>("out", n)), make_value_argument(window)});
}

}  // namespace

const generator_map& get_tuned_generators() {
  static const generator_map generators{
      {"bitonic", generate_bitonic},       {"hashset", generate_hashset}, {"histogram", generate_histogram},
      {"mandelbrot", generate_mandelbrot}, {"median", generate_median},   {"nbody", generate_nbody},
      {"options", generate_options},       {"reduce", generate_reduce},   {"saxpy", generate_saxpy},
      {"sgemm", generate_sgemm},           {"sobel", generate_sobel},     {"spmv", generate_spmv}};
  return generators;
}

bool supports_tenth_size(const std::string& name) {
  constexpr std::array names{"histogram", "median", "options", "reduce", "saxpy", "sobel", "spmv"};
  return std::ranges::count(names, name) != 0;
}

}  // namespace wave64::test
