// The host's terminal: raw mode for the guest's shell, and the progress line.
#pragma once

#include <wave64/platform/qemu/guest/guest_config.h>

namespace wave64::qemu {

/// True if the guest runs a shell on the host's terminal.
bool is_interactive(const guest_config& config);

/// True if `fd` is this process's controlling terminal, and another job is in the foreground.
bool is_background_terminal(int fd);

/// Restores the terminal on destruction, and on a fatal signal that has no other handler. At most one exists at a time.
class raw_terminal_mode {
public:
  explicit raw_terminal_mode(int fd);
  raw_terminal_mode(const raw_terminal_mode&) = delete;
  raw_terminal_mode& operator=(const raw_terminal_mode&) = delete;
  ~raw_terminal_mode();
};

/// One line that is rewritten in place. It writes nothing unless `fd` is a terminal.
class progress_line {
public:
  explicit progress_line(int fd);
  progress_line(const progress_line&) = delete;
  progress_line& operator=(const progress_line&) = delete;
  ~progress_line() { erase(); }

  void show(std::string text);
  void erase() { show(""); }

private:
  int fd_;
  bool is_enabled_;
  std::string text_;
};

}  // namespace wave64::qemu
