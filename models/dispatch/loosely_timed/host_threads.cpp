#include <chrono>
#include <utility>

#include <wave64/models/dispatch/loosely_timed/host_threads.h>

namespace wave64 {
namespace {

/// Spins first, since the next task usually arrives within microseconds, and waking a thread takes longer.
void wait_for_change(const std::atomic<unsigned>& value, unsigned old) {
  const auto spin_deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (value == old && std::chrono::steady_clock::now() < spin_deadline) std::this_thread::yield();
  value.wait(old);
}

}  // namespace

host_threads::~host_threads() {
  task_ = nullptr;
  ++generation_;
  generation_.notify_all();
}

void host_threads::run(const std::function<void(unsigned)>& task) {
  while (threads_.size() + 1 < get_count())
    threads_.emplace_back(&host_threads::run_worker, this, static_cast<unsigned>(threads_.size() + 1));
  task_ = &task;
  busy_count_ = get_count() - 1;
  ++generation_;
  generation_.notify_all();
  run_task(0);
  while (const unsigned busy_count = busy_count_) wait_for_change(busy_count_, busy_count);
  for (std::exception_ptr& error : errors_) {
    if (error) std::rethrow_exception(std::exchange(error, nullptr));
  }
}

void host_threads::run_worker(unsigned thread_index) {
  for (unsigned generation = 0;; ++generation) {
    wait_for_change(generation_, generation);
    if (task_ == nullptr) return;
    run_task(thread_index);
    --busy_count_;
    busy_count_.notify_one();
  }
}

void host_threads::run_task(unsigned thread_index) {
  try {
    (*task_)(thread_index);
  } catch (...) {
    errors_[thread_index] = std::current_exception();
  }
}

}  // namespace wave64
