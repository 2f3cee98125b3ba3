#include <csignal>
#include <cstring>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/guest/stream_forwarder.h>
#include <wave64/platform/qemu/guest/terminal.h>

namespace wave64::qemu {
namespace {

bool is_transient_error() { return errno == EAGAIN || errno == EINTR; }

/// The caller reproduces the status, so the guest must not be able to name a signal that stops a process.
bool is_termination_status(int status) {
  if (WIFEXITED(status)) return true;
  const int signal_number = WTERMSIG(status);
  return signal_number < NSIG && (signal_number < SIGSTOP || signal_number > SIGTTOU);
}

}  // namespace

stream_forwarder::stream_forwarder(file_descriptor channel, const std::array<int, 3>& stream_fds, bool detects_escape)
    : channel_(std::move(channel)), stream_fds_(stream_fds), detects_escape_(detects_escape) {}

stream_forwarder::poll_requests stream_forwarder::get_poll_requests() const {
  const auto channel_events = static_cast<short>((output_.empty() ? POLLIN : 0) | (unsent_.empty() ? 0 : POLLOUT));
  // The escape sequence must work when the guest has hung.
  const bool accepts_input =
      (is_input_requested_ || (detects_escape_ && has_program_started_)) && input_.size() < guest_max_payload_bytes;
  return {{{channel_events != 0 ? channel_.fd() : -1, channel_events, 0},
           {accepts_input && !is_background_terminal(stream_fds_[0]) ? stream_fds_[0] : -1, POLLIN, 0},
           {output_.empty() ? -1 : stream_fds_[output_stream_], POLLOUT, 0}}};
}

void stream_forwarder::transfer(const poll_requests& requests) {
  const auto& [channel, input, output] = requests;
  if (channel.revents != 0 && output_.empty()) receive_bytes();
  if (input.revents != 0) read_input();
  if (output.revents != 0) write_output();
  parse_messages();
  queue_input();
  if (!unsent_.empty()) send_bytes();
}

void stream_forwarder::update_window_size() {
  winsize size{};
  if (!has_program_started_ || !unsent_.empty()) return;
  if (::ioctl(stream_fds_[1], TIOCGWINSZ, &size) != 0 && ::ioctl(stream_fds_[2], TIOCGWINSZ, &size) != 0) return;
  const u32 packed_size = u32{size.ws_row} << 16 | size.ws_col;
  if (std::exchange(window_size_, packed_size) != packed_size) queue_message(guest_message_window_size, packed_size);
}

void stream_forwarder::receive_bytes() {
  std::array<char, guest_max_payload_bytes> buffer;
  const ssize_t count = ::recv(channel_.fd(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (count > 0) {
    received_.append(buffer.data(), static_cast<std::size_t>(count));
  } else if (count == 0 || !is_transient_error()) {
    channel_ = file_descriptor();
  }
}

void stream_forwarder::send_bytes() {
  const ssize_t count = ::send(channel_.fd(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count >= 0) {
    unsent_.erase(0, static_cast<std::size_t>(count));
  } else if (!is_transient_error()) {
    unsent_.clear();
  }
}

void stream_forwarder::read_input() {
  std::array<char, guest_max_payload_bytes> buffer;
  const ssize_t count = ::read(stream_fds_[0], buffer.data(), buffer.size() - input_.size());
  if (count < 0 && is_transient_error()) return;
  if (count <= 0) {
    stream_fds_[0] = -1;
    return;
  }
  const std::string_view bytes(buffer.data(), static_cast<std::size_t>(count));
  input_ += bytes;
  if (!detects_escape_) return;
  for (const char character : bytes) {
    if (!is_escape_typed()) escape_count_ = character == '\x1d' ? escape_count_ + 1 : 0;
  }
}

void stream_forwarder::queue_input() {
  if (!is_input_requested_ || !unsent_.empty() || (input_.empty() && stream_fds_[0] >= 0)) return;
  queue_message(guest_message_input, 0, input_);
  input_.clear();
  is_input_requested_ = false;
}

void stream_forwarder::write_output() {
  // The descriptor is shared with other processes, so it must stay blocking. POLLOUT only guarantees this much space.
  const ssize_t count =
      ::write(stream_fds_[output_stream_], output_.data(), std::min<std::size_t>(output_.size(), PIPE_BUF));
  if (count >= 0) {
    output_.erase(0, static_cast<std::size_t>(count));
  } else if (errno == EPIPE || errno == ECONNRESET) {
    stream_fds_[output_stream_] = -1;
    output_.clear();
    queue_message(guest_message_close_output, output_stream_);
  } else if (!is_transient_error()) {
    throw_file_error("write", output_stream_ == STDOUT_FILENO ? "the program's stdout" : "the program's stderr");
  }
}

void stream_forwarder::parse_messages() {
  guest_message_header header{};
  while (output_.empty() && !wait_status_ && received_.size() >= sizeof header) {
    std::memcpy(&header, received_.data(), sizeof header);
    if (header.payload_bytes > guest_max_payload_bytes) {
      throw input_error("the guest sent a message of {} bytes; expected at most {}", header.payload_bytes,
                        int{guest_max_payload_bytes});
    }
    if (received_.size() < sizeof header + header.payload_bytes) return;
    handle_message(header, std::string_view(received_).substr(sizeof header, header.payload_bytes));
    received_.erase(0, sizeof header + header.payload_bytes);
  }
}

void stream_forwarder::handle_message(const guest_message_header& header, std::string_view payload) {
  const auto value = static_cast<int>(header.value);
  if (header.type == guest_message_started) {
    has_program_started_ = true;
  } else if (header.type == guest_message_start_failed) {
    start_error_ = value;
  } else if (header.type == guest_message_input_request) {
    is_input_requested_ = true;
  } else if (header.type == guest_message_output && (value == STDOUT_FILENO || value == STDERR_FILENO)) {
    output_stream_ = header.value;
    if (stream_fds_[output_stream_] >= 0) output_ = payload;
  } else if (header.type == guest_message_exited && is_termination_status(value)) {
    wait_status_ = value;
  } else {
    throw input_error("the guest sent an invalid message: type {}, value {}", header.type, header.value);
  }
}

void stream_forwarder::queue_message(guest_message_type type, u32 value, std::string_view payload) {
  const guest_message_header header{type, value, static_cast<u32>(payload.size())};
  unsent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload);
}

}  // namespace wave64::qemu
