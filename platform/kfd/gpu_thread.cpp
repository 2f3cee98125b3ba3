#include <algorithm>
#include <array>
#include <cfenv>
#include <csignal>
#include <pthread.h>
#include <string_view>
#include <sys/prctl.h>
#include <utility>

#include <wave64/platform/kfd/gpu_thread.h>

namespace wave64::kfd {
namespace {

using poll_clock = std::chrono::steady_clock;

/// The doorbell polling interval is one eighth of the idle time so far, clamped to these bounds.
constexpr poll_clock::duration min_poll_interval = std::chrono::microseconds(10);
constexpr poll_clock::duration max_poll_interval = std::chrono::milliseconds(4);

/// Worker threads inherit the name.
constexpr const char* thread_name = "wave64 gpu";

}  // namespace

void gpu_thread::start() {
  // Asynchronous signals must be delivered to the program's threads. A new thread inherits its creator's mask.
  sigset_t asynchronous_signals;
  sigset_t previous_mask;
  sigfillset(&asynchronous_signals);
  for (const int synchronous_signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
    sigdelset(&asynchronous_signals, synchronous_signal);
  pthread_sigmask(SIG_SETMASK, &asynchronous_signals, &previous_mask);
  std::thread thread([this] { run(); });
  pthread_sigmask(SIG_SETMASK, &previous_mask, nullptr);
  thread.detach();
}

bool gpu_thread::is_simulator_thread() {
  std::array<char, 16> name{};
  return prctl(PR_GET_NAME, name.data()) == 0 && std::string_view(name.data()) == thread_name;
}

void gpu_thread::restart(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  calls_.emplace(calls_.begin(), std::move(task));
  in_iteration_ = false;
  iteration_ended_.notify_all();
  start();
}

void gpu_thread::call(const std::function<void()>& task) {
  if (is_current()) return task();
  std::unique_lock lock(mutex_);
  std::future<void> result = calls_.emplace_back(std::cref(task)).get_future();
  lock.unlock();
  wake_.notify_one();
  result.get();
}

void gpu_thread::request_poll() {
  const std::scoped_lock lock(mutex_);
  poll_requested_ = true;
  wake_.notify_one();
}

void gpu_thread::suspend() {
  std::unique_lock lock(mutex_);
  ++suspend_count_;
  iteration_ended_.wait(lock, [&] { return !in_iteration_; });
}

void gpu_thread::resume() {
  const std::scoped_lock lock(mutex_);
  --suspend_count_;
  wake_.notify_one();
}

void gpu_thread::run() {
  id_ = std::this_thread::get_id();
  prctl(PR_SET_NAME, thread_name);
  prctl(PR_SET_TIMERSLACK, 1000);
  // A thread of a program built with -ffast-math inherits flush-to-zero mode.
  std::fesetenv(FE_DFL_ENV);
  const auto has_work = [&] { return poll_requested_ || !calls_.empty(); };
  poll_clock::time_point last_busy;
  for (std::unique_lock lock(mutex_);;) {
    wake_.wait(lock, [&] { return suspend_count_ == 0; });
    auto calls = std::exchange(calls_, {});
    poll_requested_ = false;
    in_iteration_ = true;
    lock.unlock();
    for (auto& pending_call : calls) pending_call();
    // Free the tasks within the iteration, since a fork waits only for the iteration to end.
    const bool had_calls = !std::exchange(calls, {}).empty();
    const gpu_activity activity = service_();
    lock.lock();
    in_iteration_ = false;
    iteration_ended_.notify_all();

    if (activity == gpu_activity::busy || had_calls) last_busy = poll_clock::now();
    if (activity == gpu_activity::off) {
      wake_.wait(lock, has_work);
    } else if (activity == gpu_activity::waiting) {
      wake_.wait_for(lock, std::clamp((poll_clock::now() - last_busy) / 8, min_poll_interval, max_poll_interval),
                     has_work);
    }
  }
}

}  // namespace wave64::kfd
