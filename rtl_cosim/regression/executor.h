// Runs the seeds of a regression on this host's cores, or as a Slurm job array.
#pragma once

#include <functional>
#include <span>

#include <wave64/rtl_cosim/regression/seed_runner.h>

namespace wave64::cosim {

struct executor_options {
  /// The most seeds that run at once. 0 means one for each core, or as many as Slurm allows.
  unsigned job_count = 0;
  /// Once it is true, no further seed starts, and a Slurm job is cancelled.
  bool (*is_cancelled)() = [] { return false; };
  /// Called with the fraction of the seeds that have ended, by one thread at a time.
  std::function<void(double)> show_progress = [](double) {};
  std::function<void(std::string_view)> notify = [](std::string_view) {};

  std::vector<std::string> sbatch_options{};
  /// It must call `run_slurm_task` with the two arguments that are appended to it.
  std::vector<std::string> task_command{};
};

// Both return once every seed has ended, with or without a verdict.
void run_seeds_locally(const seed_job& job, std::span<const u64> seeds, const executor_options& options);
void run_seeds_with_slurm(const seed_job& job, std::span<const u64> seeds, const executor_options& options);

/// Runs the seeds of one element of the job array.
void run_slurm_task(const std::filesystem::path& task_file, u64 task_index);

}  // namespace wave64::cosim
