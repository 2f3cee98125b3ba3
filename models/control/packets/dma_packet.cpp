#include <wave64/models/control/packets/dma_packet.h>
#include <wave64/models/control/packets/queue_memory.h>

namespace wave64 {
namespace {

constexpr std::array<packet_format, 13> dma_formats{{
    {WAVE64_DMA_NOP, "nop", 1},
    {WAVE64_DMA_COPY, "copy", 7, {sdma::copy::count, sdma::copy::source, sdma::copy::destination}},
    {WAVE64_DMA_COPY_RECTANGLE, "copy-rectangle", 13},
    {WAVE64_DMA_WRITE, "write", 4, {sdma::operand_address, sdma::write_last_dword}},
    {WAVE64_DMA_INDIRECT, "indirect", 6, {sdma::operand_address, sdma::indirect::dword_count, sdma::indirect::vmid}},
    {WAVE64_DMA_FILL, "fill", 5, {sdma::operand_address, sdma::fill::value, sdma::fill::count}},
    {WAVE64_DMA_FENCE, "fence", 4, {sdma::operand_address, sdma::fence_value}},
    {WAVE64_DMA_TRAP, "trap", 2, {sdma::trap_context}},
    {WAVE64_DMA_POLL, "poll", 6, {sdma::poll::function, sdma::operand_address, sdma::poll::reference, sdma::poll::mask}},
    {WAVE64_DMA_ATOMIC, "atomic", 8, {sdma::operand_address, sdma::atomic_operand}},
    {WAVE64_DMA_PAGE_ENTRIES, "page-entries", 10, {sdma::operand_address, sdma::page_entries::flags, sdma::page_entries::first_value, sdma::page_entries::increment, sdma::page_entries::last_entry}},
    {WAVE64_DMA_WRITE_REGISTER, "write-register", 3, {sdma::write_register::index, sdma::write_register::value}},
    {WAVE64_DMA_TIMESTAMP, "timestamp", 3, {sdma::operand_address}},
}};
constexpr packet_format register_poll_format{WAVE64_DMA_POLL, "poll", 6, {sdma::poll::function, sdma::poll::polled_register, sdma::poll::reference, sdma::poll::mask, sdma::poll::writes_first}};

constexpr u32 byte_swap_fields = 3U << 16 | 3U << 24;

constexpr u64 extract_dma_field(u32 dword, unsigned shift, unsigned bit_count) {
  return dword >> shift & ((1U << bit_count) - 1);
}

std::optional<dma_transfer> decode_linear_copy(const dma_packet& packet, bool is_legacy) {
  if ((packet[2] & byte_swap_fields) != 0) return std::nullopt;
  dma_transfer copy;
  copy.row_bytes = sdma::copy::count(packet) + (is_legacy ? 0 : 1);
  copy.source.address = sdma::copy::source(packet);
  copy.destination.address = sdma::copy::destination(packet);
  return copy;
}

std::optional<dma_transfer> decode_rectangle_copy(const dma_packet& packet) {
  const u32 element_shift = packet[0] >> 29;
  if (element_shift > 4 || (packet[12] & byte_swap_fields) != 0) return std::nullopt;
  const auto decode_surface = [&](unsigned first_dword) {
    const u32* fields = &packet[first_dword];
    const u64 row_pitch = (extract_dma_field(fields[3], 13, 19) + 1) << element_shift;
    const u64 slice_pitch = (extract_dma_field(fields[4], 0, 28) + 1) << element_shift;
    const u64 origin_offset = (extract_dma_field(fields[2], 0, 14) << element_shift) +
                              extract_dma_field(fields[2], 16, 14) * row_pitch +
                              extract_dma_field(fields[3], 0, 11) * slice_pitch;
    return dma_transfer::surface{combine_dwords(fields[0], fields[1]) + origin_offset, row_pitch, slice_pitch};
  };
  dma_transfer copy;
  copy.source = decode_surface(1);
  copy.destination = decode_surface(6);
  copy.row_bytes = (extract_dma_field(packet[11], 0, 14) + 1) << element_shift;
  copy.row_count = extract_dma_field(packet[11], 16, 14) + 1;
  copy.slice_count = extract_dma_field(packet[12], 0, 11) + 1;
  return copy;
}

std::optional<dma_transfer> decode_constant_fill(const dma_packet& packet, bool is_legacy) {
  const u32 fill_mode = packet[0] & (3U << 30 | 3U << 16);
  if (fill_mode != 0 && fill_mode != WAVE64_DMA_FILL_DWORDS) return std::nullopt;
  const u64 element_bytes = fill_mode == 0 ? 1 : 4;
  dma_transfer fill;
  fill.destination.address = sdma::operand_address(packet);
  const u32 value = sdma::fill::value.get_dword(packet);
  fill.fill = element_bytes == 4 ? value : (value & 0xff) * 0x01010101U;
  fill.row_bytes = (sdma::fill::count(packet) / element_bytes + (is_legacy ? 0 : 1)) * element_bytes;
  return fill;
}

}  // namespace

const packet_format* find_dma_format(std::span<const u32> packet) {
  const u32 opcode = packet[0] & 0xffff;
  if (opcode == WAVE64_DMA_POLL && sdma::poll::is_memory(packet) == 0) return &register_poll_format;
  return find_packet_format(dma_formats, opcode);
}

std::optional<dma_transfer> decode_dma_transfer(const dma_packet& packet, bool is_legacy) {
  switch (packet[0] & 0xffff) {
  case WAVE64_DMA_COPY: return decode_linear_copy(packet, is_legacy);
  case WAVE64_DMA_COPY_RECTANGLE: return decode_rectangle_copy(packet);
  case WAVE64_DMA_FILL: return decode_constant_fill(packet, is_legacy);
  default: return std::nullopt;
  }
}

}  // namespace wave64
