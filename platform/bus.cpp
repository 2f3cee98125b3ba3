#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include <wave64/platform/bus.h>

namespace wave64 {

bus::bus(const sc_core::sc_module_name& name) : sc_module(name) {
  initiators.register_b_transport(this, &bus::b_transport);
  initiators.register_nb_transport_fw(this, &bus::nb_transport_fw);
  initiators.register_transport_dbg(this, &bus::transport_dbg);
  initiators.register_get_direct_mem_ptr(this, &bus::get_direct_mem_ptr);
  targets_.register_nb_transport_bw(this, &bus::nb_transport_bw);
  targets_.register_invalidate_direct_mem_ptr(this, &bus::invalidate_direct_mem_ptr);
  SC_METHOD(process_due_phases);
  sensitive << phase_due_;
  dont_initialize();
}

void bus::map(u64 base, u64 size, ::tlm::tlm_base_target_socket_b<>& target) {
  const range new_range{base, size};
  const auto overlaps = [&](const range& other) {
    return base <= other.get_last_address() && other.base <= new_range.get_last_address();
  };
  if (size == 0 || new_range.get_last_address() < base || std::ranges::any_of(ranges_, overlaps)) {
    throw std::invalid_argument(fmt::format("{}: base {:#x} and size {:#x} are not a free range", name(), base, size));
  }
  ranges_.push_back(new_range);
  targets_.bind(target);
}

void bus::end_of_elaboration() {
  for (int n = 0; range & entry : ranges_) entry.blocking = entry.target = targets_[n++];
  requests_.resize(ranges_.size() + 1);
  responses_.resize(initiators.size());
}

inline const bus::range* bus::decode(u64 address, u64 bytes) const {
  for (const range& entry : ranges_) {
    if (address - entry.base < entry.size && bytes <= entry.size - (address - entry.base)) return &entry;
  }
  return nullptr;
}

/// Makes the payload's address target-relative. If it is unmapped, sets the error response and returns null.
const bus::range* bus::route_payload(::tlm::tlm_generic_payload& payload) const {
  const u64 address = payload.get_address();
  const range* found =
      decode(address, is_streaming(payload) ? payload.get_streaming_width() : payload.get_data_length());
  if (found == nullptr) {
    payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else {
    payload.set_address(address - found->base);
  }
  return found;
}

[[gnu::flatten]] void bus::b_transport(int /*initiator*/, ::tlm::tlm_generic_payload& payload,
                                       sc_core::sc_time& delay) {
  if (const range* found = route_payload(payload)) found->blocking->b_transport(payload, delay);
}

unsigned bus::transport_dbg(int /*initiator*/, ::tlm::tlm_generic_payload& payload) {
  const range* found = decode(payload.get_address(), 1);
  if (found == nullptr) return 0;
  const u64 offset = payload.get_address() - found->base;
  const unsigned length = payload.get_data_length();
  // The target may be larger than its range.
  payload.set_address(offset);
  payload.set_data_length(static_cast<unsigned>(std::min<u64>(length, found->size - offset)));
  const unsigned byte_count = found->target->transport_dbg(payload);
  payload.set_data_length(length);
  return byte_count;
}

bool bus::get_direct_mem_ptr(int /*initiator*/, ::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  const u64 address = payload.get_address();
  const range* target_range = decode(address, 1);
  if (target_range == nullptr) {
    dmi.set_start_address(address);
    dmi.set_end_address(address);
    dmi.allow_read_write();
    return false;
  }
  payload.set_address(address - target_range->base);
  const bool granted = target_range->target->get_direct_mem_ptr(payload, dmi);
  dmi.set_start_address(target_range->to_bus_address(dmi.get_start_address()));
  dmi.set_end_address(target_range->to_bus_address(dmi.get_end_address()));
  return granted;
}

void bus::invalidate_direct_mem_ptr(int target, sc_dt::uint64 first, sc_dt::uint64 last) {
  const range& target_range = ranges_.at(static_cast<std::size_t>(target));
  if (first >= target_range.size) return;
  for (int n = 0; n < static_cast<int>(initiators.size()); ++n) {
    initiators[n]->invalidate_direct_mem_ptr(target_range.to_bus_address(first), target_range.to_bus_address(last));
  }
}

}  // namespace wave64
