#include <algorithm>
#include <bit>
#include <stdexcept>

#include <fmt/core.h>

#include <wave64/models/memory/page_table.h>
#include <wave64/platform/advance_time.h>
#include <wave64/platform/bus_access.h>
#include <wave64/platform/machine.h>

namespace wave64 {
namespace {

// Buffers start above 4 GiB, so that small integers and truncated pointers fault.
constexpr u64 first_buffer_address = u64{1} << 32;
constexpr u64 buffer_address_range_bytes = u64{1} << 46;

/// At least one page, so that an empty buffer has a unique address.
u64 get_mapped_size(u64 bytes) { return (std::max<u64>(bytes, 1) + WAVE64_PAGE_BYTES - 1) & ~(WAVE64_PAGE_BYTES - 1); }

/// At least twice the buffer's size, so that an overrun by that size still faults.
u64 get_reserved_size(u64 bytes) { return 2 * std::bit_ceil(std::max<u64>(get_mapped_size(bytes), 64 * 1024)); }

}  // namespace

machine::machine(const sc_core::sc_module_name& name, const gpu_config& config, protocol_checks checks)
    : sc_module(name),
      gpu("gpu", config),
      ram("ram", config.memory_bytes),
      attachment_(gpu, bus, register_base, checks == protocol_checks::on),
      free_ram_(0, config.memory_bytes),
      free_addresses_(first_buffer_address, buffer_address_range_bytes) {
  cpu_.bind(bus.initiators);
  bus.map(ram_base, config.memory_bytes, ram.socket);
  gpu.interrupt.bind(interrupt);
  gpu.reset.bind(reset_);
  SC_METHOD(pause);
  sensitive << interrupt.posedge_event();
  dont_initialize();
}

void machine::pause() {
  if (space_.device != nullptr) sc_core::sc_pause();
}

void machine::start() {
  if (space_.device != nullptr) return;
  if (!sc_core::sc_start_of_simulation_invoked()) advance_time(sc_core::SC_ZERO_TIME);
  wave64_host host{};
  host.context = this;
  host.read_register = [](void* self, u32 offset) {
    return static_cast<machine*>(self)->access_register(::tlm::TLM_READ_COMMAND, offset, 0);
  };
  host.write_register = [](void* self, u32 offset, u32 value) {
    static_cast<machine*>(self)->access_register(::tlm::TLM_WRITE_COMMAND, offset, value);
  };
  host.allocate_page = [](void* self) {
    const auto page = static_cast<machine*>(self)->free_ram_.allocate(WAVE64_PAGE_BYTES, WAVE64_PAGE_BYTES);
    return page ? ram_base + *page : 0;
  };
  host.page_pointer = [](void* self, u64 address) -> void* {
    return &static_cast<machine*>(self)->ram.bytes()[address - ram_base];
  };
  if (wave64_open(&device_, &host) != WAVE64_OK || wave64_space_create(&space_, &device_, 0) != WAVE64_OK) {
    throw std::runtime_error("the driver failed to open the GPU or to create address space 0");
  }
}

wave64_device& machine::device() {
  start();
  return device_;
}

wave64_space& machine::space() {
  start();
  return space_;
}

u32 machine::access_register(::tlm::tlm_command command, u32 offset, u32 value) {
  initialize_payload(payload_, command, register_base + offset, &value, sizeof value);
  sc_core::sc_time delay;
  cpu_->b_transport(payload_, delay);
  return value;
}

device_buffer machine::allocate(u64 bytes, u32 permissions, buffer_use use) {
  start();
  const auto make_size_error = [&] {
    return std::length_error(
        fmt::format("{} more bytes do not fit in the GPU's {} MiB", bytes, ram.bytes().size() >> 20));
  };
  if (bytes > ram.bytes().size()) throw make_size_error();
  const u64 size = get_mapped_size(bytes);
  const bool use_huge_pages = size >= ram::huge_page_bytes;
  const auto offset = free_ram_.allocate(size, use_huge_pages ? ram::huge_page_bytes : WAVE64_PAGE_BYTES);
  if (!offset) throw make_size_error();
  const u64 reserved_bytes = get_reserved_size(bytes);
  const auto address = free_addresses_.allocate(reserved_bytes, reserved_bytes);
  if (!address || wave64_map(&space_, *address, ram_base + *offset, size, permissions) != WAVE64_OK) {
    free_ram_.release(*offset, size);
    if (address) free_addresses_.release(*address, reserved_bytes);
    throw make_size_error();
  }
  if (use_huge_pages && use == buffer_use::dense) ram.prefer_huge_pages(*offset, size);
  // Other code may have been executed from these addresses.
  if ((permissions & WAVE64_MAP_EXECUTE) != 0) wave64_invalidate_code(&device_);
  return {*address, ram_base + *offset, ram.bytes().subspan(*offset, bytes)};
}

void machine::release(const device_buffer& buffer) {
  const u64 size = get_mapped_size(buffer.bytes.size());
  wave64_unmap(&space_, buffer.address, size);
  ram.discard(buffer.bus_address - ram_base, size);
  free_ram_.release(buffer.bus_address - ram_base, size);
  free_addresses_.release(buffer.address, get_reserved_size(buffer.bytes.size()));
}

void machine::end_run() {
  run_end_time_ = sc_core::sc_time_stamp();
  pause();
}

run_end machine::run(const sc_core::sc_time& timeout) {
  start();
  run_end_time_ = get_deadline(timeout);
  for (;;) {
    if (sc_core::sc_get_status() == sc_core::SC_STOPPED) return run_end::idle;
    const sc_core::sc_time remaining = run_end_time_ - sc_core::sc_time_stamp();
    // Read the line only after pending delta cycles, since the client may just have deasserted it.
    if (sc_core::sc_pending_activity_at_current_time()) {
      advance_time(sc_core::SC_ZERO_TIME);
    } else if (interrupt.read()) {
      return run_end::interrupt;
    } else if (!sc_core::sc_pending_activity()) {
      return run_end::idle;
    } else if (remaining == sc_core::SC_ZERO_TIME) {
      return run_end::timeout;
    } else {
      // Time stops at the last event, unless the next event is after the deadline.
      const bool is_beyond_deadline = sc_core::sc_time_to_pending_activity() > remaining;
      advance_time(remaining, is_beyond_deadline ? sc_core::SC_RUN_TO_TIME : sc_core::SC_EXIT_ON_STARVATION);
    }
  }
}

}  // namespace wave64
