// Clock helpers for the timed HIP programs.
#pragma once

#include <ctime>

inline double read_clock_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The simulator's CPU time. It excludes the calling thread, which spins in HIP while it waits.
inline double read_simulator_cpu_seconds() {
  return read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - read_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}
