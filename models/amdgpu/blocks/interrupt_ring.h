// The interrupt handler block: it writes interrupt vectors to a ring in memory, and then sends an MSI.
#pragma once

#include <deque>

#include <wave64/models/amdgpu/block_context.h>

namespace wave64::amdgpu {

namespace interrupt_client {
inline constexpr u8 shader_engine = 0x0a;
inline constexpr u8 vmc = 0x12;
inline constexpr u8 command_processor = 0x14;
inline constexpr u8 utcl2 = 0x1b;
}  // namespace interrupt_client

namespace interrupt_source {
inline constexpr u8 page_fault = 0;
inline constexpr u8 end_of_pipe = 181;
inline constexpr u8 bad_opcode = 183;
inline constexpr u8 sdma_trap = 224;
inline constexpr u8 wave_message = 239;
}  // namespace interrupt_source

class interrupt_ring : public sc_core::sc_module {
public:
  /// Vectors wait in a FIFO while the ring is full. Beyond this many, they are lost and the ring reports an overflow.
  static constexpr std::size_t fifo_capacity = 65536;

  /// `send_msi` is called from a thread, and may call `wait()`.
  interrupt_ring(const sc_core::sc_module_name& name, block_context& context,
                 std::function<void(sc_core::sc_time& delay)> send_msi);

  void post(const interrupt_vector& vector);
  /// The driver may write its read pointer to a doorbell.
  void ring_doorbell(u32 index, u32 value);
  void reset();

private:
  using SC_CURRENT_USER_MODULE = interrupt_ring;

  void run();
  void write_control(u32 value);
  void rearm();
  bool write_next_vector(sc_core::sc_time& delay);
  void write_memory(u64 address, std::span<const u32> dwords, sc_core::sc_time& delay);
  u32 get_offset_mask() const;

  block_context& context_;
  std::function<void(sc_core::sc_time&)> send_msi_;
  u32& control_;
  u32& base_low_;
  u32& base_high_;
  u32& read_pointer_;
  u32& write_pointer_;
  u32& report_address_high_;
  u32& report_address_low_;
  u32& doorbell_;
  std::deque<interrupt_vector> fifo_;
  bool is_armed_ = true;
  sc_core::sc_event work_event_;
};

}  // namespace wave64::amdgpu
