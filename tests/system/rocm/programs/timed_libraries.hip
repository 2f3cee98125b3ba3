// timed_libraries CASE ROUNDS: prints the simulator's CPU seconds for ROUNDS library calls, after one warm-up call.
#include <functional>
#include <rocprim/rocprim.hpp>
#include <rocrand/rocrand.h>

#include "clocks.h"
#include "device_array.h"

constexpr size_t count = 1 << 22;
int round_count = 0;

void measure_rounds(const std::function<void()>& call) {
  call();
  synchronize_device();
  const double start = read_simulator_cpu_seconds();
  for (int round = 0; round < round_count; ++round) call();
  synchronize_device();
  std::printf("%.9f\n", read_simulator_cpu_seconds() - start);
}

/// With a null `storage`, `algorithm(storage, bytes, in, out)` sets `bytes` to the size of its temporary storage.
template <class Algorithm>
void measure_primitive(Algorithm algorithm) {
  const device_array<unsigned> in(generate_random_values(count));
  const device_array<unsigned> out(count);
  size_t bytes = 0;
  HIP(algorithm(nullptr, bytes, in.data(), out.data()));
  const device_array<char> storage(bytes);
  measure_rounds([&] { HIP(algorithm(storage.data(), bytes, in.data(), out.data())); });
}

void reduce() {
  measure_primitive([](void* storage, size_t& bytes, unsigned* in, unsigned* out) {
    return rocprim::reduce(storage, bytes, in, out, count, rocprim::plus<unsigned>());
  });
}
void scan() {
  measure_primitive([](void* storage, size_t& bytes, unsigned* in, unsigned* out) {
    return rocprim::inclusive_scan(storage, bytes, in, out, count, rocprim::plus<unsigned>());
  });
}
void radix_sort() {
  measure_primitive([](void* storage, size_t& bytes, unsigned* in, unsigned* out) {
    return rocprim::radix_sort_keys(storage, bytes, in, out, count / 2);
  });
}
void merge_sort() {
  measure_primitive([](void* storage, size_t& bytes, unsigned* in, unsigned* out) {
    return rocprim::merge_sort(storage, bytes, in, out, count / 8);
  });
}

/// Uniform and normal floats.
template <rocrand_rng_type Type>
void measure_generator() {
  rocrand_generator generator = nullptr;
  const device_array<float> out(count);
  CHECK(rocrand_create_generator(&generator, Type) == ROCRAND_STATUS_SUCCESS);
  measure_rounds([&] {
    CHECK(rocrand_generate_uniform(generator, out.data(), count) == ROCRAND_STATUS_SUCCESS);
    CHECK(rocrand_generate_normal(generator, out.data(), count, 0, 1) == ROCRAND_STATUS_SUCCESS);
  });
  CHECK(rocrand_destroy_generator(generator) == ROCRAND_STATUS_SUCCESS);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases{CASE(reduce),
                                                CASE(scan),
                                                CASE(radix_sort),
                                                CASE(merge_sort),
                                                {"philox", measure_generator<ROCRAND_RNG_PSEUDO_PHILOX4_32_10>},
                                                {"xorwow", measure_generator<ROCRAND_RNG_PSEUDO_XORWOW>},
                                                {"mrg32k3a", measure_generator<ROCRAND_RNG_PSEUDO_MRG32K3A>},
                                                {"mtgp32", measure_generator<ROCRAND_RNG_PSEUDO_MTGP32>},
                                                {"sobol", measure_generator<ROCRAND_RNG_QUASI_SOBOL32>}};
  CHECK(argc == 3 && cases.count(argv[1]) == 1);
  round_count = std::atoi(argv[2]);
  cases.at(argv[1])();
}
