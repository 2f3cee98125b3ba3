// Reports a stopped queue to ROCm as the hardware and the kernel driver do.
#include <fmt/core.h>

#include <wave64/platform/kfd/topology.h>
#include <wave64/platform/kfd/user_queues.h>
#include <wave64/platform/loader/loaded_image.h>

namespace wave64::kfd {
namespace {

/// What ROCm's trap handler stores in a queue's inactive signal.
constexpr i64 trap_code = i64{1} << 31;

kfd_hsa_memory_exception_data make_memory_exception(const wave_fault& fault) {
  kfd_hsa_memory_exception_data data{};
  const bool forbidden = fault.status == lane_status::forbidden;
  data.failure.NotPresent = !forbidden;
  data.failure.NoExecute = forbidden && fault.access == access_kind::fetch;
  data.failure.ReadOnly = forbidden && fault.access != access_kind::fetch;
  data.va = fault.address & ~u64{0xfff};
  data.gpu_id = gpu_id;
  return data;
}

std::optional<loaded_image> find_image(gpu_memory& memory, u64 address) {
  return find_loaded_image(address, [&](u64 first, std::span<std::byte> bytes) {
    const std::span<const std::byte> source = memory.get_host_bytes(first);
    if (source.size() >= bytes.size()) std::ranges::copy(source.first(bytes.size()), bytes.begin());
    return source.size() >= bytes.size();
  });
}

}  // namespace

std::string user_queues::format_stop_message(const queue_stop& stop, bool trapped) {
  std::string description = describe(stop, machine_.gpu.config().cu.target);
  if (trapped) description.replace(0, describe_stop_cause(stop.cause).size(), "a wave trapped");
  const std::optional<loaded_image> image = find_image(memory_, stop.kernel_object);
  return add_kernel_to_message(description, stop, image ? image->get_code() : loaded_code{});
}

wave64_signal* user_queues::get_inactive_signal(const user_queue& queue) {
  if (queue.ring.type != WAVE64_QUEUE_TYPE_AQL) return nullptr;
  const u64 address = queue.ring.read_pointer - offsetof(wave64_queue_descriptor, read_index);
  const auto descriptor = memory_.read<wave64_queue_descriptor>(address);
  if (!descriptor || descriptor->inactive_signal % sizeof(wave64_signal) != 0) return nullptr;
  const std::span<std::byte> bytes = memory_.get_host_bytes(descriptor->inactive_signal);
  return bytes.empty() ? nullptr : reinterpret_cast<wave64_signal*>(bytes.data());
}

void user_queues::handle_stop(u32 slot, const user_queue& queue) {
  const queue_stop stop = machine_.gpu.last_stop(slot);
  wave64_signal* const signal = get_inactive_signal(queue);
  // The GPU itself reports an invalid packet, and the trap handler reports a trap before it halts its wave.
  const bool already_reported = signal != nullptr && std::atomic_ref(signal->value).load() != 0;
  const bool trapped = stop.cause == WAVE64_STOP_TRAP || (already_reported && stop.cause == WAVE64_STOP_DEADLOCK);
  const bool illegal =
      stop.cause == WAVE64_STOP_ILLEGAL_INSTRUCTION || stop.cause == WAVE64_STOP_UNSUPPORTED_INSTRUCTION;
  const bool memory_fault = stop.fault.status != lane_status::ok && stop.fault.status != lane_status::aborted;
  const bool should_signal = signal != nullptr && !already_reported && (trapped || illegal);

  listener_.on_queue_stopped(format_stop_message(stop, trapped), memory_fault || already_reported || should_signal);
  if (memory_fault) events_.report_fault(make_memory_exception(stop.fault));
  if (should_signal) {
    std::atomic_ref(signal->value).store(illegal ? i64{WAVE64_INACTIVE_ILLEGAL_INSTRUCTION} : trap_code);
    const std::span<std::byte> mailbox = memory_.get_host_bytes(signal->mailbox);
    if (mailbox.size() >= sizeof(u32)) std::memcpy(mailbox.data(), &signal->event_id, sizeof(u32));
  }
}

void user_queues::abandon_after_host_fault(u64 gpu_address) {
  abandoned_ = true;
  std::string message = fmt::format(
      "the GPU accessed address {:#x}, in host memory that the program has freed or protected", gpu_address);
  for (const auto& [slot, queue] : queues_) {
    const std::optional<wave64_packet> packet = read_current_packet(queue);
    if (!packet || (packet->dispatch.header & 0xff) != WAVE64_PACKET_DISPATCH) continue;
    const u64 descriptor = packet->dispatch.kernel_object;
    if (const std::optional<loaded_image> image = find_image(memory_, descriptor))
      message += fmt::format("\n  while running kernel {}", image->get_code().get_kernel_name(descriptor));
  }
  listener_.on_queue_stopped(message, true);
  wave_fault fault;
  fault.address = gpu_address;
  fault.status = lane_status::unmapped;
  events_.report_fault(make_memory_exception(fault));
}

}  // namespace wave64::kfd
