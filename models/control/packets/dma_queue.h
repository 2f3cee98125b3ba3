// The consumer of an SDMA packet ring.
#pragma once

#include <wave64/models/control/packets/dma_packet.h>
#include <wave64/models/control/packets/packet_queue.h>

namespace wave64 {

class dma_queue final : public packet_queue {
public:
  using packet_queue::packet_queue;

  step_result step(u64 instruction_limit) override;
  bool preempt() override;
  void on_stop(queue_stop& stop) override;
  void drop_packet() override;

private:
  enum class phase : u8 { open, fetch, execute, retire };

  bool is_legacy() const { return config_.type == WAVE64_QUEUE_TYPE_LEGACY_DMA; }
  u64 get_operand_address() const { return sdma::operand_address(packet_); }
  queue_memory get_memory() const { return packet_queue::get_memory(indirect_); }
  privileged_port& get_privileged_port() const { return packet_queue::get_privileged_port(indirect_); }

  void open();
  command_buffer load_ring();
  step_result fetch();
  step_result execute();
  bool advance_transfer();
  template <class T, class GetElement>
  bool advance_write(u64 element_count, GetElement get_element);
  bool advance_inline_write();
  bool advance_page_entries();
  bool advance_poll();
  void account_transfer(u64 byte_count, u64 overlapped_cycles = 0);
  void retire();

  phase phase_ = phase::open;
  std::optional<command_buffer> indirect_;
  command_buffer packet_buffer_;  ///< Starts at `packet_`
  dma_packet packet_{};
  u64 packet_bytes_ = 0;  ///< Added to the read index when the packet retires
  bool has_header_ = false;
  bool starts_indirect_ = false;
  u64 progress_ = 0;  ///< Bytes or elements transferred, or poll attempts
};

}  // namespace wave64
