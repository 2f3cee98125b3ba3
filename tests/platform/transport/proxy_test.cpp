#include <atomic>
#include <future>
#include <poll.h>

#include <wave64/platform/qemu/transport/proxy_transport.h>
#include <wave64/platform/qemu/transport/wire_format.h>
#include <wave64/tests/platform/transport/mock_function.h>
#include <wave64/tests/platform/transport/raw_messages.h>
#include <wave64/tests/platform/transport/transport_checks.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

/// Takes QEMU's role. The numbers and layouts are those of QEMU 7.2's include/hw/remote/mpqemu-link.h.
struct proxy_peer {
  static constexpr u32 doorbell_address = 0xfe80'0000;
  static constexpr u32 register_address = 0xfeb0'0000;

  explicit proxy_peer(std::chrono::milliseconds timeout = short_timeout) : transport(function, timeout) {
    const std::vector<int> fds = transport.get_attachment().inherited_fds;
    proxy_socket = file_descriptor(::dup(fds.at(0)));
    qtest_socket = file_descriptor(::dup(fds.at(1)));
    transport.close_qemu_fds();
  }

  void post_message(u32 command, std::span<const std::byte> payload, const std::vector<int>& fds = {}) {
    std::vector<std::byte> message = pack_dwords({command, 0, static_cast<u32>(payload.size()), 0});
    qemu::append_bytes(message, payload);
    send_raw(proxy_socket.fd(), message, fds);
    EXPECT_TRUE(transport.serve_message());
  }
  u64 send_request(u32 command, std::initializer_list<u32> payload) {
    post_message(command, pack_dwords(payload));
    const auto reply = qemu::decode_prefix<std::array<u64, 3>>(receive_raw(proxy_socket.fd()));
    EXPECT_EQ(reply[0], 1U);
    EXPECT_EQ(reply[1], 8U);
    return reply[2];
  }

  void write_config(u32 offset, u32 value, u32 size = 4) { send_request(2, {offset, value, size}); }
  u64 read_config(u32 offset, u32 size = 4) { return send_request(3, {offset, 0, size}); }
  void write_qword(u32 address, u32 low, u32 high) { send_request(4, {address, 0, low, high, 8, 1}); }
  u64 read_memory(u32 address, u32 size = 4) { return send_request(5, {address, 0, 0, 0, size, 1}); }
  void reset_device() { send_request(7, {}); }

  void set_memory_map(const std::vector<qemu::guest_memory_region>& regions) {
    std::array<u64, 24> payload{};
    std::vector<int> fds;
    for (const auto& [range, fd] : regions) {
      payload[fds.size()] = range.address;
      payload[8 + fds.size()] = range.size;
      payload[16 + fds.size()] = range.file_offset;
      fds.push_back(fd);
    }
    post_message(0, qemu::get_bytes(payload), fds);
  }

  std::vector<u64> probe_bars() {
    std::vector<u64> masks;
    for (u32 offset = PCI_BASE_ADDRESS_0; offset <= PCI_BASE_ADDRESS_5; offset += 4) {
      write_config(offset, ~u32{0});
      masks.push_back(read_config(offset));
      write_config(offset, 0);
    }
    return masks;
  }
  void assign_trapped_bars() {
    reset_device();
    write_config(PCI_BASE_ADDRESS_2, doorbell_address);
    write_config(PCI_BASE_ADDRESS_5, register_address);
  }

  std::string receive_qtest_commands() const {
    const std::vector<std::byte> bytes = receive_raw(qtest_socket.fd());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  void send_qtest_reply(std::string_view text) const { send_raw(qtest_socket.fd(), std::as_bytes(std::span(text))); }

  /// Reads a register while another thread serves qtest. Returns the commands that preceded the read's reply.
  std::string record_qtest_commands() {
    std::atomic<bool> is_done = false;
    auto commands = std::async(std::launch::async, [&] {
      std::string text;
      for (std::size_t line_start = 0; !is_done;) {
        pollfd request{qtest_socket.fd(), POLLIN, 0};
        ::poll(&request, 1, 1);
        text += receive_qtest_commands();
        for (std::size_t end = 0; (end = text.find('\n', line_start)) != std::string::npos; line_start = end + 1)
          send_qtest_reply(text[line_start] == 'i' ? "OK 0x8000f804\n" : "OK\n");
      }
      return text;
    });
    EXPECT_NO_THROW(read_memory(register_address));
    is_done = true;
    return commands.get();
  }

  mock_function function;
  qemu::proxy_transport transport;
  file_descriptor proxy_socket;
  file_descriptor qtest_socket;
};

TEST(ProxyTransport, AttachesIvshmemToTheMemoryBarsFile) {
  mock_function function;
  const qemu::proxy_transport transport(function);
  const qemu::device_attachment attachment = transport.get_attachment();
  ASSERT_THAT(attachment.inherited_fds, testing::ElementsAre(testing::_, testing::_, function.vram.fd()));
  for (const std::string& text : {fmt::format("x-pci-proxy-dev,fd={},addr=4.0", attachment.inherited_fds[0]),
                                  fmt::format("socket,fd={}", attachment.inherited_fds[1]),
                                  fmt::format("/proc/self/fd/{},size=8589934592,share=on", function.vram.fd())})
    EXPECT_THAT(attachment.arguments, testing::Contains(testing::HasSubstr(text)));
}

TEST(ProxyTransport, HidesTheMemoryBarFromQemuButNotFromTheGuest) {
  proxy_peer peer;
  EXPECT_THAT(peer.probe_bars(), testing::ElementsAre(0, 0, 0xffe0'0008, 0, 0, 0xfff8'0000));
  peer.reset_device();
  EXPECT_EQ(peer.function.reset_count, 1U);
  EXPECT_THAT(peer.probe_bars(), testing::ElementsAre(0xc, 0xffff'fffe, 0xffe0'0008, 0, 0, 0xfff8'0000));
}

TEST(ProxyTransport, FiltersUnalignedConfigurationAccesses) {
  proxy_peer peer;
  peer.reset_device();
  EXPECT_EQ(peer.read_config(PCI_DEVICE_ID, 2), 0x687fU);
  peer.write_config(PCI_BASE_ADDRESS_2 + 2, ~u32{0});
  EXPECT_EQ(peer.read_config(PCI_BASE_ADDRESS_2 - 1), 0xe000'0800U);
  u64 function_bar = 0;
  peer.function.read_config(PCI_BASE_ADDRESS_2, qemu::get_writable_bytes(function_bar));
  EXPECT_EQ(function_bar, 0xffe0'000cU);
}

TEST(ProxyTransport, ForwardsAnEightByteDoorbellAsOneWrite) {
  proxy_peer peer;
  peer.assign_trapped_bars();
  peer.write_qword(proxy_peer::doorbell_address + 0x18, 1, 2);
  EXPECT_THAT(peer.function.bar_writes, testing::ElementsAre(bar_write{2, 0x18, pack_dwords({1, 2})}));
}

TEST(ProxyTransport, DecodesAddressesAfterEachMoveOfABar) {
  using access = std::pair<u32, u32>;
  const auto draw_accesses = [] {
    return draw_sequence<access>(
        10, [] { return access(0xc000'0000 + (draw_below(4) << 19), 0xc000'0000 + draw_below(4 << 19)); });
  };
  check_property(50, +draw_accesses, [](const std::vector<access>& accesses) {
    proxy_peer peer;
    peer.assign_trapped_bars();
    for (const auto& [base, address] : accesses) {
      peer.write_config(PCI_BASE_ADDRESS_5, base);
      const bool is_inside = address >= base && address < base + mock_function::register_bytes;
      const auto bar_value = static_cast<u64>(mock_function::get_bar_byte(5, address - base));
      EXPECT_EQ(peer.read_memory(address, 1), is_inside ? bar_value : ~u64{0});
    }
  });
}

TEST(ProxyTransport, MovesIvshmemAtTheNextBarAccess) {
  proxy_peer peer(qemu::default_peer_timeout);
  const std::string expected =
      "inl 0xcf8\n"
      "outl 0xcf8 0x80002104\noutl 0xcfc 0x0\n"
      "outl 0xcf8 0x80002118\noutl 0xcfc 0x0\n"
      "outl 0xcf8 0x8000211c\noutl 0xcfc 0x6\n"
      "outl 0xcf8 0x80002104\noutl 0xcfc 0x2\n"
      "outl 0xcf8 0x8000f804\n";
  // A reset clears ivshmem's BAR, so the same address must be written again.
  for (int boot = 0; boot < 2; ++boot) {
    peer.assign_trapped_bars();
    peer.write_config(PCI_BASE_ADDRESS_1, 6);
    EXPECT_EQ(peer.receive_qtest_commands(), "");
    EXPECT_EQ(peer.record_qtest_commands(), expected);
    peer.probe_bars();
    peer.write_config(PCI_BASE_ADDRESS_1, 6);
    EXPECT_EQ(peer.record_qtest_commands(), "");
  }
  peer.write_config(PCI_BASE_ADDRESS_1, 0);
  EXPECT_THAT(peer.record_qtest_commands(), testing::EndsWith("0x80002104\noutl 0xcfc 0x0\noutl 0xcf8 0x8000f804\n"));
}

TEST(ProxyTransport, ReportsAMissingOrInvalidQtestReply) {
  for (const auto& [reply, message] : std::map<std::string, std::string>{{"O", "timeout after 20 ms"},
                                                                         {"FAIL\x1b\n", R"(reply "FAIL\x1b")"},
                                                                         {"OK\nOK\n", R"(reply "OK")"},
                                                                         {std::string(300, 'x'), "exceeds 256"}}) {
    proxy_peer peer;
    peer.assign_trapped_bars();
    peer.write_config(PCI_BASE_ADDRESS_1, 6);
    peer.send_qtest_reply(reply);
    EXPECT_THAT(get_input_error([&peer] { peer.read_memory(proxy_peer::register_address); }),
                testing::HasSubstr(message));
  }
}

TEST(ProxyTransport, SendsEveryMsiAndDrainsTheReplies) {
  proxy_peer peer;
  // Unread replies would fill the socket's buffer, and send_qtest_reply would throw.
  for (int index = 0; index < 5000; ++index) {
    peer.transport.send_msi(0xfee0'1004, 0x25);
    ASSERT_EQ(peer.receive_qtest_commands(), "writel 0xfee01004 0x25\n");
    peer.send_qtest_reply("OK\n");
  }
}

TEST(ProxyTransport, CoalescesOnlyIdenticalMsisWhileQemuIsBusy) {
  proxy_peer peer;
  for (int index = 0; index < 5000; ++index) peer.transport.send_msi(0xfee0'0000, 0x25);
  EXPECT_EQ(std::ranges::count(peer.receive_qtest_commands(), '\n'), 16);
  peer.transport.send_msi(0xfee0'0000, 0x26);
  EXPECT_EQ(peer.receive_qtest_commands(), "writel 0xfee00000 0x26\n");
  EXPECT_INPUT_ERROR(for (u32 data = 0; data < 5000; ++data) peer.transport.send_msi(0xfee0'0000, data), "timeout");
}

TEST(ProxyTransport, IgnoresAnMsiOutsideTheApicRange) {
  proxy_peer peer;
  for (const u64 address : {0xfedf'fffcUL, 0xfef0'0000UL, 0x1'fee0'0000UL}) peer.transport.send_msi(address, 0x25);
  EXPECT_EQ(peer.receive_qtest_commands(), "");
}

TEST(ProxyTransport, KeepsUnchangedMappingsAcrossMemoryMaps) {
  proxy_peer peer;
  const file_descriptor ram = create_memory_file(0x4000);
  const std::ptrdiff_t fd_count = count_open_fds();
  const qemu::guest_memory_region high_ram{{u64{1} << 32, 0x1000, 0x3000}, ram.fd()};
  peer.set_memory_map({{{0, 0x1000, 0}, ram.fd()}, high_ram});
  peer.set_memory_map({{{0, 0x3000, 0}, ram.fd()}, high_ram});
  EXPECT_EQ(peer.function.map_count, 3U);
  EXPECT_EQ(peer.function.mappings.at(0).bytes.size(), 0x3000U);
  peer.function.mappings.at(u64{1} << 32).bytes[1] = std::byte{42};
  EXPECT_EQ(file_mapping(ram.fd(), 0x4000).get_bytes()[0x3001], std::byte{42});
  EXPECT_THAT(receive_raw(peer.proxy_socket.fd()), testing::IsEmpty());
  EXPECT_EQ(count_open_fds(), fd_count);
}

TEST(ProxyTransport, ClosesTheIrqfdsWithoutAReply) {
  proxy_peer peer;
  const std::ptrdiff_t fd_count = count_open_fds();
  peer.post_message(6, {}, {STDERR_FILENO, STDERR_FILENO});
  EXPECT_THAT(receive_raw(peer.proxy_socket.fd()), testing::IsEmpty());
  EXPECT_EQ(count_open_fds(), fd_count);
}

TEST(ProxyTransport, UnmapsGuestMemoryWhenQemuExits) {
  proxy_peer peer;
  peer.set_memory_map({{{0, 0x1000, 0}, create_memory_file(0x1000).fd()}});
  ASSERT_EQ(peer.function.mappings.size(), 1U);
  peer.proxy_socket = file_descriptor();
  peer.qtest_socket = file_descriptor();
  for (u32 data = 0; data < 1000; ++data) peer.transport.send_msi(0xfee0'0000, data);
  EXPECT_FALSE(peer.transport.serve_message());
  EXPECT_EQ(peer.function.mappings.size(), 0U);
}

TEST(ProxyTransport, RejectsMalformedMessages) {
  EXPECT_INPUT_ERROR(proxy_peer().send_request(8, {}), "QEMU's proxy device: unknown command 8");
  EXPECT_INPUT_ERROR(proxy_peer().send_request(1, {0, 0}), "unknown command 1");
  EXPECT_INPUT_ERROR(proxy_peer().send_request(0, {0}), "the payload has 4 bytes; expected at least 192");
  EXPECT_INPUT_ERROR(proxy_peer().send_request(5, {0}), "expected at least 24");
  EXPECT_INPUT_ERROR(proxy_peer().post_message(0, std::vector<std::byte>(193)), "expected at most 192");
  EXPECT_INPUT_ERROR(proxy_peer().read_config(0, 5), "the access size is 5; expected 1 to 4");
  EXPECT_INPUT_ERROR(proxy_peer().read_memory(0, 9), "the access size is 9; expected 1 to 8");
  EXPECT_INPUT_ERROR(proxy_peer().read_memory(0, 0), "the access size is 0");
  EXPECT_INPUT_ERROR(proxy_peer().set_memory_map({{{0, 0x2000, 0}, create_memory_file(0x1000).fd()}}),
                     "exceeds the file size 0x1000");
}

}  // namespace
}  // namespace wave64::test
