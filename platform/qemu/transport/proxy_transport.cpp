#include <linux/pci_regs.h>

#include <wave64/platform/qemu/transport/proxy_protocol.h>
#include <wave64/platform/qemu/transport/proxy_transport.h>
#include <wave64/platform/qemu/transport/wire_format.h>

namespace wave64::qemu {
namespace {

constexpr unsigned ivshmem_function = 1;
constexpr u64 apic_base_address = 0xfee0'0000;
constexpr u64 apic_range_bytes = 0x10'0000;
constexpr u64 default_pci_hole_bytes = u64{32} << 30;

std::size_t get_proxy_message_bytes(std::span<const std::byte> header) {
  const u64 payload_bytes = decode_prefix<proxy::header>(header).payload_bytes;
  if (payload_bytes > sizeof(proxy::memory_map))
    throw input_error("the payload has {} bytes; expected at most {}", payload_bytes, sizeof(proxy::memory_map));
  return sizeof(proxy::header) + payload_bytes;
}

void check_access_size(u32 size, std::size_t max_size) {
  if (size == 0 || size > max_size) throw input_error("the access size is {}; expected 1 to {}", size, max_size);
}

}  // namespace

proxy_transport::proxy_transport(pci_function& function, std::chrono::milliseconds timeout)
    : function_(function),
      socket_(std::move(proxy_ends_.local), timeout),
      qtest_({std::move(qtest_ends_.local), timeout}),
      bars_(function),
      memory_(function) {}

device_attachment proxy_transport::get_attachment() const {
  const int proxy_fd = proxy_ends_.remote.fd();
  const int qtest_fd = qtest_ends_.remote.fd();
  device_attachment attachment{.arguments = {}, .inherited_fds = {proxy_fd, qtest_fd}};
  const auto add_option = [&](const char* name, const std::string& value) {
    attachment.arguments.insert(attachment.arguments.end(), {name, value});
  };
  // QEMU drops the second of two concurrent accesses to the device. With maxcpus=2, TCG still uses host atomics.
  add_option("-smp", "1,maxcpus=2");
  add_option("-device", fmt::format("x-pci-proxy-dev,fd={},addr={}.0,multifunction=on", proxy_fd, device_slot));
  add_option("-chardev", fmt::format("socket,id=wave64-qtest-socket,fd={}", qtest_fd));
  add_option("-object", "qtest,id=wave64-qtest,chardev=wave64-qtest-socket,log=none");
  if (const bar_description bar = bars_.get_shared_bar(); bar.size != 0) {
    attachment.inherited_fds.push_back(bar.memory_fd);
    add_option("-object", fmt::format("memory-backend-file,id=wave64-bar,mem-path=/proc/self/fd/{},size={},share=on",
                                      bar.memory_fd, bar.size));
    add_option("-device", fmt::format("ivshmem-plain,memdev=wave64-bar,addr={}.{}", device_slot, ivshmem_function));
    // QEMU does not know this BAR when it computes the host bridge's window, which must contain an aligned range.
    add_option("-global", fmt::format("q35-pcihost.pci-hole64-size={}", default_pci_hole_bytes + 2 * bar.size));
  }
  return attachment;
}

void proxy_transport::close_qemu_fds() {
  proxy_ends_.remote = file_descriptor();
  qtest_ends_.remote = file_descriptor();
}

bool proxy_transport::serve_message() {
  const bool is_connected = with_error_context("QEMU's proxy device", [&] {
    return socket_.receive_messages({sizeof(proxy::header), get_proxy_message_bytes},
                                    [this](const received_message& message) { handle_message(message); });
  });
  if (!is_connected) memory_.unmap_all();
  return is_connected;
}

void proxy_transport::send_msi(u64 address, u32 data) {
  // The guest chooses the address. A write to one of our BARs would block the thread that serves qtest.
  if (address - apic_base_address >= apic_range_bytes) return;
  with_error_context("QEMU's qtest socket", [&] { qtest_.post_msi(address, data); });
}

void proxy_transport::handle_message(const received_message& message) {
  using enum proxy::command;
  const proxy::command type = decode_prefix<proxy::header>(message.bytes).type;
  const auto payload = message.bytes.subspan(sizeof(proxy::header));
  switch (type) {
  case set_memory_map: return update_memory_map(payload, message.fds);
  case write_config:
  case read_config: return send_reply(access_config(payload, type == write_config));
  case write_bar:
  case read_bar: return send_reply(access_bar(payload, type == write_bar));
  case set_irqfd: return;  // It requires KVM.
  case reset:
    bars_.reset_function();
    ivshmem_address_ = 0;
    return send_reply(0);
  default: throw input_error("unknown command {}", static_cast<u32>(type));
  }
}

void proxy_transport::update_memory_map(std::span<const std::byte> payload, std::span<const file_descriptor> fds) {
  const auto map = decode_prefix<proxy::memory_map>(payload);
  static_assert(message_socket::max_fds_per_message <= std::tuple_size_v<decltype(map.addresses)>);
  std::vector<guest_memory_region> regions(fds.size());
  for (std::size_t index = 0; index < fds.size(); ++index)
    regions[index] = {{map.addresses[index], map.sizes[index], map.file_offsets[index]}, fds[index].fd()};
  memory_.replace_regions(regions);
}

u64 proxy_transport::access_config(std::span<const std::byte> payload, bool is_write) {
  const auto access = decode_prefix<proxy::config_access>(payload);
  check_access_size(access.size, sizeof access.value);
  if (!is_write) return bars_.read_config(access.offset, access.size);
  bars_.write_config(access.offset, access.size, access.value);
  return 0;
}

u64 proxy_transport::access_bar(std::span<const std::byte> payload, bool is_write) {
  const auto access = decode_prefix<proxy::bar_access>(payload);
  check_access_size(access.size, sizeof access.value);
  update_ivshmem_address();
  const auto location = access.is_memory != 0 ? bars_.find_trapped_bar(access.address) : std::nullopt;
  if (!location) return ~u64{0};
  u64 value = 0;
  if (is_write) {
    function_.write_bar(location->bar_index, location->offset, get_bytes(access.value).first(access.size));
  } else {
    function_.read_bar(location->bar_index, location->offset, get_writable_bytes(value).first(access.size));
  }
  return value;
}

// Only a pending BAR access guarantees that the vCPU is blocked outside configuration space. QEMU releases its global
// lock while it waits for our reply, so its main thread can serve qtest.
void proxy_transport::update_ivshmem_address() {
  const u64 address = bars_.get_shared_bar_address();
  if (address == ivshmem_address_) return;
  qtest_.write_config(device_slot, ivshmem_function,
                      {{PCI_COMMAND, 0},
                       {PCI_BASE_ADDRESS_2, static_cast<u32>(address)},
                       {PCI_BASE_ADDRESS_3, static_cast<u32>(address >> 32)},
                       {PCI_COMMAND, address != 0 ? u32{PCI_COMMAND_MEMORY} : 0}});
  ivshmem_address_ = address;
}

void proxy_transport::send_reply(u64 value) { socket_.send(get_bytes(proxy::reply{.value = value})); }

}  // namespace wave64::qemu
