// Random kernels must give the bits that the same source gives on the host. WAVE64_RANDOM_KERNELS sets how many each
// test runs, and WAVE64_FIRST_SEED the first seed.
#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/system/kernels/host_run.h>
#include <wave64/tests/system/kernels/random_kernel.h>

namespace wave64::test {
namespace {

constexpr unsigned optimisation_level_count = 4;

u64 get_environment_number(const char* variable, u64 default_value) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? std::stoull(value) : default_value;
}

/// Random bits, mixed with the edge values of each width.
std::vector<u64> generate_random_slots(std::size_t count) {
  constexpr std::array<u64, 8> edges{0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000, 0x7ff00000, 0x7c008000};
  std::mt19937_64 random(1);
  const auto random_dword = [&] { return random() % 3 == 0 ? edges.at(random() % edges.size()) : random() >> 32; };
  std::vector<u64> slots(count);
  for (u64& slot : slots) slot = random_dword();
  for (u64& slot : slots) slot |= random_dword() << 32;
  return slots;
}

class RandomKernels : public testing::TestWithParam<std::tuple<isa::target, unsigned>> {};

TEST_P(RandomKernels, MatchTheHost) {
  using namespace random_layout;
  const auto [target, level] = GetParam();
  const u64 count = get_environment_number("WAVE64_RANDOM_KERNELS", 2);
  const u64 first_seed = get_environment_number("WAVE64_FIRST_SEED", 0) +
                         count * (static_cast<unsigned>(target) * optimisation_level_count + level);
  // For gfx701 LLVM computes half in float, and does not round each operation.
  const bool has_half = target != isa::target::gfx701;

  kernel_batch batch{{},
                     workgroup_count,
                     workgroup_size,
                     generate_random_slots(input_slot_count),
                     generate_random_slots(count * output_slot_count)};
  std::string source;
  for (std::size_t n = 0; n < count; ++n) {
    source += generate_random_kernel(first_seed + n, n, has_half);
    batch.kernels.push_back(fmt::format("k{}", first_seed + n));
  }
  const temporary_directory directory;
  write_file(directory / "kernels.cl", source);

  string_list options{"-cl-std=CL2.0",
                      "-cl-no-stdinc",
                      "-include",
                      WAVE64_RANDOM_PRELUDE,
                      "-fno-strict-aliasing",
                      "-ffp-contract=off",
                      "-cl-fp32-correctly-rounded-divide-sqrt",
                      "-Xclang",
                      "-fdenormal-fp-math-f32=ieee"};
  const std::vector<u64> expected = run_on_host(batch, directory / "kernels.cl", options);
  options.push_back(fmt::format("-O{}", level));
  const std::vector<u64> actual = run_on_gpu(batch, directory / "kernels.cl", target, options);

  ASSERT_TRUE(expected != batch.output);
  for (std::size_t n = 0; n < count; ++n) {
    const auto get_kernel_output = [n](const std::vector<u64>& buffer) {
      return std::span(buffer).subspan(n * output_slot_count, output_slot_count);
    };
    const auto [actual_it, expected_it] = std::ranges::mismatch(get_kernel_output(actual), get_kernel_output(expected));
    if (actual_it == get_kernel_output(actual).end()) continue;
    const auto slot = actual_it - get_kernel_output(actual).begin();
    ADD_FAILURE() << fmt::format("result {} of work-item {} is {:#x}; expected {:#x}, as on the host, in\n{}",
                                 slot % results_per_item, slot / results_per_item, *actual_it, *expected_it,
                                 generate_random_kernel(first_seed + n, n, has_half));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomKernels,
                         testing::Combine(testing::ValuesIn(isa::all_targets),
                                          testing::Range(0U, optimisation_level_count)),
                         [](const auto& test) {
                           return fmt::format("{}_O{}", isa::to_string(std::get<0>(test.param)),
                                              std::get<1>(test.param));
                         });

}  // namespace
}  // namespace wave64::test
