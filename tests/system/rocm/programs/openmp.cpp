// A reduction under clang's OpenMP offload.
#include <omp.h>
#include <vector>

#include "check.h"

void offload() {
  constexpr long count = 10'000;
  std::vector<long> squares(count);
  long* const data = squares.data();
  long sum = 0;
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
#pragma omp target teams distribute parallel for map(from : data[0 : count]) reduction(+ : sum)
  for (long i = 0; i < count; ++i) sum += data[i] = i * i;

  CHECK(on_host == 0);
  CHECK(sum == (count - 1) * count * (2 * count - 1) / 6);
  for (long i = 0; i < count; ++i) CHECK(squares[i] == i * i);
}

int main(int /*argc*/, char** argv) { run_cases({CASE(offload)}, argv); }
