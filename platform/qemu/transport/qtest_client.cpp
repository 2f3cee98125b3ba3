#include <array>
#include <cstdlib>

#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/transport/qtest_client.h>

namespace wave64::qemu {
namespace {

/// QEMU blocks, holding its global lock, once about 270 unread replies fill the socket's buffer.
constexpr unsigned max_outstanding_count = 128;
constexpr unsigned reply_batch_count = 16;
constexpr std::size_t max_reply_bytes = 256;
constexpr std::string_view success_prefix = "OK";

constexpr u32 config_address_port = 0xcf8;
constexpr u32 config_data_port = 0xcfc;
constexpr u32 config_enable_bit = u32{1} << 31;

std::string format_port_write(u32 port, u64 value) { return fmt::format("outl {:#x} {:#x}\n", port, value); }

}  // namespace

void qtest_client::post_msi(u64 address, u32 data) {
  std::string command = fmt::format("writel {:#x} {:#x}\n", address, data);
  if (outstanding_count_ >= reply_batch_count) receive_replies();
  // QEMU has yet to run an identical command, whose interrupt also reports this event.
  if (outstanding_count_ >= reply_batch_count && command == last_command_) return;
  if (outstanding_count_ >= max_outstanding_count) wait_for_replies();
  post_command(std::move(command));
}

void qtest_client::write_config(unsigned slot, unsigned function, std::initializer_list<config_write> writes) {
  // Unlike ECAM, the ports are at an address that the firmware cannot change. The guest may be using their latch.
  post_command(fmt::format("inl {:#x}\n", config_address_port));
  const std::string& reply = wait_for_replies();
  if (socket_.is_disconnected()) return;
  const u64 guest_latch = std::strtoull(reply.c_str() + success_prefix.size(), nullptr, 16);
  for (const auto [offset, value] : writes) {
    post_command(format_port_write(config_address_port, config_enable_bit | slot << 11 | function << 8 | offset));
    post_command(format_port_write(config_data_port, value));
  }
  post_command(format_port_write(config_address_port, guest_latch));
  wait_for_replies();
}

void qtest_client::post_command(std::string command) {
  if (socket_.is_disconnected()) return;
  socket_.send(std::as_bytes(std::span(command)));
  last_command_ = std::move(command);
  ++outstanding_count_;
}

const std::string& qtest_client::wait_for_replies() {
  const auto deadline = socket_.compute_deadline();
  while (outstanding_count_ > 0 && !socket_.is_disconnected()) {
    socket_.wait_for_input(deadline);
    receive_replies();
  }
  return last_reply_;
}

void qtest_client::receive_replies() {
  std::array<char, 1024> buffer;
  const std::size_t byte_count = socket_.receive_available(std::as_writable_bytes(std::span(buffer)));
  for (const char character : std::span(buffer).first(byte_count)) {
    if (character != '\n') {
      partial_reply_ += character;
      if (partial_reply_.size() > max_reply_bytes) throw input_error("a qtest reply exceeds {} bytes", max_reply_bytes);
      continue;
    }
    last_reply_ = std::exchange(partial_reply_, {});
    if (outstanding_count_ == 0 || !last_reply_.starts_with(success_prefix))
      throw input_error("unexpected qtest reply \"{}\"", escape_control_chars(last_reply_));
    --outstanding_count_;
  }
}

}  // namespace wave64::qemu
