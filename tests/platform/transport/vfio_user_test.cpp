#include <poll.h>
#include <sys/eventfd.h>
#include <thread>

#include <wave64/platform/os/document.h>
#include <wave64/platform/qemu/transport/socket_listener.h>
#include <wave64/platform/qemu/transport/vfio_user_transport.h>
#include <wave64/tests/platform/transport/mock_function.h>
#include <wave64/tests/platform/transport/raw_messages.h>
#include <wave64/tests/platform/transport/transport_checks.h>
#include <wave64/tests/support/property.h>
#include <wave64/tests/support/vfio_user_client.h>

namespace wave64::test {
namespace {

using vfio_command = qemu::vfio_user::command;

constexpr u32 config_region = VFIO_PCI_CONFIG_REGION_INDEX;
constexpr u32 trigger_by_eventfd = VFIO_IRQ_SET_ACTION_TRIGGER | VFIO_IRQ_SET_DATA_EVENTFD;
constexpr u32 trigger_without_data = VFIO_IRQ_SET_ACTION_TRIGGER | VFIO_IRQ_SET_DATA_NONE;

/// The literal payloads in this file follow the tables of the specification.
struct vfio_user_connection {
  int get_error(vfio_command type, std::initializer_list<u32> payload, int fd = -1) {
    const vfio_user_client::reply reply = client.send_request(type, pack_dwords(payload), fd);
    if (reply.error_number != 0) {
      EXPECT_THAT(reply.payload, testing::IsEmpty());
    }
    return reply.error_number;
  }
  void post_raw(std::initializer_list<u32> dwords) {
    send_raw(client.get_fd(), pack_dwords(dwords));
    EXPECT_TRUE(transport.serve_message());
  }
  u64 count_msis(const file_descriptor& eventfd) {
    transport.send_msi(0xfee0'0000, 0x25);
    return wait_for_eventfd(eventfd, {});
  }

  mock_function function;
  std::vector<std::string> warnings;
  qemu::socket_pair ends;
  qemu::vfio_user_transport transport{
      function, std::move(ends.local), {short_timeout, [this](const std::string& text) { warnings.push_back(text); }}};
  vfio_user_client client{std::move(ends.remote), [this] { EXPECT_TRUE(transport.serve_message()); }};
};

struct VfioUserVersion : testing::Test, vfio_user_connection {};

struct VfioUser : testing::Test, vfio_user_connection {
  VfioUser() { client.negotiate_version(); }
};

TEST_F(VfioUserVersion, RepliesWithASubsetOfTheProposedCapabilities) {
  EXPECT_EQ(client.negotiate_version(R"({"capabilities":{"max_dma_maps":65535,"write_multiple":true}})"),
            R"({"capabilities":{"max_dma_maps":1024}})");
}

TEST_F(VfioUserVersion, MustBeTheFirstCommandAndOccurOnce) {
  EXPECT_EQ(get_error(vfio_command::reset, {}), EINVAL);
  EXPECT_EQ(function.reset_count, 0U);
  EXPECT_EQ(client.negotiate_version(""), "");
  EXPECT_EQ(get_error(vfio_command::version, {0}), EINVAL);
}

TEST_F(VfioUserVersion, SendsNoDescriptorToAClientThatAcceptsNone) {
  client.negotiate_version(R"({"capabilities":{"max_msg_fds":0}})");
  const vfio_user_client::region region = client.get_region_info(0);
  EXPECT_EQ(region.flags & VFIO_REGION_INFO_FLAG_MMAP, 0U);
  EXPECT_EQ(region.file.fd(), -1);
}

TEST_F(VfioUserVersion, RejectsAnIncompatibleOrMalformedProposal) {
  EXPECT_INPUT_ERROR(get_error(vfio_command::version, {0x2'0001}), "vfio-user client: the protocol version is 1.2");
  EXPECT_INPUT_ERROR(get_error(vfio_command::version, {}), "expected at least 4");
  EXPECT_INPUT_ERROR(get_error(vfio_command::version, {0, 0x2020'7d7b}), "not a null-terminated string");
  EXPECT_INPUT_ERROR(client.negotiate_version(std::string(5000, ' ')), "at most 4096 bytes");
  for (const char* const json : {"{", "[]", R"({"capabilities":1})", R"({"capabilities":{"max_msg_fds":-1}})"})
    EXPECT_INPUT_ERROR(client.negotiate_version(json), "version data");
}

TEST_F(VfioUser, EncodesRepliesAsTheSpecificationDoes) {
  post_raw({0x0009'1234, 32, 0, 0, /* offset */ 0, 0, config_region, 4});
  EXPECT_EQ(receive_raw(client.get_fd()), pack_dwords({0x0009'1234, 36, 1, 0, 0, 0, 7, 4, 0x687f'1002}));
  post_raw({0x0004'0001, 32, 0, 0, /* argsz */ 64, 0, 0, 0});
  EXPECT_EQ(receive_raw(client.get_fd()), pack_dwords({0x0004'0001, 32, 1, 0, 16, 3, 9, 5}));
  post_raw({0x0003'0002, 40, 0, 0, /* argsz */ 24, 0, 0x1000, 0, 0x2000, 0});
  EXPECT_EQ(receive_raw(client.get_fd()), pack_dwords({0x0003'0002, 40, 1, 0, 24, 0, 0x1000, 0, 0x2000, 0}));
  post_raw({0x0063'0003, 16, 0, 0});
  EXPECT_EQ(receive_raw(client.get_fd()), pack_dwords({0x0063'0003, 16, 0x21, EINVAL}));
}

TEST_F(VfioUser, DescribesRegionsAndInterrupts) {
  std::vector<std::pair<u64, u32>> regions;
  for (u32 index = 0; index < client.get_device_info().region_count; ++index) {
    const vfio_user_client::region region = client.get_region_info(index);
    regions.emplace_back(region.size, region.flags);
  }
  EXPECT_EQ(regions, (decltype(regions){{8UL << 30, 7}, {}, {2 << 20, 3}, {}, {}, {512 << 10, 3}, {}, {4096, 3}, {}}));
  EXPECT_EQ(client.get_irq_info(VFIO_PCI_MSI_IRQ_INDEX).count, 1U);
  EXPECT_EQ(client.get_irq_info(VFIO_PCI_MSIX_IRQ_INDEX).count, 0U);
  EXPECT_EQ(get_error(vfio_command::get_region_info, {32, 0, 9, 0, 0, 0, 0, 0}), EINVAL);
  EXPECT_EQ(get_error(vfio_command::get_irq_info, {16, 0, 5, 0}), EINVAL);
  EXPECT_EQ(get_error(vfio_command::get_device_info, {8, 0, 0, 0}), EINVAL);
}

TEST_F(VfioUser, SharesTheMemoryBarsFile) {
  client.map_region(0).get_bytes().back() = std::byte{42};
  EXPECT_EQ(file_mapping(function.vram.fd(), function.vram_bytes).get_bytes().back(), std::byte{42});
}

TEST_F(VfioUser, WritesAndResetsConfigurationSpace) {
  client.write_value(config_region, PCI_BASE_ADDRESS_2, ~u64{0});
  EXPECT_EQ(client.read_value<u64>(config_region, PCI_BASE_ADDRESS_2), 0xffff'ffff'ffe0'000cU);
  client.reset_device();
  EXPECT_EQ(client.read_value<u64>(config_region, PCI_BASE_ADDRESS_2), 0xcU);
}

TEST_F(VfioUser, ExecutesPostedWritesInOrderWithoutReplies) {
  post_raw({0x000a'0001, 40, 0x10, 0, 8, 0, 2, 8, 1, 2, /* next message */ 0x000a'0002, 36, 0x10, 0, 4, 0, 5, 4, 3});
  EXPECT_THAT(function.bar_writes,
              testing::ElementsAre(bar_write{2, 8, pack_dwords({1, 2})}, bar_write{5, 4, pack_dwords({3})}));
  EXPECT_THAT(receive_raw(client.get_fd()), testing::IsEmpty());
}

TEST_F(VfioUser, AccessesOnlyRangesInsideARegion) {
  using access = std::tuple<u32, u64, u32>;
  const auto draw_access = [] {
    const u64 boundary = draw_choice<u64>({0, 512 << 10, 2 << 20, u64{8} << 30});
    return access(draw_choice<u32>({0, 1, 2, 5, 6, 8, 9, ~u32{0}}), boundary + draw_below(24) - 16, draw_below(12));
  };
  check_property(1000, +draw_access, [&](const access& test_case) {
    const auto [region_index, offset, byte_count] = test_case;
    std::map<u32, u64> region_sizes{{0, u64{8} << 30}, {2, 2 << 20}, {5, 512 << 10}};
    std::vector<std::byte> data(byte_count);
    for (u32 index = 0; index < byte_count; ++index)
      data[index] = mock_function::get_bar_byte(region_index, offset + index);
    function.bar_writes.clear();
    if (byte_count != 0 && offset < u64{1} << 63 && offset + byte_count <= region_sizes[region_index]) {
      EXPECT_EQ(client.read_region(region_index, offset, byte_count), data);
      client.write_region(region_index, offset, data);
      EXPECT_THAT(function.bar_writes, testing::ElementsAre(bar_write{region_index, offset, data}));
    } else {
      EXPECT_THROW(client.read_region(region_index, offset, byte_count), input_error);
      EXPECT_THROW(client.write_region(region_index, offset, data), input_error);
      EXPECT_THAT(function.bar_writes, testing::IsEmpty());
    }
  });
}

TEST_F(VfioUser, RejectsAByteCountThatIsTooLargeOrDiffersFromTheData) {
  EXPECT_EQ(get_error(vfio_command::region_read, {0, 0, 0, (1 << 20) + 1}), EINVAL);
  EXPECT_EQ(get_error(vfio_command::region_write, {0, 0, 5, 8, 1}), EINVAL);
  EXPECT_EQ(get_error(vfio_command::region_write, {0, 0, 5, 4, 1, 2}), EINVAL);
  EXPECT_THAT(function.bar_writes, testing::IsEmpty());
}

TEST_F(VfioUser, MapsAndUnmapsGuestMemory) {
  const file_mapping ram = client.map_guest_memory(0x10'0000, 0x2000);
  function.mappings.at(0x10'0000).bytes[0x1fff] = std::byte{42};
  EXPECT_EQ(ram.get_bytes()[0x1fff], std::byte{42});
  const file_descriptor rom = create_memory_file(0x2000);
  EXPECT_EQ(get_error(vfio_command::dma_map, {32, 1, 0x1000, 0, 0x10'1000, 0, 0x1000, 0}, rom.fd()), EEXIST);
  EXPECT_EQ(get_error(vfio_command::dma_map, {32, 5, 0x1000, 0, 0x10'2000, 0, 0x1000, 0}, rom.fd()), 0);
  EXPECT_FALSE(function.mappings.at(0x10'2000).is_writable);

  client.unmap_guest_memory(0x10'0000, 0x2000);
  EXPECT_EQ(get_error(vfio_command::dma_unmap, {24, VFIO_DMA_UNMAP_FLAG_GET_DIRTY_BITMAP, 0, 0, 0, 1}), EINVAL);
  EXPECT_THAT(function.mappings, testing::ElementsAre(testing::Key(0x10'2000)));
  EXPECT_EQ(get_error(vfio_command::dma_unmap, {24, VFIO_DMA_UNMAP_FLAG_ALL, 0, 0, 0, 0}), 0);
  EXPECT_EQ(function.mappings.size(), 0U);
}

TEST_F(VfioUser, IgnoresMemoryWithoutAFileAndWarnsOnceIfItIsRam) {
  EXPECT_EQ(get_error(vfio_command::dma_map, {32, 1, 0, 0, 0xfffc'0000, 0, 0x4'0000, 0}), 0);
  EXPECT_THAT(warnings, testing::IsEmpty());
  for (int repetition = 0; repetition < 2; ++repetition)
    EXPECT_EQ(get_error(vfio_command::dma_map, {32, 3, 0, 0, 0, 0, 0x8000'0000, 0}), 0);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("share=on")));
  EXPECT_EQ(get_error(vfio_command::dma_map, {32, 7, 0, 0, 0, 0, 0x1000, 0}), EINVAL);
  EXPECT_EQ(function.map_count, 0U);
}

TEST_F(VfioUser, ExplainsARejectedMapping) {
  EXPECT_EQ(get_error(vfio_command::dma_map, {32, 3, 0, 0, 0, 0, 0x2000, 0}, create_memory_file(0x1000).fd()), EINVAL);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("exceeds the file size 0x1000")));
}

TEST_F(VfioUser, SignalsTheEventfdUntilItIsRemoved) {
  const file_descriptor first = client.create_msi_eventfd();
  EXPECT_EQ(count_msis(first), 1U);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_without_data, VFIO_PCI_INTX_IRQ_INDEX, 0, 0}), 0);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_without_data, VFIO_PCI_MSI_IRQ_INDEX, 0, 1}), 0);
  EXPECT_EQ(count_msis(first), 2U);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_without_data, VFIO_PCI_MSI_IRQ_INDEX, 0, 0}), 0);
  EXPECT_EQ(count_msis(first), 0U);
  const file_descriptor second = client.create_msi_eventfd();
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_by_eventfd, VFIO_PCI_MSI_IRQ_INDEX, 0, 1}), 0);
  EXPECT_EQ(count_msis(second), 0U);
}

TEST_F(VfioUser, DoesNotBlockOnAFullEventfd) {
  const file_descriptor eventfd = client.create_msi_eventfd();
  ASSERT_EQ(::eventfd_write(eventfd.fd(), ~u64{1}), 0);
  EXPECT_EQ(count_msis(eventfd), ~u64{1});
}

TEST_F(VfioUser, RejectsAnInvalidInterruptAndKeepsTheEventfd) {
  const file_descriptor eventfd = client.create_msi_eventfd();
  const qemu::socket_pair sockets;
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_by_eventfd, 1, 0, 1}, sockets.local.fd()), EINVAL);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_by_eventfd, 1, 1, 1}, eventfd.fd()), EINVAL);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_by_eventfd, 1, 0, 2}, eventfd.fd()), EINVAL);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, trigger_by_eventfd, 2, 0, 1}, eventfd.fd()), EINVAL);
  EXPECT_EQ(get_error(vfio_command::set_irqs, {20, VFIO_IRQ_SET_ACTION_MASK | 1, 1, 0, 1}), EINVAL);
  EXPECT_EQ(count_msis(eventfd), 1U);
}

TEST_F(VfioUser, ReleasesMemoryAndTheEventfdAtADisconnect) {
  client.map_guest_memory(0, 0x1000);
  const file_descriptor eventfd = client.create_msi_eventfd();
  ::shutdown(client.get_fd(), SHUT_RDWR);
  EXPECT_FALSE(transport.serve_message());
  EXPECT_EQ(function.mappings.size(), 0U);
  EXPECT_EQ(count_msis(eventfd), 0U);
}

TEST_F(VfioUser, RejectsAnInvalidHeader) {
  EXPECT_INPUT_ERROR(post_raw({0x000d'0000, 15, 0, 0}), "the message size is 15; expected 16 to 1048608");
  EXPECT_INPUT_ERROR(post_raw({0x000a'0000, 1048609, 0, 0}), "the message size is 1048609");
  EXPECT_INPUT_ERROR(post_raw({0x000d'0000, 16, 1, 0}), "the message type is 1; expected 0");
  EXPECT_INPUT_ERROR(post_raw({0x000d'0000, 20, 0, 0}), "timeout");
}

TEST_F(VfioUser, RepliesToRandomCommandsWithoutLeakingDescriptors) {
  using request = std::tuple<u16, std::vector<u32>, bool>;
  const auto draw_request = [] {
    const auto draw_dword = [] { return draw_choice<u32>({0, 1, 3, 7, 32, 36, 0x1000, ~u32{0}}); };
    return request(draw_below(20), draw_sequence<u32>(12, draw_dword), draw_one_in(2));
  };
  const file_descriptor file = create_memory_file(0x2000);
  const std::ptrdiff_t fd_count = count_open_fds();
  check_property(1000, +draw_request, [&](const request& test_case) {
    const auto& [type, payload, has_fd] = test_case;
    const int error_number =
        client.send_request(vfio_command{type}, std::as_bytes(std::span(payload)), has_fd ? file.fd() : -1)
            .error_number;
    EXPECT_THAT(error_number, testing::AnyOf(0, EINVAL, EEXIST));
    EXPECT_EQ(count_open_fds(), fd_count);
  });
}

TEST(VfioUserListener, TransfersTheMaximumSizeOverASocketPath) {
  const temporary_directory directory;
  qemu::socket_listener listener(directory / "gpu.sock");
  mock_function function;
  const std::jthread server([&] {
    const auto wait_for_input = [](int fd) {
      pollfd request{fd, POLLIN, 0};
      ::poll(&request, 1, -1);
    };
    wait_for_input(listener.get_fd());
    qemu::vfio_user_transport transport(function, listener.accept_client().value());
    while (transport.serve_message()) wait_for_input(transport.get_fd());
  });
  vfio_user_client client(directory / "gpu.sock");
  const std::vector<std::byte> data = client.read_region(2, 0x100, 1 << 20);
  EXPECT_EQ(data.back(), mock_function::get_bar_byte(2, 0x10'00ff));
  client.write_region(2, 0, data);
  EXPECT_TRUE(function.bar_writes.at(0).bytes == data);
}

TEST(VfioUserListener, QuotesThePathInQemusArguments) {
  const qemu::device_attachment attachment = qemu::get_vfio_user_attachment(R"(a,"b".sock)");
  const document device = document::from_json(attachment.arguments.back(), "device");
  EXPECT_EQ(device.at("driver").as_string(), "vfio-user-pci");
  EXPECT_EQ(device.at("socket").at("path").as_string(), R"(a,"b".sock)");
}

}  // namespace
}  // namespace wave64::test
