// Loads without DMI whose lanes each need a transaction. Their time is mostly the host's cache misses in the target,
// which overlap only if few instructions separate the transactions. So the payloads are prepared first, and then sent.
#include <bitset>

#include <wave64/tlm/host_simd/lane_moves.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {
namespace {

/// Returns lanes that share their block with no other of `lanes`. A hash collision omits some.
lane_mask find_isolated_lanes(const lane_request& request, lane_mask lanes) {
  std::bitset<4096> is_used;
  std::bitset<4096> is_shared;
  const auto get_hash = [&](unsigned lane) {
    return request.addresses[lane] / lane_adapter::block_bytes % is_used.size();
  };
  for (const unsigned lane : lanes_of(lanes)) {
    is_shared[get_hash(lane)] = is_used[get_hash(lane)];
    is_used[get_hash(lane)] = true;
  }
  lane_mask isolated = 0;
  for (const unsigned lane : lanes_of(lanes)) isolated |= is_shared[get_hash(lane)] ? 0 : lane_bit(lane);
  return isolated;
}

}  // namespace

[[gnu::flatten]] lane_mask lane_adapter::load_isolated_lanes(lane_request& request, lane_mask remaining,
                                                             sc_core::sc_time& delay) {
  const u64 size = request.size;
  if (!std::has_single_bit(size) || size > bus_.max_burst_bytes || request.elements != 1 || dmi_only_) return 0;
  std::array<payload_pool<burst_payload>::handle, wave_size> payloads;
  lane_mask prepared = 0;
  for (const unsigned lane : lanes_of(find_isolated_lanes(request, remaining))) {
    lane_element element(request, lane, 0);
    const u64 address = element.get_address();
    const tlb_entry* const entry = tlb_.find(request.address_space, address, access_kind::read);
    if (entry == nullptr || entry->region.host != nullptr || (address & (size - 1)) != 0 ||
        !entry->contains(address + size - 1))
      continue;
    payloads[lane] = payloads_.acquire();
    payloads[lane]->prepare(
        {::tlm::TLM_READ_COMMAND, entry->to_physical(address), element.get_bytes(), {request.address_space}}, bus_);
    prepared |= lane_bit(lane);
  }

  // A reset, or a change of the translations, clears the TLB.
  const u64 generation = tlb_.get_generation();
  ::tlm::tlm_blocking_transport_if<>& target = *memory[0];
  lane_mask unsent = prepared;
  for (; unsent != 0 && tlb_.get_generation() == generation; unsent &= unsent - 1)
    target.b_transport(*payloads[first_lane(unsent)], delay);

  for (const unsigned lane : lanes_of(prepared & ~unsent)) {
    lane_element element(request, lane, 0);
    const lane_status status = complete_burst(*payloads[lane], element.get_bytes());
    if (status != lane_status::ok) request.fail(lane_bit(lane), status);
    element.copy_to(request.read_data);
  }
  return prepared & ~unsent;
}

}  // namespace wave64
