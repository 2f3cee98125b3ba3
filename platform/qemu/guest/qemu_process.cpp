#include <array>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wave64/platform/os/process.h>
#include <wave64/platform/qemu/guest/qemu_process.h>

namespace wave64::qemu {
namespace {

constexpr std::size_t max_diagnostics_bytes = 4096;

struct pipe_ends {
  file_descriptor reader;
  file_descriptor writer;
};

pipe_ends create_pipe() {
  std::array<int, 2> fds{};
  if (::pipe2(fds.data(), O_CLOEXEC) != 0) throw_file_error("create", "a pipe");
  return {file_descriptor(fds[0]), file_descriptor(fds[1])};
}

/// Runs between fork and exec, so it must be async-signal-safe. Returns only on failure.
void execute_in_child(char* const* argv, const std::vector<int>& inherited_fds, int output_fd, pid_t parent_pid) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent_pid) return;
  ::setpgid(0, 0);  // The terminal's signals are for the parent to handle
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(output_fd, STDOUT_FILENO);
  ::dup2(output_fd, STDERR_FILENO);
  ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  for (const int fd : inherited_fds) {
    if (::fcntl(fd, F_SETFD, 0) != 0) return;
  }
  sigset_t no_signals;
  sigemptyset(&no_signals);
  ::sigprocmask(SIG_SETMASK, &no_signals, nullptr);
  ::execvp(argv[0], argv);
}

}  // namespace

qemu_process::qemu_process(const std::vector<std::string>& command, const std::vector<int>& inherited_fds) {
  const std::vector<char*> argv = make_argv(command);
  pipe_ends diagnostics = create_pipe();
  pipe_ends start_errors = create_pipe();
  const pid_t parent_pid = ::getpid();
  pid_ = ::fork();
  if (pid_ < 0) throw_file_error("start", command[0]);
  if (pid_ == 0) {
    execute_in_child(argv.data(), inherited_fds, diagnostics.writer.fd(), parent_pid);
    const int start_error = errno;
    write_all(start_errors.writer.fd(), std::as_bytes(std::span(&start_error, 1)));
    ::_exit(127);
  }

  start_errors.writer = file_descriptor();
  int start_error = 0;
  if (TEMP_FAILURE_RETRY(::read(start_errors.reader.fd(), &start_error, sizeof start_error)) > 0) {
    reap(0);
    errno = start_error;
    throw_file_error("start", command[0]);
  }
  diagnostics_pipe_ = std::move(diagnostics.reader);
  ::fcntl(diagnostics_pipe_.fd(), F_SETFL, O_NONBLOCK);
}

void qemu_process::reap(int wait_options) {
  int status = 0;
  // If SIGCHLD is ignored, waitpid fails once the process has gone.
  if (!wait_status_ && TEMP_FAILURE_RETRY(::waitpid(pid_, &status, wait_options)) != 0) wait_status_ = status;
}

std::optional<int> qemu_process::poll_status() {
  reap(WNOHANG);
  std::array<char, 1 << 16> buffer;  // The capacity of a pipe
  const ssize_t count = ::read(diagnostics_pipe_.fd(), buffer.data(), buffer.size());
  if (count > 0) diagnostics_.append(buffer.data(), static_cast<std::size_t>(count));
  if (diagnostics_.size() > max_diagnostics_bytes) diagnostics_.erase(0, diagnostics_.size() - max_diagnostics_bytes);
  return wait_status_;
}

void qemu_process::kill_and_reap() {
  if (!wait_status_) ::kill(pid_, SIGKILL);
  reap(0);
}

}  // namespace wave64::qemu
