// ./dev bench timing
// Compares approximately-timed mode with published hardware measurements.
#include <fmt/core.h>
#include <systemc>

#include <wave64/tests/models/timing/microbenchmarks.h>

int sc_main(int /*argc*/, char** /*argv*/) {
  using wave64::test::microbenchmarks;
  const auto print = [](std::string_view card, const auto& comparisons, std::string_view unit) {
    for (const auto& [name, published, measured] : comparisons) {
      fmt::print("{:8}{:8}{:10.0f}{:10.0f}{:+8.1f}%  {}\n", card, name, published, measured,
                 100 * (measured / published - 1), unit);
    }
  };
  fmt::print("{:16}{:>10}{:>10}\n", "", "published", "model");
  for (const char* card : {"mi100", "mi210", "mi300x"})
    print(card, microbenchmarks(card).measure_latencies(), "cycles");
  microbenchmarks mi210("mi210");
  print("mi210", mi210.measure_bandwidths(), "GB/s");
  for (const unsigned stride : {1U, 2U, 3U, 4U, 8U, 16U, 32U}) {
    fmt::print("ds_read_b32 with a stride of {:2} dwords: {:5.2f} cycles\n", stride,
               mi210.measure_lds_reads(stride).cycles);
  }
  return 0;
}
