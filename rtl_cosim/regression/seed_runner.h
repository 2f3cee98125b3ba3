// Runs one seed of a regression as a process of its own, and keeps the result in the seed's directory.
#pragma once

#include <wave64/rtl_cosim/coverage/coverage_file.h>

namespace wave64::cosim {

/// All that a worker needs, on any host that shares the directory.
struct seed_job {
  std::vector<std::string> command;  ///< `wave64 cosim`, without the seed and the output files
  std::filesystem::path directory;   ///< Absolute. Results of other RTL or options are never in it
  u64 timeout_seconds = 0;           ///< 0 means no limit

  std::filesystem::path get_seed_directory(u64 seed) const;
};

struct seed_result {
  /// Why the seed has no verdict. Empty if it has passed or failed.
  std::string error;
  std::string log_tail{};
  double seconds = 0;
  coverage_file contents{};
};

/// Whether the seed has passed or failed, so that it need not run again.
bool has_verdict(const seed_job& job, u64 seed);
/// Does nothing if the seed has a verdict. Of several processes that call it, one runs the seed and the others wait.
void run_seed(const seed_job& job, u64 seed);
seed_result read_seed_result(const seed_job& job, u64 seed);

}  // namespace wave64::cosim
