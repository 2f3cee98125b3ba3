#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/sc_main/output/standard_streams.h>

namespace wave64 {
namespace {

int first_output_error = 0;

/// Always reports success, since fmt::print would throw in the middle of a command.
ssize_t write_standard_output(void* /*cookie*/, const char* data, std::size_t size) {
  if (first_output_error == 0 && !write_all(STDOUT_FILENO, std::as_bytes(std::span(data, size)))) {
    first_output_error = errno;
  }
  return static_cast<ssize_t>(size);
}

}  // namespace

void set_up_standard_streams() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(number, F_GETFD) < 0 && ::open("/dev/null", O_RDWR) != number) throw_file_error("open", "/dev/null");
  }
  // The write then fails with EPIPE or EFBIG. Unlike SIG_IGN, a handler is not inherited by child programs.
  for (const int number : {SIGPIPE, SIGXFSZ}) {
    if (std::signal(number, [](int) {}) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::FILE* const stream = ::fopencookie(nullptr, "w", {nullptr, write_standard_output, nullptr, nullptr});
  if (stream == nullptr) throw std::bad_alloc();
  if (::isatty(STDOUT_FILENO) != 0) std::setvbuf(stream, nullptr, _IOLBF, BUFSIZ);
  stdout = stream;
}

void exit_on_broken_pipe() { std::signal(SIGPIPE, SIG_DFL); }

void flush_standard_output() {
  std::fflush(stdout);
  errno = first_output_error;
  if (errno != 0 && errno != EPIPE) throw_file_error("write to", "standard output");
}

}  // namespace wave64
