#include <atomic>
#include <future>
#include <mutex>
#include <sched.h>

#include <wave64/rtl_cosim/regression/executor.h>

namespace wave64::cosim {
namespace {

/// Unlike `hardware_concurrency`, it respects the affinity that a batch system has set.
unsigned count_usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

}  // namespace

void run_seeds_locally(const seed_job& job, std::span<const u64> seeds, const executor_options& options) {
  std::atomic<std::size_t> next_index = 0;
  std::mutex progress_mutex;
  double ended_count = 0;
  const auto run_remaining_seeds = [&] {
    for (std::size_t index = next_index++; index < seeds.size() && !options.is_cancelled(); index = next_index++) {
      run_seed(job, seeds[index]);
      const std::scoped_lock lock(progress_mutex);
      options.show_progress(++ended_count / static_cast<double>(seeds.size()));
    }
  };
  std::vector<std::future<void>> workers(
      std::min<std::size_t>(seeds.size(), options.job_count != 0 ? options.job_count : count_usable_cores()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, run_remaining_seeds);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace wave64::cosim
