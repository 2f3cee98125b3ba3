// Sends DMA transfers through the L2's memory port, past the caches, with all lines of a transfer outstanding together.
#pragma once

#include <wave64/models/memory/cache/l2_cache.h>
#include <wave64/models/memory/dma_port.h>

namespace wave64 {

class timed_dma final : public dma_port, private line_receiver {
public:
  timed_dma(timed_context& context, l2_cache& l2) : context_(context), l2_(l2) {}

  dma_result transfer(lane_command command, address_space_id space, u64 address, std::span<std::byte> bytes,
                      sc_core::sc_time& delay) override;

private:
  dma_result translate_lines(lane_command command, address_space_id space, u64 address, u64 size,
                             sc_core::sc_time& delay);
  std::span<std::byte> get_line_bytes(const line_request& request) const;
  void receive(line_request& request) override;

  timed_context& context_;
  l2_cache& l2_;
  // The transfer in progress
  u64 address_ = 0;
  std::span<std::byte> bytes_;
  std::vector<u64> physical_lines_;
  std::size_t outstanding_count_ = 0;
  bool is_complete_ = false;
  cycle end_cycle_ = 0;
  dma_result result_;
};

}  // namespace wave64
