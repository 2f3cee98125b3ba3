#include <csignal>
#include <cstdlib>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/qemu/guest/terminal.h>

namespace wave64::qemu {
namespace {

constexpr std::array fatal_signals{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGSEGV, SIGTERM};

// The signal handler needs these.
int raw_terminal_fd = -1;
termios saved_terminal_modes;

void restore_terminal_and_raise(int signal_number) {
  ::tcsetattr(raw_terminal_fd, TCSANOW, &saved_terminal_modes);
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void replace_fatal_signal_handlers(sighandler_t expected, sighandler_t replacement) {
  for (const int signal_number : fatal_signals) {
    struct sigaction action{};
    if (::sigaction(signal_number, nullptr, &action) == 0 && action.sa_handler == expected)
      std::signal(signal_number, replacement);
  }
}

bool is_dumb_terminal() {
  const char* const type = std::getenv("TERM");
  return type != nullptr && std::string_view(type) == "dumb";
}

}  // namespace

bool is_interactive(const guest_config& config) {
  return config.program.empty() && ::isatty(config.stream_fds[0]) && ::isatty(config.stream_fds[1]);
}

bool is_background_terminal(int fd) {
  const pid_t foreground_group = ::tcgetpgrp(fd);
  return foreground_group > 0 && foreground_group != ::getpgrp();
}

raw_terminal_mode::raw_terminal_mode(int fd) {
  if (::tcgetattr(fd, &saved_terminal_modes) != 0) return;
  raw_terminal_fd = fd;
  replace_fatal_signal_handlers(SIG_DFL, restore_terminal_and_raise);
  termios modes = saved_terminal_modes;
  ::cfmakeraw(&modes);
  ::tcsetattr(fd, TCSANOW, &modes);
}

raw_terminal_mode::~raw_terminal_mode() {
  ::tcsetattr(raw_terminal_fd, TCSANOW, &saved_terminal_modes);
  replace_fatal_signal_handlers(restore_terminal_and_raise, SIG_DFL);
  raw_terminal_fd = -1;
}

progress_line::progress_line(int fd) : fd_(fd), is_enabled_(::isatty(fd) && !is_dumb_terminal()) {}

void progress_line::show(std::string text) {
  if (!is_enabled_ || is_background_terminal(fd_)) return;
  // A line that wraps could not be erased.
  winsize size{};
  if (::ioctl(fd_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && text.size() >= size.ws_col)
    text.resize(size.ws_col - 1U);
  if (text == text_) return;
  text_ = std::move(text);
  const std::string output = "\r\x1b[K" + text_;
  write_all(fd_, std::as_bytes(std::span(output)));
}

}  // namespace wave64::qemu
