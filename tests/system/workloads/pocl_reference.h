// Runs a job as native code under PoCL on one thread, for the expected results and the baseline speed.
#pragma once

#include <filesystem>
#include <memory>

namespace wave64::test {

class pocl_reference {
public:
  explicit pocl_reference(const std::filesystem::path& job_file);
  ~pocl_reference();

  /// Resets the buffers to their initial contents, runs the dispatches, and returns their CPU seconds.
  double run();
  /// Overwrites the job's `expect` files with the results of the last run.
  void write_expected();

private:
  struct impl;
  std::unique_ptr<impl> impl_;
};

}  // namespace wave64::test
