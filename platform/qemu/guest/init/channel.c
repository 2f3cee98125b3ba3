// Carries the program's streams and status over one virtio serial port.
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

struct message {
  struct guest_message_header header;
  char payload[guest_max_payload_bytes];
};

struct channel {
  int port_fd;
  struct running_program program;
  struct message outgoing;
  char input[guest_max_payload_bytes];
  size_t input_offset;  ///< The bytes from here to `input_size` are not yet written to the program
  size_t input_size;
};

/// The port appears some time after its driver has loaded.
static int open_port(void) {
  for (int attempt = 0; attempt < 6000; ++attempt, usleep(5000)) {
    glob_t paths;
    if (glob("/dev/vport*p1", 0, NULL, &paths) != 0) continue;
    const int fd = open(paths.gl_pathv[0], O_RDWR | O_CLOEXEC);
    globfree(&paths);
    if (fd >= 0) return fd;
  }
  fail("there is no virtio serial port; the kernel needs CONFIG_VIRTIO_CONSOLE");
}

static void send_message(struct channel* channel, enum guest_message_type type, int value, size_t payload_bytes) {
  channel->outgoing.header = (struct guest_message_header){type, (uint32_t)value, (uint32_t)payload_bytes};
  if (!write_exactly(channel->port_fd, &channel->outgoing, sizeof channel->outgoing.header + payload_bytes))
    fail("cannot write to the host: %m");
}

static void close_stream(struct channel* channel, int stream) {
  if (channel->program.fds[stream] >= 0) close(channel->program.fds[stream]);
  channel->program.fds[stream] = -1;
}

/// False if there was no data.
static bool forward_output(struct channel* channel, int stream) {
  const ssize_t count = read(channel->program.fds[stream], channel->outgoing.payload, guest_max_payload_bytes);
  if (count > 0) {
    send_message(channel, guest_message_output, stream, (size_t)count);
  } else if (count == 0 || errno != EAGAIN) {
    close_stream(channel, stream);
  }
  return count > 0;
}

static void forward_input(struct channel* channel) {
  const ssize_t count = write(channel->program.fds[STDIN_FILENO], channel->input + channel->input_offset,
                              channel->input_size - channel->input_offset);
  if (count < 0) {
    if (errno != EAGAIN) close_stream(channel, STDIN_FILENO);
    return;
  }
  channel->input_offset += (size_t)count;
  if (channel->input_offset == channel->input_size) send_message(channel, guest_message_input_request, 0, 0);
}

static void receive_message(struct channel* channel) {
  struct guest_message_header header;
  if (!read_exactly(channel->port_fd, &header, sizeof header) || header.payload_bytes > sizeof channel->input ||
      !read_exactly(channel->port_fd, channel->input, header.payload_bytes))
    fail("cannot read from the host");
  if (header.type == guest_message_input) {
    channel->input_offset = 0;
    channel->input_size = header.payload_bytes;
    if (header.payload_bytes == 0) close_stream(channel, STDIN_FILENO);
  } else if (header.type == guest_message_close_output) {
    close_stream(channel, header.value == STDOUT_FILENO ? STDOUT_FILENO : STDERR_FILENO);
  } else if (header.type == guest_message_window_size) {
    const struct winsize size = {.ws_row = (uint16_t)(header.value >> 16), .ws_col = (uint16_t)header.value};
    ioctl(channel->program.fds[STDOUT_FILENO], TIOCSWINSZ, &size);
    ioctl(channel->program.fds[STDERR_FILENO], TIOCSWINSZ, &size);
  }
}

/// Returns the program's wait status.
static int forward_until_exit(struct channel* channel) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const int signal_fd = signalfd(-1, &child_signal, SFD_CLOEXEC);
  const int* const fds = channel->program.fds;
  for (;;) {
    struct pollfd requests[] = {{channel->input_offset < channel->input_size ? fds[STDIN_FILENO] : -1, POLLOUT, 0},
                                {fds[STDOUT_FILENO], POLLIN, 0},
                                {fds[STDERR_FILENO], POLLIN, 0},
                                {channel->port_fd, POLLIN, 0},
                                {signal_fd, POLLIN, 0}};
    poll(requests, sizeof requests / sizeof *requests, -1);
    if (requests[0].revents) forward_input(channel);
    if (requests[1].revents) forward_output(channel, STDOUT_FILENO);
    if (requests[2].revents) forward_output(channel, STDERR_FILENO);
    if (requests[3].revents) receive_message(channel);
    struct signalfd_siginfo signal_info;
    if (!requests[4].revents || !read_exactly(signal_fd, &signal_info, sizeof signal_info)) continue;
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (pid == channel->program.pid) return status;
    }
  }
}

void serve_program(struct running_program program) {
  static struct channel channel;
  channel.program = program;
  channel.port_fd = open_port();
  if (program.start_error != 0) {
    send_message(&channel, guest_message_start_failed, program.start_error, 0);
    return;
  }
  send_message(&channel, guest_message_started, 0, 0);
  send_message(&channel, guest_message_input_request, 0, 0);
  const int status = forward_until_exit(&channel);

  kill(-1, SIGKILL);  // A background process could otherwise write forever
  while (forward_output(&channel, STDOUT_FILENO)) continue;
  while (forward_output(&channel, STDERR_FILENO)) continue;
  sync();  // The host kills QEMU as soon as it has the status
  send_message(&channel, guest_message_exited, status, 0);
}
