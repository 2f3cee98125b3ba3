// The host threads that run compute units in addition to SystemC's thread.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace wave64 {

class host_threads {
public:
  /// `count` includes the caller's thread. The others start at the first `run`, and sleep when there is no work.
  explicit host_threads(unsigned count) { errors_.resize(count); }
  ~host_threads();

  unsigned get_count() const { return static_cast<unsigned>(errors_.size()); }

  /// Calls `task(0)` on this thread and `task(n)` on thread n, and waits for all. Rethrows their exceptions.
  void run(const std::function<void(unsigned)>& task);

private:
  void run_worker(unsigned thread_index);
  void run_task(unsigned thread_index);

  const std::function<void(unsigned)>* task_ = nullptr;  // Null terminates the threads
  std::atomic<unsigned> generation_ = 0;
  std::atomic<unsigned> busy_count_ = 0;
  std::vector<std::exception_ptr> errors_;
  std::vector<std::jthread> threads_;
};

}  // namespace wave64
