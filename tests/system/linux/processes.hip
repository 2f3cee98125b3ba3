// processes CASE...: cases that need the kernel driver, because processes share one GPU. Each forks before it uses HIP.
#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

#include "../rocm/programs/device_array.h"

constexpr unsigned group_size = 256;
constexpr unsigned group_count = 8;

/// Rotates values through the LDS, adding 1 each time, until the host sets `flags[1]`.
__global__ void rotate_until_told(unsigned* values, unsigned* round_counts, volatile unsigned* flags) {
  __shared__ unsigned shared[group_size];
  __shared__ unsigned should_stop;
  unsigned value = threadIdx.x;
  unsigned round = 0;
  do {
    __syncthreads();
    shared[threadIdx.x] = value;
    if (threadIdx.x == 0) {
      flags[0] = 1;
      should_stop = flags[1];
    }
    __syncthreads();
    value = shared[(threadIdx.x + 1) % group_size] + 1;
    ++round;
  } while (should_stop == 0);
  values[blockIdx.x * group_size + threadIdx.x] = value;
  round_counts[blockIdx.x] = round;
}

__global__ void store_index(unsigned* values, unsigned index) { values[index] = index; }

/// Calls `while_running` after the kernel has started, and then ends the kernel and checks its results.
template <class Action>
void run_long_kernel(Action while_running) {
  const device_array<unsigned> values(group_count * group_size);
  const device_array<unsigned> round_counts(group_count);
  volatile unsigned* flags = nullptr;
  HIP(hipHostMalloc(const_cast<unsigned**>(&flags), 8, hipHostMallocCoherent));
  flags[0] = flags[1] = 0;
  rotate_until_told<<<group_count, group_size>>>(values.data(), round_counts.data(), flags);
  while (flags[0] == 0) usleep(1000);
  while_running();
  flags[1] = 1;
  const std::vector<unsigned> results = values.copy_to_host();
  const std::vector<unsigned> rounds = round_counts.copy_to_host();
  for (unsigned i = 0; i < results.size(); ++i)
    CHECK(results[i] == (i + rounds[i / group_size]) % group_size + rounds[i / group_size]);
}

/// Runs a kernel on each of `queue_count` hardware queues.
void use_queues(unsigned queue_count) {
  setenv("GPU_MAX_HW_QUEUES", std::to_string(queue_count).c_str(), 1);
  const device_array<unsigned> values(queue_count);
  std::vector<hipStream_t> streams(queue_count);
  for (unsigned index = 0; index < queue_count; ++index) {
    HIP(hipStreamCreate(&streams[index]));
    store_index<<<1, 1, 0, streams[index]>>>(values.data(), index);
  }
  synchronize_device();
  const std::vector<unsigned> results = values.copy_to_host();
  for (unsigned index = 0; index < queue_count; ++index) CHECK(results[index] == index);
}

template <class Body>
pid_t start_process(Body body) {
  const pid_t child = fork();
  if (child != 0) return child;
  body();
  _exit(0);
}

int wait_for_process(pid_t child) {
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}

/// Starts a process whose kernel runs until it receives SIGUSR1, and returns once that kernel runs.
pid_t start_long_process() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  const timespec no_wait{};
  while (sigtimedwait(&signals, nullptr, &no_wait) > 0) continue;
  const pid_t child = start_process([&] {
    sigdelset(&signals, SIGCHLD);
    run_long_kernel([&] {
      kill(getppid(), SIGUSR1);
      while (sigwaitinfo(&signals, nullptr) != SIGUSR1) continue;
    });
  });
  CHECK(sigwaitinfo(&signals, nullptr) == SIGUSR1);
  return child;
}

void run_beside_long_kernel(unsigned queue_count) {
  const pid_t long_process = start_long_process();
  CHECK(wait_for_process(start_process([&] { use_queues(queue_count); })) == 0);
  kill(long_process, SIGUSR1);
  CHECK(wait_for_process(long_process) == 0);
}

void concurrent() { run_beside_long_kernel(4); }
/// The scheduler has 24 slots.
void oversubscribed() { run_beside_long_kernel(30); }

void killed() {
  const pid_t long_process = start_long_process();
  kill(long_process, SIGKILL);
  CHECK(wait_for_process(long_process) == SIGKILL);
  CHECK(wait_for_process(start_process([] { use_queues(1); })) == 0);
}

int main(int /*argc*/, char** argv) { run_cases({CASE(concurrent), CASE(oversubscribed), CASE(killed)}, argv); }
