#include <thread>

#include <wave64/platform/qemu/transport/message_socket.h>
#include <wave64/platform/qemu/transport/wire_format.h>
#include <wave64/tests/platform/transport/raw_messages.h>
#include <wave64/tests/platform/transport/transport_checks.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

/// The size of a message, and the number of its descriptors.
using message_summary = std::pair<u32, std::size_t>;

/// A message starts with its size, and its other bytes are the low byte of the size.
std::vector<std::byte> make_sized_message(u32 size) {
  std::vector<std::byte> bytes = pack_dwords({size});
  bytes.resize(size, static_cast<std::byte>(size));
  return bytes;
}

struct framed_connection {
  explicit framed_connection(std::chrono::milliseconds timeout = short_timeout)
      : socket(std::move(ends.local), timeout) {}

  bool receive_messages() {
    const auto get_size = [](std::span<const std::byte> header) -> std::size_t {
      return qemu::decode_prefix<u32>(header);
    };
    return socket.receive_messages({sizeof(u32), get_size}, [&](const qemu::received_message& message) {
      const auto size = static_cast<u32>(message.bytes.size());
      EXPECT_TRUE(std::ranges::equal(message.bytes, make_sized_message(size)));
      received.emplace_back(size, message.fds.size());
    });
  }

  qemu::socket_pair ends;
  qemu::message_socket socket;
  std::vector<message_summary> received;
};

TEST(MessageSocket, ReturnsImmediatelyWithoutInput) {
  framed_connection connection;
  EXPECT_TRUE(connection.receive_messages());
  EXPECT_THAT(connection.received, testing::IsEmpty());
}

TEST(MessageSocket, AssignsDescriptorsToTheirMessagesInAPipeline) {
  const auto draw_messages = [] {
    return draw_sequence<message_summary>(20, [] {
      return message_summary(static_cast<u32>(4 + draw_below(draw_choice<u64>({30, 3000}))),
                             draw_one_in(3) ? draw_below(9) : 0);
    });
  };
  check_property(200, +draw_messages, [](const std::vector<message_summary>& messages) {
    framed_connection connection;
    const std::ptrdiff_t fd_count = count_open_fds();
    for (const auto& [size, attached_count] : messages)
      send_raw(connection.ends.remote.fd(), make_sized_message(size), std::vector(attached_count, STDERR_FILENO));
    for (std::size_t call = 0; call < messages.size(); ++call) ASSERT_TRUE(connection.receive_messages());
    EXPECT_EQ(connection.received, messages);
    EXPECT_EQ(count_open_fds(), fd_count);
  });
}

TEST(MessageSocket, ReassemblesAMessageThatArrivesByteByByte) {
  framed_connection connection(qemu::default_peer_timeout);
  const std::jthread sender([&] {
    for (const std::byte byte : make_sized_message(12)) {
      send_raw(connection.ends.remote.fd(), std::span(&byte, 1));
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  connection.socket.wait_for_input(connection.socket.compute_deadline());
  EXPECT_TRUE(connection.receive_messages());
  EXPECT_THAT(connection.received, testing::ElementsAre(message_summary(12, 0)));
}

TEST(MessageSocket, TimesOutInAPartialHeaderOrPayload) {
  for (const std::size_t byte_count : {1U, 7U}) {
    framed_connection connection;
    send_raw(connection.ends.remote.fd(), std::span<const std::byte>(make_sized_message(8)).first(byte_count));
    EXPECT_INPUT_ERROR(connection.receive_messages(), "timeout after 20 ms while waiting for the peer to send");
  }
}

TEST(MessageSocket, DiscardsAPartialMessageAtADisconnect) {
  framed_connection connection;
  send_raw(connection.ends.remote.fd(), pack_dwords({4, 8}));
  connection.ends.remote = file_descriptor();
  EXPECT_FALSE(connection.receive_messages());
  EXPECT_THAT(connection.received, testing::ElementsAre(message_summary(4, 0)));
}

TEST(MessageSocket, TimesOutIfThePeerDoesNotRead) {
  framed_connection connection;
  EXPECT_INPUT_ERROR(connection.socket.send(std::vector<std::byte>(64 << 20)), "waiting for the peer to read");
}

TEST(MessageSocket, SendsToAClosedPeerWithoutSigpipe) {
  framed_connection connection;
  connection.socket.send(pack_dwords({4}));
  connection.ends.remote = file_descriptor();
  connection.socket.send(pack_dwords({4}));
  EXPECT_FALSE(connection.receive_messages());
}

TEST(MessageSocket, RejectsAndClosesTooManyDescriptors) {
  for (const std::size_t first_count : {5U, 40U}) {
    framed_connection connection;
    const std::ptrdiff_t fd_count = count_open_fds();
    send_raw(connection.ends.remote.fd(), pack_dwords({8}), std::vector(first_count, STDERR_FILENO));
    send_raw(connection.ends.remote.fd(), pack_dwords({0}), std::vector(4, STDERR_FILENO));
    EXPECT_INPUT_ERROR(connection.receive_messages(), "too many file descriptors; expected at most 8");
    EXPECT_EQ(count_open_fds(), fd_count);
  }
}

}  // namespace
}  // namespace wave64::test
