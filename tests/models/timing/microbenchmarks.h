// Measures a card's latencies and bandwidths with kernels under `wave64 run --timing at`.
#pragma once

#include <string>
#include <vector>

#include <wave64/models/gpu_config.h>
#include <wave64/platform/os/files.h>

namespace wave64::test {

/// A published hardware figure and the model's measurement.
struct comparison {
  std::string name;
  double published = 0;
  double measured = 0;
};

class microbenchmarks {
public:
  explicit microbenchmarks(std::string card);

  /// In cycles, compared with mt4g's figures for mi100, mi210 or mi300x.
  std::vector<comparison> measure_latencies();
  /// In GB/s, compared with rocprofiler-compute's figures for MI200.
  std::vector<comparison> measure_bandwidths();

  struct lds_cost {
    double cycles = 0;  ///< Per `ds_read_b32` on a saturated compute unit
    double conflicts = 0;
  };
  lds_cost measure_lds_reads(unsigned stride_dwords);

private:
  struct launch {
    std::string kernel;
    u32 bytes = 4096;
    u32 stride = 0;
    u32 warmup_iterations = 0;
    u32 iterations = 0;
    unsigned group_count = 1;
    unsigned group_size = 1;
  };
  struct measurement {
    double result = 0;
    double cycles = 0;
    double conflicts = 0;
  };

  measurement run(const launch& parameters);
  /// Returns the difference between runs of `2 * iterations` and `iterations`, which excludes start-up and cold misses.
  measurement measure_steady_state(launch parameters);

  std::string card_;
  gpu_config config_;
  temporary_directory directory_;
};

}  // namespace wave64::test
