// Starts the user's program.
#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

struct stream_ends {
  int init_fd;
  int program_fd;
};

static struct stream_ends open_pipe(bool is_input) {
  int fds[2];
  if (pipe2(fds, O_CLOEXEC) != 0) fail("cannot create a pipe: %m");
  return is_input ? (struct stream_ends){fds[1], fds[0]} : (struct stream_ends){fds[0], fds[1]};
}

static struct stream_ends open_terminal(bool is_raw) {
  struct stream_ends ends;
  struct termios modes;
  if (openpty(&ends.init_fd, &ends.program_fd, NULL, NULL, NULL) != 0 || tcgetattr(ends.program_fd, &modes) != 0)
    fail("cannot create a terminal: %m");
  modes.c_iflag |= IUTF8;
  if (is_raw) cfmakeraw(&modes);
  tcsetattr(ends.program_fd, TCSANOW, &modes);
  return ends;
}

static void open_streams(unsigned flags, struct stream_ends streams[3]) {
  if (flags & guest_flag_interactive) {
    streams[1] = open_terminal(false);
    streams[0] = (struct stream_ends){dup(streams[1].init_fd), dup(streams[1].program_fd)};
  } else {
    streams[0] = open_pipe(true);
    streams[1] = flags & guest_flag_terminal_stdout ? open_terminal(true) : open_pipe(false);
  }
  if (flags & (guest_flag_interactive | guest_flag_merged_output)) {
    streams[2] = (struct stream_ends){-1, dup(streams[1].program_fd)};
  } else {
    streams[2] = flags & guest_flag_terminal_stderr ? open_terminal(true) : open_pipe(false);
  }
}

/// Returns only on failure.
static void execute_program(const char* working_directory, const struct guest_settings* settings) {
  char** const arguments = read_string_list(GUEST_ARGUMENTS_FILE);
  environ = read_string_list(GUEST_ENVIRONMENT_FILE);
  if (chroot(PROGRAM_ROOT) != 0 || chdir(working_directory) != 0) fail("cannot enter %s: %m", working_directory);
  setsid();
  if (settings->flags & guest_flag_interactive) ioctl(STDIN_FILENO, TIOCSCTTY, 0);
  umask(settings->umask);
  sigset_t no_signals;
  sigemptyset(&no_signals);
  sigprocmask(SIG_SETMASK, &no_signals, NULL);
  execvp(arguments[0], arguments);
}

struct running_program start_program(const char* working_directory, const struct guest_settings* settings) {
  struct stream_ends streams[3];
  open_streams(settings->flags, streams);
  const struct stream_ends error_pipe = open_pipe(false);
  for (int fd = 0; fd < 3; ++fd) {
    fcntl(streams[fd].init_fd, F_SETFL, O_NONBLOCK);
    fcntl(streams[fd].init_fd, F_SETFD, FD_CLOEXEC);
    fcntl(streams[fd].program_fd, F_SETFD, FD_CLOEXEC);
  }

  struct running_program program = {.pid = fork()};
  if (program.pid < 0) fail("cannot create a process: %m");
  if (program.pid == 0) {
    for (int fd = 0; fd < 3; ++fd) dup2(streams[fd].program_fd, fd);
    execute_program(working_directory, settings);
    const int start_error = errno;
    write_exactly(error_pipe.program_fd, &start_error, sizeof start_error);
    _exit(127);
  }

  for (int fd = 0; fd < 3; ++fd) {
    program.fds[fd] = streams[fd].init_fd;
    // A terminal's master reports a hangup whenever no slave is open, even if the program opens one again.
    if (!isatty(streams[fd].program_fd)) close(streams[fd].program_fd);
  }
  close(error_pipe.program_fd);
  read_exactly(error_pipe.init_fd, &program.start_error, sizeof program.start_error);
  close(error_pipe.init_fd);
  return program;
}
