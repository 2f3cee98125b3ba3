#include <algorithm>

#include <wave64/models/control/packets/queue_memory.h>
#include <wave64/models/memory/page_table.h>

namespace wave64 {
namespace {

void require_access(lane_status status, address_space_id space, u64 address, access_kind kind) {
  if (status == lane_status::ok) return;
  queue_stop stop;
  stop.cause = WAVE64_STOP_QUEUE_MEMORY;
  stop.address_space = space;
  stop.fault.address = address;
  stop.fault.access = kind;
  stop.fault.status = status;
  throw stop;
}

/// Transfers one page at a time, so that a fault reports the address of the faulting page.
template <class Byte, class Transfer>
void transfer_pages(address_space_id space, u64 address, std::span<Byte> bytes, access_kind kind, Transfer transfer) {
  while (!bytes.empty()) {
    const u64 size = std::min<u64>(bytes.size(), WAVE64_PAGE_BYTES - address % WAVE64_PAGE_BYTES);
    require_access(transfer(address, bytes.first(size)), space, address, kind);
    address += size;
    bytes = bytes.subspan(size);
  }
}

}  // namespace

void queue_memory::read(u64 address, std::span<std::byte> bytes, access_kind kind) {
  transfer_pages(space_, address, bytes, kind, [&](u64 page_address, auto page_bytes) {
    return port_->read(space_, page_address, page_bytes, *delay_, kind);
  });
}

void queue_memory::write(u64 address, std::span<const std::byte> bytes, access_kind kind) {
  transfer_pages(space_, address, bytes, kind, [&](u64 page_address, auto page_bytes) {
    return port_->write(space_, page_address, page_bytes, *delay_, kind);
  });
}

void queue_memory::transfer(dma_port* timed_port, lane_command command, u64 address, std::span<std::byte> bytes) {
  const bool is_load = command == lane_command::load;
  if (timed_port == nullptr) return is_load ? read(address, bytes) : write(address, bytes);
  const dma_result result = timed_port->transfer(command, space_, address, bytes, *delay_);
  require_access(result.status, space_, result.failed_address, is_load ? access_kind::read : access_kind::write);
}

void queue_memory::add(u64 address, u64 addend) {
  if (u64* word = get_host_pointer<u64>(address, access_kind::read_write)) {
    std::atomic_ref(*word).fetch_add(addend);
    return;
  }
  const u64 sum = read<u64>(address, access_kind::read_write) + addend;
  write(address, std::as_bytes(std::span(&sum, 1)), access_kind::read_write);
}

void* queue_memory::get_host_pointer(u64 address, u64 size, access_kind kind) {
  if (address % size != 0) require_access(lane_status::misaligned, space_, address, kind);
  const dmi_region region = port_->get_dmi_region(space_, address, kind, *delay_);
  if (!region.contains(address, size)) return nullptr;
  return reinterpret_cast<std::uintptr_t>(region.at(address)) % size == 0 ? region.at(address) : nullptr;
}

}  // namespace wave64
