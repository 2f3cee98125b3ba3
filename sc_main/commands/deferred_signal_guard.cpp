#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <semaphore.h>
#include <unistd.h>

#include <wave64/platform/os/output_files.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>

namespace wave64 {
namespace {

using clock = std::chrono::steady_clock;

/// `timeout` signals a process and then its group, and a hang-up comes from both the terminal and the shell.
constexpr std::chrono::milliseconds duplicate_signal_interval(100);

std::atomic<int> pending_signal = 0;
std::atomic<clock::time_point> first_signal_time;
std::atomic<pid_t> handler_pid = 0;
sem_t signal_arrived;

/// The signal is blocked in its handler, so it ends the process when the handler returns.
void exit_by_signal(int signal_number) {
  remove_open_temporary_files();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void defer_signal(int signal_number) {
  // A forked child inherits the handler, but has no thread that would deliver the deferred signal.
  if (getpid() != handler_pid) return exit_by_signal(signal_number);
  if (pending_signal == 0) {
    first_signal_time = clock::now();
    pending_signal = signal_number;
    sem_post(&signal_arrived);
  } else if (clock::now() - first_signal_time.load() > duplicate_signal_interval) {
    exit_by_signal(signal_number);
  }
}

void install_signal_handler(int signal_number, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal_number, nullptr, &action) != 0) return;
  if (action.sa_handler != SIG_DFL && action.sa_handler != exit_by_signal) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal_number, &action, nullptr);
}

}  // namespace

void install_fatal_signal_handlers() {
  constexpr std::array non_fatal{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
  for (int signal_number = 1; signal_number < NSIG; ++signal_number) {
    if (std::ranges::count(non_fatal, signal_number) == 0) install_signal_handler(signal_number, exit_by_signal);
  }
}

deferred_signal_guard::deferred_signal_guard() {
  sem_init(&signal_arrived, 0, 0);
  handler_pid = getpid();
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGXCPU})
    install_signal_handler(signal_number, defer_signal);
}

bool deferred_signal_guard::is_pending() { return pending_signal != 0; }

void deferred_signal_guard::wait() {
  while (!is_pending()) sem_wait(&signal_arrived);
}

void deferred_signal_guard::deliver() {
  if (!is_pending()) return;
  std::fflush(stdout);
  // This thread may be one that blocks signals.
  sigset_t signal_set;
  sigemptyset(&signal_set);
  sigaddset(&signal_set, pending_signal);
  std::signal(pending_signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signal_set, nullptr);
  std::raise(pending_signal);
}

}  // namespace wave64
