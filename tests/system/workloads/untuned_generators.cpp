// Held-out kernels that estimate the model's speed on arbitrary code. Do not tune the model on them.
#include <cmath>
#include <numbers>
#include <numeric>

#include <wave64/tests/system/workloads/generators.h>

namespace wave64::test {
namespace {

void generate_attention(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 256, 16'384), count = select_by_size(size, 32, 512);
  job.add_dispatch(
      "attend", {n}, {128},
      {job.add_input("queries", job.generate_floats(8 * n, -1, 1)),
       job.add_input("keys", job.generate_floats(8 * count, -1, 1)),
       job.add_input("values", job.generate_floats(4 * count)),
       job.mark_output(job.add_zeroed<float>("out", 4 * n), 1e-4), make_value_argument(static_cast<i32>(count))});
}

void generate_base64(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 1024, 1 << 22);
  job.add_dispatch(
      "encode", {n}, {256},
      {job.add_input("bytes", job.generate_integers<u8>(3 * n)), job.mark_output(job.add_zeroed<u8>("text", 4 * n))});
}

void generate_bfs(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 1024, 1 << 19);
  std::vector<u32> edge_offsets = job.generate_integers<u32>(n + 1, 2, 10), depth(n);
  std::exclusive_scan(edge_offsets.begin(), edge_offsets.end(), edge_offsets.begin(), 0U);
  depth[0] = 1;
  const std::array buffers{job.add_input("start", edge_offsets),
                           job.add_input("edges", job.generate_integers<u32>(edge_offsets.back(), 0, n - 1)),
                           job.mark_output(job.add_input("depth", depth))};
  const std::array frontiers{job.add_zeroed<u32>("even", n), job.add_input("odd", depth)};
  for (u32 level = 1; level <= 10; ++level) {
    job.add_dispatch("expand", {n}, {256},
                     {buffers[0], buffers[1], frontiers.at(level % 2), frontiers.at(1 - level % 2), buffers[2],
                      make_value_argument(level)});
  }
}

void generate_dct(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 64, 2048);
  std::vector<i32> basis;
  for (int frequency = 0; frequency < 8; ++frequency) {
    for (int position = 0; position < 8; ++position)
      basis.push_back(static_cast<i32>(512 * std::cos((2 * position + 1) * frequency * std::numbers::pi / 16)));
  }
  job.add_dispatch("transform", {n, n}, {8, 8},
                   {job.add_input("in", job.generate_integers<i16>(n * n, 0, 1023)), job.add_input("basis", basis),
                    job.mark_output(job.add_zeroed<i16>("out", n * n)), make_value_argument(static_cast<i32>(n))});
}

void generate_lattice(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 64, 1024);
  const std::string even = job.mark_output(job.add_input("even", job.generate_floats(9 * n * n, 0.1, 0.2)), 1e-5);
  const std::string odd = job.add_zeroed<float>("odd", 9 * n * n);
  job.add_dispatch("flow", {n, n}, {64, 2}, {even, odd, make_value_argument(static_cast<i32>(n))});
  job.add_dispatch("flow", {n, n}, {64, 2}, {odd, even, make_value_argument(static_cast<i32>(n))});
}

void generate_resize(job_writer& job, workload_size size) {
  const u32 n = select_by_size(size, 24, 768), output_size = n * 8 / 3;
  job.add_dispatch("enlarge", {output_size, output_size}, {16, 16},
                   {job.add_input("in", job.generate_integers<u8>(4 * n * n)),
                    job.mark_output(job.add_zeroed<float>("out", 4 * output_size * output_size), 1e-5),
                    make_value_argument(static_cast<i32>(n)), make_value_argument(0.375F)});
}

}  // namespace

const generator_map& get_untuned_generators() {
  static const generator_map generators{
      {"attention", generate_attention}, {"base64", generate_base64}, {"bfs", generate_bfs}, {"dct", generate_dct},
      {"lattice", generate_lattice},     {"resize", generate_resize}};
  return generators;
}

}  // namespace wave64::test
