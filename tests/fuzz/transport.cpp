// QEMU's side of a proxy or vfio-user connection. The first byte selects the transport. Each record after it has a byte
// of flags, a command, a payload size and the payload.
#include <sys/eventfd.h>

#include <wave64/platform/qemu/transport/proxy_transport.h>
#include <wave64/platform/qemu/transport/vfio_user_transport.h>
#include <wave64/platform/qemu/transport/wire_format.h>
#include <wave64/tests/fuzz/harness.h>
#include <wave64/tests/platform/transport/mock_function.h>
#include <wave64/tests/platform/transport/raw_messages.h>

namespace wave64::test {
namespace {

constexpr std::chrono::milliseconds peer_timeout(1);

enum record_flag : u8 {
  attach_ram = 1 << 0,
  attach_eventfd = 1 << 1,
  attach_vram = 1 << 2,
  omit_header = 1 << 3,
  defer_serving = 1 << 4,
  raise_msi = 1 << 5,
  use_qtest_socket = 1 << 6,
};

using header_builder = std::vector<std::byte> (*)(u32 command, u32 payload_bytes);

/// `qtest_socket` is -1 for vfio-user.
void send_records(std::span<const std::byte> input, const mock_function& function, qemu::transport& transport,
                  int socket, int qtest_socket, header_builder build_header) {
  const file_descriptor ram = create_memory_file(0x1'0000);
  const file_descriptor eventfd(::eventfd(0, EFD_CLOEXEC));
  while (input.size() >= 3) {
    const auto [flags, command, size] = qemu::decode_prefix<std::array<u8, 3>>(input);
    const auto payload = input.subspan(3, std::min<std::size_t>(size, input.size() - 3));
    input = input.subspan(3 + payload.size());

    std::vector<std::byte> message;
    if ((flags & omit_header) == 0) message = build_header(command, static_cast<u32>(payload.size()));
    qemu::append_bytes(message, payload);
    std::vector<int> fds;
    if ((flags & attach_ram) != 0) fds.push_back(ram.fd());
    if ((flags & attach_eventfd) != 0) fds.push_back(eventfd.fd());
    if ((flags & attach_vram) != 0) fds.push_back(function.vram.fd());
    try_send_raw((flags & use_qtest_socket) != 0 ? qtest_socket : socket, message, fds);
    if ((flags & raise_msi) != 0) transport.send_msi(0xfee0'0000, command);
    if ((flags & defer_serving) != 0) continue;
    transport.serve_message();
    receive_raw(socket);
  }
}

void fuzz_proxy(std::span<const std::byte> input, mock_function& function) {
  qemu::proxy_transport transport(function, peer_timeout);
  const std::vector<int> fds = transport.get_attachment().inherited_fds;
  send_records(input, function, transport, fds[0], fds[1],
               [](u32 command, u32 payload_bytes) { return pack_dwords({command, 0, payload_bytes, 0}); });
}

void fuzz_vfio_user(std::span<const std::byte> input, mock_function& function) {
  qemu::socket_pair ends;
  qemu::vfio_user_transport transport(function, std::move(ends.local), {.timeout = peer_timeout});
  send_records(input, function, transport, ends.remote.fd(), -1,
               [](u32 command, u32 payload_bytes) { return pack_dwords({command << 16, 16 + payload_bytes, 0, 0}); });
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.empty()) return;
  mock_function function;
  try {
    (input[0] % 2 == 0 ? fuzz_proxy : fuzz_vfio_user)(std::as_bytes(std::span(input.substr(1))), function);
  } catch (const input_error&) {  // NOLINT(bugprone-empty-catch): the check below applies to a rejected input too
  }
  if (!function.mappings.empty()) throw std::logic_error("guest memory is still mapped after the transport's lifetime");
}

}  // namespace wave64::test
