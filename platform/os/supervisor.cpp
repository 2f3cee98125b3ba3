#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/supervisor.h>

namespace wave64 {

std::optional<int> fork_and_supervise() {
  sigset_t forwarded_signals;
  sigset_t previous_mask;
  sigfillset(&forwarded_signals);
  for (const int job_control_signal : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&forwarded_signals, job_control_signal);
  sigprocmask(SIG_BLOCK, &forwarded_signals, &previous_mask);
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) throw_file_error("start", "a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &previous_mask, nullptr);
    return std::nullopt;
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    // The child receives terminal-generated signals directly.
    siginfo_t info{};
    if (sigwaitinfo(&forwarded_signals, &info) > 0 && info.si_code <= SI_USER) kill(child, info.si_signo);
  }
  return status;
}

int exit_with_wait_status(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int signal_number = WTERMSIG(wait_status);
  sigset_t signal_set;
  sigemptyset(&signal_set);
  sigaddset(&signal_set, signal_number);
  prctl(PR_SET_DUMPABLE, 0);  // Do not overwrite the child's core dump
  std::signal(signal_number, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &signal_set, nullptr);
  raise(signal_number);
  return 128 + signal_number;
}

}  // namespace wave64
