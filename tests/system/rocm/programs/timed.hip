// timed ITEMS ROUNDS LAUNCHES [idle]: prints measurements for tests/benchmarks/rocm_bench.cpp.
#include <unistd.h>

#include "clocks.h"
#include "device_array.h"

extern "C" __global__ void hash_values(unsigned* x, unsigned round_count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = x[i];
  for (unsigned round = 0; round < round_count; ++round) value = (value ^ value >> 7) * 9 + round;
  x[i] = value + i;
}

/// Measures from the first launch to the completion of the last.
void measure_launches(unsigned item_count, unsigned round_count, unsigned launch_count) {
  const device_array<unsigned> x(item_count);
  hash_values<<<1, 64>>>(x.data(), 0);
  synchronize_device();
  const double wall = read_clock_seconds(CLOCK_MONOTONIC);
  const double cpu = read_simulator_cpu_seconds();
  for (unsigned launch = 0; launch < launch_count; ++launch)
    hash_values<<<item_count / 256, 256>>>(x.data(), round_count);
  synchronize_device();
  std::printf("{\"host_wall_seconds\": %.9f, \"host_cpu_seconds\": %.9f}\n", read_clock_seconds(CLOCK_MONOTONIC) - wall,
              read_simulator_cpu_seconds() - cpu);
}

/// Measures the fraction of a core that the process uses while it sleeps.
void measure_idle_load() {
  const double start = read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
  sleep(2);
  std::printf("%f\n", (read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - start) / 2);
}

int main(int argc, char** argv) {
  CHECK(argc >= 4);
  measure_launches(std::atoi(argv[1]), std::atoi(argv[2]), std::atoi(argv[3]));
  if (argc > 4) measure_idle_load();
}
