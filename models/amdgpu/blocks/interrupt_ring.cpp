#include <wave64/models/amdgpu/blocks/interrupt_ring.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 vector_bytes = 32;

// IH_RB_CNTL
constexpr u32 ring_enable = 1U << 0;
constexpr u32 write_back_enable = 1U << 8;
constexpr u32 interrupt_enable = 1U << 17;
constexpr u32 rearm_on_read_pointer = 1U << 21;
constexpr u32 overflow_clear = 1U << 31;
constexpr u32 gpu_virtual_memory_space = 4;

// IH_RB_WPTR
constexpr u32 overflow_flag = 1;
constexpr u32 max_offset_mask = 0x3ffff;

}  // namespace

interrupt_ring::interrupt_ring(const sc_core::sc_module_name& name, block_context& context,
                               std::function<void(sc_core::sc_time& delay)> send_msi)
    : sc_module(name),
      context_(context),
      send_msi_(std::move(send_msi)),
      control_(context.registers.define(osssys_base + 0x80,
                                        {.name = "IH_RB_CNTL", .on_write = [this](u32 value) { write_control(value); }})),
      base_low_(context.registers.define(osssys_base + 0x81, {"IH_RB_BASE"})),
      base_high_(context.registers.define(osssys_base + 0x82, {"IH_RB_BASE_HI"})),
      read_pointer_(context.registers.define(osssys_base + 0x83,
                                             {.name = "IH_RB_RPTR", .on_write = [this](u32 /*value*/) { rearm(); }})),
      write_pointer_(context.registers.define(osssys_base + 0x84, {"IH_RB_WPTR"})),
      report_address_high_(context.registers.define(osssys_base + 0x85, {"IH_RB_WPTR_ADDR_HI"})),
      report_address_low_(context.registers.define(osssys_base + 0x86, {"IH_RB_WPTR_ADDR_LO"})),
      doorbell_(context.registers.define(osssys_base + 0x87, {"IH_DOORBELL_RPTR"})) {
  SC_THREAD(run);
  // The platform's memory runs on this stack.
  set_stack_size(1 << 20);
}

void interrupt_ring::post(const interrupt_vector& vector) {
  if ((control_ & ring_enable) == 0) return;
  if (fifo_.size() < fifo_capacity) {
    fifo_.push_back(vector);
  } else {
    write_pointer_ |= overflow_flag;
  }
  work_event_.notify(sc_core::SC_ZERO_TIME);
}

void interrupt_ring::ring_doorbell(u32 index, u32 value) {
  if (get_bits(doorbell_, 28, 1) == 0 || get_bits(doorbell_, 0, 26) != index) return;
  read_pointer_ = value;
  rearm();
}

void interrupt_ring::reset() {
  fifo_.clear();
  is_armed_ = true;
}

void interrupt_ring::write_control(u32 value) {
  if ((value & overflow_clear) != 0) write_pointer_ &= ~overflow_flag;
  control_ &= ~overflow_clear;
  if ((value & ring_enable) == 0) reset();
}

void interrupt_ring::rearm() {
  is_armed_ = true;
  work_event_.notify(sc_core::SC_ZERO_TIME);
}

u32 interrupt_ring::get_offset_mask() const {
  return static_cast<u32>((u64{4} << get_bits(control_, 1, 5)) - 1) & max_offset_mask & ~(vector_bytes - 1);
}

void interrupt_ring::run() {
  for (;;) {
    sc_core::sc_time delay;
    bool has_written = false;
    while (write_next_vector(delay)) has_written = true;
    const bool has_unread_vectors = ((write_pointer_ ^ read_pointer_) & get_offset_mask()) != 0;
    const bool should_interrupt = (control_ & rearm_on_read_pointer) != 0 ? is_armed_ : has_written;
    if (has_unread_vectors && should_interrupt && (~control_ & (ring_enable | interrupt_enable)) == 0) {
      is_armed_ = false;
      send_msi_(delay);
      // The targets may have called wait(), during which `work_event_` has no effect.
      wait(delay);
    } else {
      wait(work_event_);
    }
  }
}

bool interrupt_ring::write_next_vector(sc_core::sc_time& delay) {
  const u32 offset = write_pointer_ & get_offset_mask();
  const u32 next_offset = (offset + vector_bytes) & get_offset_mask();
  if (fifo_.empty() || next_offset == (read_pointer_ & get_offset_mask())) return false;
  const interrupt_vector vector = fifo_.front();
  fifo_.pop_front();

  const sc_core::sc_time time = sc_core::sc_time_stamp() + delay;
  const u64 timestamp = context_.get_clock_count(time);
  const u32 vmid_fields = vector.address_space % vmid_count << 24 | vector.address_space / vmid_count << 31;
  const std::array<u32, vector_bytes / 4> dwords{vector.client | u32{vector.source} << 8 | u32{vector.ring} << 16 | vmid_fields,
                                                 static_cast<u32>(timestamp),
                                                 static_cast<u16>(timestamp >> 32),
                                                 vector.pasid,
                                                 static_cast<u32>(vector.data),
                                                 static_cast<u32>(vector.data >> 32)};
  context_.notify(&pci_observer::interrupt_written, time, vector);
  write_memory((combine_dwords(base_low_, base_high_ & 0xff) << 8) + offset, dwords, delay);
  write_pointer_ = next_offset | (write_pointer_ & overflow_flag);
  if ((control_ & write_back_enable) != 0)
    write_memory(combine_dwords(report_address_low_ & ~3U, report_address_high_ & 0xffff), std::array{write_pointer_}, delay);
  return true;
}

/// A failed write is lost, as a posted write is on PCI Express.
void interrupt_ring::write_memory(u64 address, std::span<const u32> dwords, sc_core::sc_time& delay) {
  const bool is_virtual = get_bits(control_, 28, 3) == gpu_virtual_memory_space;
  const auto space = static_cast<address_space_id>(is_virtual ? multimedia_hub_spaces + get_bits(control_, 24, 4) : bus_address_space);
  std::atomic_thread_fence(std::memory_order_release);
  context_.port.write(space, address, std::as_bytes(dwords), delay, access_kind::write);
}

}  // namespace wave64::amdgpu
