// Transfers lane requests, through DMI or as bus transactions.
#include <algorithm>
#include <cstring>
#include <optional>

#include <wave64/tlm/adapter/lane_overlap.h>
#include <wave64/tlm/host_simd/lane_moves.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {
namespace {

/// Storing this at the lanes' addresses produces their byte-enable array.
constexpr lane_data enabled_bytes = [] {
  lane_data data{};
  for (lane_dwords& dwords : data) dwords.fill(0x01010101U * TLM_BYTE_ENABLED);
  return data;
}();

/// A buffer for one block's data or byte enables. The second half is padding: lanes near the end of a DMI region would
/// take the slow per-lane path.
struct block_buffer {
  alignas(64) std::array<std::byte, 2 * lane_adapter::block_bytes> bytes;

  dmi_region get_dmi_region(const lane_extent& extent) { return {extent.first, bytes.size(), bytes.data()}; }

  /// Clears entire cache lines. memset's masked stores would stall the following loads.
  void clear(u64 size) {
    for (u64 line = 0; line < size; line += 64) {
      std::memset(&bytes[line], 0, 64);
      asm("" : "+r"(line));
    }
  }
};
static_assert(TLM_BYTE_DISABLED == 0 && TLM_BYTE_ENABLED == 0xff);

}  // namespace

using sc_core::sc_time;

lane_adapter::lane_adapter(const sc_core::sc_module_name& name, vector_path path)
    : sc_module(name), moves_(lane_moves::get_for_path(path)) {
  memory.bind(static_cast<::tlm::tlm_bw_transport_if<>&>(*this));
}

inline lane_mask lane_adapter::move_via_dmi(lane_request& request, lane_mask remaining, const tlb_entry& entry,
                                            sc_time& delay) const {
  const lane_mask moved = request.command == lane_command::load
                              ? moves_.load(request, remaining, entry.region)
                              : moves_.store(request, request.write_data, remaining, entry.region);
  if (moved != 0) delay += entry.latency;
  return moved;
}

void lane_adapter::serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_time& delay) {
  const tlb_entry* predicted =
      tlb_.predict_entry(request.address_space, request.origin.pc, request.command == lane_command::store);
  if (predicted == nullptr || request.mask == 0 || request.command == lane_command::atomic) [[unlikely]] {
    return move_via_tlb(payload, request, request.mask, delay);
  }
  if (const lane_mask remaining = request.mask & ~move_via_dmi(request, request.mask, *predicted, delay)) [[unlikely]] {
    return move_via_tlb(payload, request, remaining, delay);
  }
  end_request(payload, request);
}

[[gnu::noinline]] void lane_adapter::move_via_tlb(::tlm::tlm_generic_payload& payload, lane_request& request,
                                                  lane_mask remaining, sc_time& delay) {
  if (request.command == lane_command::atomic) {
    request.fail(remaining, lane_status::bus_error);
    return payload.set_response_status(::tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
  const bool is_write = request.command == lane_command::store;
  // Switch the floating-point mode once for all transactions: restoring it reads the host's control register, which is
  // slow.
  std::optional<float_guard::scope> host_floats;
  if (!dmi_only_) host_floats.emplace(floats, false);
  bool is_split = false;
  bool may_batch_loads = !is_write;
  while (remaining != 0) {
    is_split = remaining != request.mask;
    const tlb_lookup result = look_up_tlb(request.address_space, request.addresses[first_lane(remaining)],
                                          is_write ? access_kind::write : access_kind::read, delay);
    lane_mask moved = 0;
    if (result.entry != nullptr && result.entry->region.host != nullptr) {
      moved = move_via_dmi(request, remaining, *result.entry, delay);
      tlb_.set_prediction(request.origin.pc, is_write, *result.entry);
    }
    if (moved != 0) {
      remaining &= ~moved;
      continue;
    }
    moved = move_via_bus(request, remaining, result, delay);
    remaining &= ~moved;
    // If one lane is alone in its block, the others probably are too.
    if (remaining != 0 && std::has_single_bit(moved) && std::exchange(may_batch_loads, false))
      remaining &= ~load_isolated_lanes(request, remaining, delay);
  }
  if (is_write && is_split && has_overlapping_elements(request)) rewrite_in_order(request, delay);
  end_request(payload, request);
}

[[gnu::noinline]] lane_mask lane_adapter::move_via_bus(lane_request& request, lane_mask remaining,
                                                       const tlb_lookup& result, sc_time& delay) {
  const unsigned lane = first_lane(remaining);
  if (result.entry == nullptr) {
    request.fail(lane_bit(lane), result.status);
    return lane_bit(lane);
  }
  if (result.entry->region.host == nullptr) {
    if (const lane_mask moved = move_block(request, remaining, *result.entry, delay)) return moved;
  }
  for (unsigned index = 0; index < request.elements; ++index) move_element(request, lane, index, delay);
  return lane_bit(lane);
}

/// Issues one access for all lanes in the same block as the first lane.
lane_mask lane_adapter::move_block(lane_request& request, lane_mask remaining, const tlb_entry& entry, sc_time& delay) {
  const u64 address = request.addresses[first_lane(remaining)];
  const u64 block_size = std::min<u64>(block_bytes, bus_.max_burst_bytes);
  const u64 first = std::max(address & ~(block_size - 1), entry.region.first);
  const u64 last = std::min(address | (block_size - 1), entry.region.first + (entry.region.size - 1));
  const lane_extent extent = moves_.get_extent(request, remaining, {first, last - first + 1, nullptr});
  if (extent.lanes == 0) return 0;
  const u64 physical = entry.to_physical(extent.first);
  if (extent.is_unit_stride && request.size == 4 && (request.mask & fill_gaps(extent.lanes)) == extent.lanes) {
    move_in_place(request, extent, physical, delay);
  } else if (extent.is_unit_stride && std::has_single_bit(extent.lanes)) {
    move_single_element(request, first_lane(extent.lanes), physical, delay);
  } else if (extent.lanes == lane_bit(first_lane(remaining))) {
    return 0;
  } else {
    move_through_buffer(request, extent, physical, delay);
  }
  return extent.lanes;
}

inline void lane_adapter::transport_lanes(lane_request& request, lane_mask moved, u64 physical,
                                          array_view<std::byte> bytes, std::byte* byte_enables, sc_time& delay) {
  const auto command = request.command == lane_command::load ? ::tlm::TLM_READ_COMMAND : ::tlm::TLM_WRITE_COMMAND;
  const lane_status status = transport({command, physical, bytes, {request.address_space}, byte_enables}, delay);
  if (status != lane_status::ok) request.fail(moved, status);
}

/// Unit-stride dwords have the same layout in `lane_dwords` as in memory, so they need no buffer.
inline void lane_adapter::move_in_place(lane_request& request, const lane_extent& extent, u64 physical,
                                        sc_time& delay) {
  lane_dwords& data = request.command == lane_command::load ? request.read_data[0] : request.write_data[0];
  const auto get_lane_bytes = [&](lane_dwords& dwords) {
    return std::as_writable_bytes(std::span(dwords)).subspan(4 * std::size_t{first_lane(extent.lanes)}, extent.size);
  };
  lane_dwords byte_enables;
  if (!extent.is_contiguous()) moves_.expand_mask(byte_enables, extent.lanes);
  transport_lanes(request, extent.lanes, physical, get_lane_bytes(data),
                  extent.is_contiguous() ? nullptr : get_lane_bytes(byte_enables).data(), delay);
}

void lane_adapter::move_through_buffer(lane_request& request, const lane_extent& extent, u64 physical, sc_time& delay) {
  const bool is_load = request.command == lane_command::load;
  block_buffer data;
  block_buffer byte_enables;
  bool has_holes = false;
  if (!extent.is_contiguous()) {
    byte_enables.clear(extent.size);
    data.clear(extent.size);
    moves_.store(request, enabled_bytes, extent.lanes, byte_enables.get_dmi_region(extent));
    const u64 max_bytes = u64{extent.lane_count} * request.size * request.elements;
    has_holes =
        max_bytes < extent.size || std::memchr(byte_enables.bytes.data(), TLM_BYTE_DISABLED, extent.size) != nullptr;
  }

  if (!is_load) moves_.store(request, request.write_data, extent.lanes, data.get_dmi_region(extent));
  transport_lanes(request, extent.lanes, physical, std::span(data.bytes).first(extent.size),
                  has_holes ? byte_enables.bytes.data() : nullptr, delay);
  if (is_load) moves_.load(request, extent.lanes, data.get_dmi_region(extent));
}

void lane_adapter::move_single_element(lane_request& request, unsigned lane, u64 physical, sc_time& delay) {
  const bool is_load = request.command == lane_command::load;
  lane_element element(request, lane, 0);
  if (!is_load) element.copy_from(request.write_data);
  transport_lanes(request, lane_bit(lane), physical, element.get_bytes(), nullptr, delay);
  if (is_load) element.copy_to(request.read_data);
}

void lane_adapter::move_element(lane_request& request, unsigned lane, unsigned index, sc_time& delay) {
  lane_element element(request, lane, index);
  lane_status status = lane_status::ok;
  if (request.command == lane_command::load) {
    status = read(request.address_space, element.get_address(), element.get_bytes(), delay, access_kind::read);
    element.copy_to(request.read_data);
  } else {
    element.copy_from(request.write_data);
    status = write(request.address_space, element.get_address(), element.get_bytes(), delay, access_kind::write);
  }
  if (status != lane_status::ok) request.fail(lane_bit(lane), status);
}

/// A store that was split by page or by block has written its lanes out of order, so repeat it in order. Checking for
/// overlap before the first write would slow down every store.
void lane_adapter::rewrite_in_order(lane_request& request, sc_time& delay) {
  for (unsigned index = 0; index < request.elements; ++index) {
    for (const unsigned lane : lanes_of(request.mask & ~request.failed)) move_element(request, lane, index, delay);
  }
}

}  // namespace wave64
