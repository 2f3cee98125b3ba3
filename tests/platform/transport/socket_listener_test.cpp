#include <wave64/platform/os/output_files.h>
#include <wave64/platform/qemu/transport/socket_listener.h>
#include <wave64/tests/platform/transport/raw_messages.h>
#include <wave64/tests/platform/transport/transport_checks.h>
#include <wave64/tests/support/vfio_user_client.h>

namespace wave64::test {
namespace {

struct SocketListener : testing::Test {
  /// Leaves a socket file at `path` that no process has bound.
  void create_stale_socket() const {
    const qemu::socket_listener listener(directory / "original");
    std::filesystem::rename(directory / "original", path);
  }

  temporary_directory directory;
  std::filesystem::path path = directory / "gpu.sock";
};

TEST_F(SocketListener, AcceptsAClientAndRemovesItsFile) {
  {
    qemu::socket_listener listener(path);
    EXPECT_FALSE(listener.accept_client());
    const file_descriptor client = connect_to_socket(path);
    send_raw(client.fd(), pack_dwords({7}));
    EXPECT_EQ(receive_raw(listener.accept_client().value().fd()), pack_dwords({7}));
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST_F(SocketListener, IsOwnerOnlyWithAnyUmask) {
  const mode_t previous_mask = ::umask(0);
  const qemu::socket_listener listener(path);
  ::umask(previous_mask);
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms{0600});
}

TEST_F(SocketListener, ReplacesAStaleSocket) {
  create_stale_socket();
  qemu::socket_listener listener(path);
  const file_descriptor client = connect_to_socket(path);
  EXPECT_TRUE(listener.accept_client());
}

TEST_F(SocketListener, RejectsASocketInUseWithoutConnectingToIt) {
  qemu::socket_listener first(path);
  EXPECT_INPUT_ERROR(const qemu::socket_listener second(path), "another process is using this socket");
  EXPECT_FALSE(first.accept_client());
  EXPECT_TRUE(std::filesystem::is_socket(path));
}

TEST_F(SocketListener, KeepsARegularFileAndASymbolicLink) {
  create_stale_socket();
  std::filesystem::create_symlink(path, directory / "link");
  write_file(directory / "file", "contents");
  for (const char* const name : {"link", "file"})
    EXPECT_INPUT_ERROR(const qemu::socket_listener listener(directory / name), "it exists and is not a socket");
  EXPECT_TRUE(std::filesystem::is_symlink(directory / "link"));
  EXPECT_EQ(read_file(directory / "file"), "contents");
}

TEST_F(SocketListener, KeepsAFileThatHasReplacedItsSocket) {
  {
    const qemu::socket_listener listener(path);
    std::filesystem::remove(path);
    write_file(path, "contents");
  }
  EXPECT_EQ(read_file(path), "contents");
}

TEST_F(SocketListener, ExplainsAnInvalidPath) {
  EXPECT_INPUT_ERROR(const qemu::socket_listener listener(std::string(108, 'x')), "has 108 bytes; expected 1 to 107");
  EXPECT_INPUT_ERROR(const qemu::socket_listener listener(""), "has 0 bytes");
  EXPECT_INPUT_ERROR(const qemu::socket_listener listener(directory / "missing/gpu.sock"), "No such file or directory");
}

}  // namespace
}  // namespace wave64::test
