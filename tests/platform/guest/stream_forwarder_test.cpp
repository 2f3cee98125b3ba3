#include <csignal>
#include <sys/socket.h>

#include <wave64/platform/qemu/guest/stream_forwarder.h>
#include <wave64/tests/platform/guest/guest_fixture.h>

namespace wave64::test {
namespace {

std::string encode_message(u32 type, u32 value, const std::string& payload = "") {
  const guest_message_header header{type, value, static_cast<u32>(payload.size())};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + payload;
}

std::string read_available(const file_descriptor& file) {
  std::string text(1 << 17, '\0');
  const ssize_t count = wait_until_readable(file.fd(), 0) ? ::read(file.fd(), text.data(), text.size()) : 0;
  return text.substr(0, static_cast<std::size_t>(count));
}

/// The test takes the part of the guest's init.
class GuestStreams : public testing::Test {
protected:
  GuestStreams() { connect(false); }
  ~GuestStreams() override { std::signal(SIGPIPE, original_handler); }

  void connect(bool detects_escape) {
    std::array<int, 2> sockets{};
    ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
    guest = file_descriptor(sockets[0]);
    forwarder.emplace(file_descriptor(sockets[1]),
                      std::array{input.reader.fd(), output.writer.fd(), errors.writer.fd()}, detects_escape);
  }

  void write_and_transfer(const file_descriptor& file, std::string_view bytes) {
    ASSERT_TRUE(write_all(file.fd(), std::as_bytes(std::span(bytes))));
    for (auto requests = forwarder->get_poll_requests(); ::poll(requests.data(), requests.size(), 0) > 0;
         requests = forwarder->get_poll_requests())
      forwarder->transfer(requests);
  }

  sighandler_t original_handler = std::signal(SIGPIPE, SIG_IGN);
  test_pipe input;
  test_pipe output;
  test_pipe errors;
  file_descriptor guest;
  std::optional<qemu::stream_forwarder> forwarder;
};

TEST_F(GuestStreams, SeparatesOutputsThatArriveByteByByte) {
  const std::string bytes = encode_message(guest_message_output, 1, "out") +
                            encode_message(guest_message_output, 2, "err") +
                            encode_message(guest_message_exited, 3 << 8);
  for (const char& byte : bytes) write_and_transfer(guest, {&byte, 1});
  EXPECT_EQ(read_available(output.reader), "out");
  EXPECT_EQ(read_available(errors.reader), "err");
  EXPECT_EQ(forwarder->get_wait_status(), 3 << 8);
}

TEST_F(GuestStreams, WithholdsTheStatusUntilASlowReaderHasAllOutput) {
  const std::string message = encode_message(guest_message_output, 1, std::string(30000, 'x'));
  write_and_transfer(guest, message + message + message + encode_message(guest_message_exited, 0));
  EXPECT_EQ(forwarder->get_wait_status(), std::nullopt);
  const std::size_t first_size = read_available(output.reader).size();
  write_and_transfer(guest, "");
  EXPECT_EQ(first_size + read_available(output.reader).size(), 90000U);
  EXPECT_EQ(forwarder->get_wait_status(), 0);
}

TEST_F(GuestStreams, SendsInputAndItsEndOnlyOnRequest) {
  write_and_transfer(input.writer, "text");
  input.writer = file_descriptor();
  EXPECT_EQ(read_available(guest), "");
  for (const char* const expected : {"text", ""}) {
    write_and_transfer(guest, encode_message(guest_message_input_request, 0));
    EXPECT_EQ(read_available(guest), encode_message(guest_message_input, 0, expected));
  }
}

TEST_F(GuestStreams, ReportsAClosedReaderOnce) {
  output.reader = file_descriptor();
  const std::string message = encode_message(guest_message_output, 1, "lost");
  write_and_transfer(guest, message + message + encode_message(guest_message_output, 2, "kept"));
  EXPECT_EQ(read_available(guest), encode_message(guest_message_close_output, 1));
  EXPECT_EQ(read_available(errors.reader), "kept");
}

TEST_F(GuestStreams, FailsIfOutputCannotBeWritten) {
  output.writer = file_descriptor(::open("/dev/full", O_WRONLY));
  connect(false);
  EXPECT_EQ(get_input_error([&] { write_and_transfer(guest, encode_message(guest_message_output, 1, "x")); }),
            "cannot write the program's stdout: No space left on device");
}

TEST_F(GuestStreams, DetectsTheEscapeWhileTheGuestIsSilent) {
  connect(true);
  write_and_transfer(guest, encode_message(guest_message_started, 0));
  write_and_transfer(input.writer, "\x1d\x1dx\x1d\x1d");
  EXPECT_FALSE(forwarder->is_escape_typed());
  write_and_transfer(input.writer, "\x1d");
  EXPECT_TRUE(forwarder->is_escape_typed());
}

TEST_F(GuestStreams, RejectsInvalidMessages) {
  for (const std::string& message :
       {encode_message(99, 0), encode_message(guest_message_input, 0), encode_message(guest_message_output, 0, "x"),
        encode_message(guest_message_output, 3, "x"), encode_message(guest_message_exited, SIGSTOP),
        encode_message(guest_message_output, 1, std::string(guest_max_payload_bytes + 1, 'x'))}) {
    connect(false);
    EXPECT_THAT(get_input_error([&] { write_and_transfer(guest, message); }), testing::StartsWith("the guest sent"));
  }
}

}  // namespace
}  // namespace wave64::test
