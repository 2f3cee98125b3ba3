#include <algorithm>
#include <cerrno>
#include <linux/pci_regs.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <wave64/platform/os/document.h>
#include <wave64/platform/qemu/transport/vfio_user_protocol.h>
#include <wave64/platform/qemu/transport/vfio_user_transport.h>
#include <wave64/platform/qemu/transport/wire_format.h>

namespace wave64::qemu {
namespace {

/// QEMU's default of 5 s is too short for a simulator that is paused in a debugger.
constexpr std::chrono::milliseconds qemu_reply_timeout = std::chrono::hours(24);
/// Every PC has RAM here. QEMU also maps ROM and VGA memory without a file, which is harmless.
constexpr u64 extended_memory_address = 1 << 20;

/// Ends a command with an error reply. The connection continues.
struct command_error {
  int error_number;
};

void require_valid(bool condition, int error_number = EINVAL) {
  if (!condition) throw command_error{error_number};
}

template <wire_type Request>
Request decode_request(std::span<const std::byte> payload) {
  require_valid(payload.size() >= sizeof(Request));
  const auto request = decode_prefix<Request>(payload);
  if constexpr (requires { request.argsz; }) require_valid(request.argsz >= sizeof(Request));
  return request;
}

/// A write to any other kind of file could block or raise SIGPIPE.
bool is_eventfd(int fd) {
  std::error_code ignored;
  return std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", fd), ignored) == "anon_inode:[eventfd]";
}

}  // namespace

device_attachment get_vfio_user_attachment(const std::filesystem::path& socket_path) {
  const std::string device = fmt::format(
      R"({{"driver":"vfio-user-pci","addr":"{}.0","x-msg-timeout":{},"socket":{{"type":"unix","path":{}}}}})",
      device_slot, qemu_reply_timeout.count(), quote_json(socket_path.native()));
  return {.arguments = {"-smp", "2", "-device", device}, .inherited_fds = {}};
}

vfio_user_transport::vfio_user_transport(pci_function& function, file_descriptor socket, vfio_user_options options)
    : function_(function),
      socket_(std::move(socket), options.timeout),
      memory_(function),
      report_warning_(std::move(options.report_warning)) {}

bool vfio_user_transport::serve_message() {
  const bool is_connected = with_error_context("vfio-user client", [&] {
    return socket_.receive_messages({sizeof(vfio_user::header), vfio_user::get_message_bytes},
                                    [this](received_message& message) { handle_message(message); });
  });
  if (!is_connected) {
    memory_.unmap_all();
    msi_eventfd_ = file_descriptor();
  }
  return is_connected;
}

void vfio_user_transport::send_msi(u64 /*address*/, u32 /*data*/) {
  // A write to a full counter could block, and is redundant because an interrupt is pending. poll ignores fd -1.
  pollfd request{msi_eventfd_.fd(), POLLOUT, 0};
  if (TEMP_FAILURE_RETRY(::poll(&request, 1, 0)) == 1 && (request.revents & POLLOUT) != 0)
    ::eventfd_write(request.fd, 1);
}

void vfio_user_transport::handle_message(received_message& message) {
  const auto request = decode_prefix<vfio_user::header>(message.bytes);
  if (const u32 message_type = request.flags & vfio_user::message_type_mask; message_type != 0)
    throw input_error("the message type is {}; expected 0, a command", message_type);
  vfio_user::header reply{.message_id = request.message_id, .type = request.type, .flags = vfio_user::reply_type};
  reply_.resize(sizeof reply);
  reply_fd_ = -1;
  try {
    execute_command(message);
  } catch (const command_error& error) {
    reply.flags |= vfio_user::error_flag;
    reply.error_number = static_cast<u32>(error.error_number);
    reply_.resize(sizeof reply);
  }
  if ((request.flags & vfio_user::no_reply_flag) != 0) return;
  reply.message_bytes = static_cast<u32>(reply_.size());
  std::ranges::copy(get_bytes(reply), reply_.begin());
  socket_.send(reply_, reply_fd_);
}

void vfio_user_transport::execute_command(received_message& message) {
  using vfio_user::command;
  const command type = decode_prefix<vfio_user::header>(message.bytes).type;
  const payload_view payload = message.bytes.subspan(sizeof(vfio_user::header));
  require_valid(is_negotiated_ != (type == command::version));
  switch (type) {
  case command::version: return negotiate_version(payload);
  case command::dma_map: return map_dma(payload, message.fds);
  case command::dma_unmap: return unmap_dma(payload);
  case command::get_device_info: return describe_device(payload);
  case command::get_region_info: return describe_region(payload);
  case command::get_irq_info: return describe_irq(payload);
  case command::set_irqs: return set_irqs(payload, message.fds);
  case command::region_read:
  case command::region_write: return access_region(payload, type == command::region_write);
  case command::reset: return function_.reset();
  }
  throw command_error{EINVAL};
}

void vfio_user_transport::negotiate_version(payload_view payload) {
  const vfio_user::negotiation_result result = vfio_user::negotiate_version(payload);
  append_bytes(reply_, result.reply_payload);
  client_accepts_fds_ = result.client_accepts_fds;
  is_negotiated_ = true;
}

void vfio_user_transport::map_dma(payload_view payload, std::span<const file_descriptor> fds) {
  const auto request = decode_request<vfio_user::dma_map>(payload);
  const u32 access_mode = request.flags & ~u32{VFIO_DMA_MAP_FLAG_READ | VFIO_DMA_MAP_FLAG_WRITE};
  require_valid(fds.size() <= 1);
  require_valid(access_mode == 0 || (access_mode == vfio_user::dma_map_by_mmap_flag && !fds.empty()));
  require_valid(!memory_.has_overlap(request.address, request.size), EEXIST);
  const guest_memory_range range{request.address, request.size, request.file_offset,
                                 (request.flags & VFIO_DMA_MAP_FLAG_WRITE) != 0};
  if (fds.empty()) {
    if (range.overlaps(extended_memory_address, 1))
      report_warning("the device cannot access guest RAM; expected a memory-backend-memfd with share=on");
    return;
  }
  try {
    memory_.map_region({range, fds.front().fd()});
  } catch (const input_error& error) {
    report_warning(error.what());
    throw command_error{EINVAL};
  }
}

void vfio_user_transport::unmap_dma(payload_view payload) {
  const auto request = decode_request<vfio_user::dma_unmap>(payload);
  if (request.flags == VFIO_DMA_UNMAP_FLAG_ALL) {
    memory_.unmap_all();
  } else {
    require_valid(request.flags == 0);
    // The range need not match a mapping, since map_dma accepts some that it does not record.
    memory_.unmap_range(request.address, request.size);
  }
  append_bytes(reply_, get_bytes(request));
}

void vfio_user_transport::describe_device(payload_view payload) {
  decode_request<vfio_user::device_info>(payload);
  append_bytes(reply_, get_bytes(vfio_user::device_info{.flags = VFIO_DEVICE_FLAGS_RESET | VFIO_DEVICE_FLAGS_PCI,
                                                        .region_count = VFIO_PCI_NUM_REGIONS,
                                                        .irq_index_count = VFIO_PCI_NUM_IRQS}));
}

void vfio_user_transport::describe_region(payload_view payload) {
  vfio_region_info info{};
  info.argsz = sizeof info;
  info.index = decode_request<vfio_region_info>(payload).index;
  const bar_description region = get_region(info.index);
  info.size = region.size;
  if (region.size != 0) info.flags = VFIO_REGION_INFO_FLAG_READ | VFIO_REGION_INFO_FLAG_WRITE;
  if (region.memory_fd >= 0 && client_accepts_fds_) {
    info.flags |= VFIO_REGION_INFO_FLAG_MMAP;
    reply_fd_ = region.memory_fd;
  }
  append_bytes(reply_, get_bytes(info));
}

void vfio_user_transport::describe_irq(payload_view payload) {
  const u32 index = decode_request<vfio_irq_info>(payload).index;
  const u32 count = get_vector_count(index);
  const u32 flags = count != 0 ? VFIO_IRQ_INFO_EVENTFD | VFIO_IRQ_INFO_NORESIZE : 0;
  append_bytes(reply_, get_bytes(vfio_irq_info{sizeof(vfio_irq_info), flags, index, count}));
}

void vfio_user_transport::set_irqs(payload_view payload, std::span<file_descriptor> fds) {
  const auto request = decode_request<vfio_user::irq_set>(payload);
  require_valid(request.start == 0 && request.count <= get_vector_count(request.index) && fds.size() <= request.count);
  // The function raises only MSIs, so the configuration of other interrupts has no effect.
  if (request.index != VFIO_PCI_MSI_IRQ_INDEX) return;
  if (request.flags == (VFIO_IRQ_SET_ACTION_TRIGGER | VFIO_IRQ_SET_DATA_NONE) && request.count == 1)
    return send_msi(0, 0);
  const u32 expected_data_type = request.count == 0 ? VFIO_IRQ_SET_DATA_NONE : VFIO_IRQ_SET_DATA_EVENTFD;
  require_valid(request.flags == (VFIO_IRQ_SET_ACTION_TRIGGER | expected_data_type));
  require_valid(fds.empty() || is_eventfd(fds.front().fd()));
  msi_eventfd_ = fds.empty() ? file_descriptor() : std::move(fds.front());
}

void vfio_user_transport::access_region(payload_view payload, bool is_write) {
  const auto access = decode_request<vfio_user::region_access>(payload);
  const payload_view write_data = payload.subspan(sizeof access);
  const u64 region_bytes = get_region(access.region_index).size;
  require_valid(access.byte_count != 0 && access.byte_count <= vfio_user::max_transfer_bytes);
  require_valid(access.offset < region_bytes && access.byte_count <= region_bytes - access.offset);
  require_valid(write_data.size() == (is_write ? access.byte_count : 0));
  append_bytes(reply_, get_bytes(access));
  const bool is_config = access.region_index == VFIO_PCI_CONFIG_REGION_INDEX;
  if (is_write) {
    return is_config ? function_.write_config(access.offset, write_data)
                     : function_.write_bar(access.region_index, access.offset, write_data);
  }
  reply_.resize(reply_.size() + access.byte_count);
  const auto read_data = std::span(reply_).last(access.byte_count);
  return is_config ? function_.read_config(access.offset, read_data)
                   : function_.read_bar(access.region_index, access.offset, read_data);
}

bar_description vfio_user_transport::get_region(u32 region_index) const {
  require_valid(region_index < VFIO_PCI_NUM_REGIONS);
  if (region_index < pci_function::bar_count) return function_.get_bar(region_index);
  return {.size = region_index == VFIO_PCI_CONFIG_REGION_INDEX ? pci_function::config_space_bytes : 0};
}

u32 vfio_user_transport::get_vector_count(u32 irq_index) {
  require_valid(irq_index < VFIO_PCI_NUM_IRQS);
  // QEMU prints a warning for a PCIe device without an error interrupt.
  if (irq_index == VFIO_PCI_MSI_IRQ_INDEX || irq_index == VFIO_PCI_ERR_IRQ_INDEX) return 1;
  if (irq_index != VFIO_PCI_INTX_IRQ_INDEX) return 0;
  u8 interrupt_pin = 0;
  function_.read_config(PCI_INTERRUPT_PIN, get_writable_bytes(interrupt_pin));
  return interrupt_pin != 0 ? 1 : 0;
}

void vfio_user_transport::report_warning(const std::string& text) {
  if (const auto report = std::exchange(report_warning_, nullptr)) report(text);
}

}  // namespace wave64::qemu
