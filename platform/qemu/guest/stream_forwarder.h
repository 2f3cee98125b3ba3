// The host's end of the channel to the guest's init.
#pragma once

#include <array>
#include <optional>
#include <poll.h>
#include <span>
#include <string>

#include <wave64/platform/os/files.h>
#include <wave64/platform/qemu/guest/init/protocol.h>

namespace wave64::qemu {

/// Copies the program's streams between the channel and the host's descriptors, without blocking. It buffers at most
/// two messages in each direction, so a slow reader slows the program.
class stream_forwarder {
public:
  /// For the channel, stdin and the current output.
  using poll_requests = std::array<pollfd, 3>;

  /// If `detects_escape`, three consecutive Ctrl-] characters in the input set `is_escape_typed`.
  stream_forwarder(file_descriptor channel, const std::array<int, 3>& stream_fds, bool detects_escape);

  poll_requests get_poll_requests() const;
  /// Throws an input_error if the guest violates the protocol, or a write fails other than by a closed reader.
  void transfer(const poll_requests& requests);
  /// Tells the guest if the size of the host's terminal has changed.
  void update_window_size();

  bool has_program_started() const { return has_program_started_; }
  bool is_escape_typed() const { return escape_count_ >= 3; }
  /// True once QEMU has closed the channel, and all output is written.
  bool is_drained() const { return channel_.fd() < 0 && output_.empty(); }
  /// The errno of the guest's exec.
  std::optional<int> get_start_error() const { return start_error_; }
  /// It has a value only after all output is written.
  std::optional<int> get_wait_status() const { return wait_status_; }

private:
  void receive_bytes();
  void send_bytes();
  void read_input();
  void queue_input();
  void write_output();
  void parse_messages();
  void handle_message(const guest_message_header& header, std::string_view payload);
  void queue_message(guest_message_type type, u32 value, std::string_view payload = {});

  file_descriptor channel_;
  std::array<int, 3> stream_fds_;  ///< -1 after the end of the input, or once an output's reader has gone
  bool detects_escape_;
  std::string received_;
  std::string unsent_;
  std::string input_;   ///< Read, but not yet requested by the guest
  std::string output_;  ///< The unwritten part of one message
  u32 output_stream_ = 1;
  u32 window_size_ = 0;
  unsigned escape_count_ = 0;
  bool has_program_started_ = false;
  bool is_input_requested_ = false;
  std::optional<int> start_error_;
  std::optional<int> wait_status_;
};

}  // namespace wave64::qemu
