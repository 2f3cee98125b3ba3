// libraries CASE...: compares the results of ROCm's libraries with the host's.
#include <algorithm>
#include <numeric>

// Makes rocRAND compile its engines for the host too.
#define FQUALIFIERS __forceinline__ __host__ __device__
#include <rocprim/rocprim.hpp>
#include <rocrand/rocrand.h>
#include <rocrand/rocrand_kernel.h>

#include "device_array.h"

/// rocPRIM's algorithms are called twice. The first call returns the size of their temporary storage.
template <class Algorithm>
void run_with_storage(Algorithm algorithm) {
  size_t bytes = 0;
  HIP(algorithm(nullptr, bytes));
  const device_array<char> storage(bytes);
  HIP(algorithm(storage.data(), bytes));
  synchronize_device();
}

void primitives() {
  for (const size_t count : {1000, 300'007}) {
    std::vector<unsigned> values = generate_random_values(count);
    const device_array<unsigned> in(values);
    const device_array<unsigned> out(count);
    const rocprim::plus<unsigned> plus;

    run_with_storage([&](void* storage, size_t& bytes) {
      return rocprim::reduce(storage, bytes, in.data(), out.data(), count, plus);
    });
    CHECK(out.copy_to_host()[0] == std::accumulate(values.begin(), values.end(), 0U));

    run_with_storage([&](void* storage, size_t& bytes) {
      return rocprim::inclusive_scan(storage, bytes, in.data(), out.data(), count, plus);
    });
    std::vector<unsigned> sums(count);
    std::partial_sum(values.begin(), values.end(), sums.begin());
    CHECK(out.copy_to_host() == sums);

    std::sort(values.begin(), values.end());
    run_with_storage([&](void* storage, size_t& bytes) {
      return rocprim::radix_sort_keys(storage, bytes, in.data(), out.data(), count);
    });
    CHECK(out.copy_to_host() == values);
    HIP(hipMemset(out.data(), 0, out.size_bytes()));
    run_with_storage([&](void* storage, size_t& bytes) {
      return rocprim::merge_sort(storage, bytes, in.data(), out.data(), count);
    });
    CHECK(out.copy_to_host() == values);
  }
}

constexpr unsigned long long seed = 64;

std::vector<unsigned> generate_on_device(rocrand_rng_type type, size_t count) {
  rocrand_generator generator = nullptr;
  const device_array<unsigned> out(count);
  CHECK(rocrand_create_generator(&generator, type) == ROCRAND_STATUS_SUCCESS);
  if (type != ROCRAND_RNG_QUASI_SOBOL32) CHECK(rocrand_set_seed(generator, seed) == ROCRAND_STATUS_SUCCESS);
  CHECK(rocrand_generate(generator, out.data(), count) == ROCRAND_STATUS_SUCCESS);
  std::vector<unsigned> values = out.copy_to_host();
  CHECK(rocrand_destroy_generator(generator) == ROCRAND_STATUS_SUCCESS);
  return values;
}

void generators() {
  constexpr size_t count = 4096;
  // Philox and Sobol produce one sequence. The other generators produce the first number of each subsequence.
  rocrand_device::philox4x32_10_engine philox(seed, 0, 0);
  for (const unsigned value : generate_on_device(ROCRAND_RNG_PSEUDO_PHILOX4_32_10, count)) CHECK(value == philox());

  unsigned directions[32];
  for (unsigned bit = 0; bit < 32; ++bit) directions[bit] = 1U << (31 - bit);
  rocrand_device::sobol32_engine<false> sobol(directions, 0);
  for (const unsigned value : generate_on_device(ROCRAND_RNG_QUASI_SOBOL32, count)) CHECK(value == sobol());

  const std::vector<unsigned> xorwow = generate_on_device(ROCRAND_RNG_PSEUDO_XORWOW, count);
  const std::vector<unsigned> mrg = generate_on_device(ROCRAND_RNG_PSEUDO_MRG32K3A, count);
  for (size_t i = 0; i < count; ++i) {
    CHECK(xorwow[i] == rocrand_device::xorwow_engine(seed, i, 0)());
    rocrand_device::mrg32k3a_engine engine(seed, i, 0);
    CHECK(mrg[i] == rocrand(&engine));
  }
}

int main(int /*argc*/, char** argv) { run_cases({CASE(primitives), CASE(generators)}, argv, synchronize_device); }
