// The thread that runs the SystemC kernel in the program's process.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace wave64::kfd {

enum class gpu_activity {
  busy,       ///< Work has arrived or made progress, so more may arrive soon
  computing,  ///< Executing a long packet
  waiting,    ///< For the host's clock, a doorbell or a memory value. Plain stores require polling
  off,        ///< There is no queue
};

/// Never terminates, because the program may use the GPU from its last exit handler. Allocate it with `new`.
class gpu_thread {
public:
  gpu_thread() { start(); }
  ~gpu_thread() = delete;

  bool is_current() const { return std::this_thread::get_id() == id_.load(); }
  /// Whether the caller is this thread, or a worker that it has started.
  static bool is_simulator_thread();
  /// Replaces a thread that is blocked forever in an iteration. The new thread runs `task` first.
  void restart(std::function<void()> task);

  /// Runs `task` on the thread, between two calls of the service, and rethrows its exception.
  void call(const std::function<void()>& task);
  /// Only from a task of `call`. The thread polls `service`, at an interval that grows with the idle time.
  void set_service(std::function<gpu_activity()> service) { service_ = std::move(service); }
  /// Triggers an immediate call of the service.
  void request_poll();

  /// Called around a fork, so that the child does not inherit the state of an unfinished iteration.
  void suspend();
  void resume();

private:
  void start();
  void run();

  std::atomic<std::thread::id> id_;
  std::function<gpu_activity()> service_ = [] { return gpu_activity::off; };
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable iteration_ended_;
  std::vector<std::packaged_task<void()>> calls_;
  bool poll_requested_ = false;
  bool in_iteration_ = false;
  unsigned suspend_count_ = 0;
};

}  // namespace wave64::kfd
