#include <cstring>

#include <wave64/platform/qemu/mapped_memory.h>

namespace wave64::qemu {

mapped_memory::mapped_memory(const sc_core::sc_module_name& name) : sc_module(name) {
  socket.bind(static_cast<blocking_target&>(*this));
}

bool mapped_memory::map(u64 address, std::span<std::byte> bytes, bool is_writable) {
  const u64 last = address + (bytes.size() - 1);
  const auto next = mappings_.lower_bound(address);
  if (bytes.empty() || last < address || (next != mappings_.end() && next->second.region.first <= last)) return false;
  mappings_.emplace(last, mapping{{address, bytes.size(), bytes.data()}, is_writable});
  return true;
}

void mapped_memory::unmap(u64 address, u64 size) {
  if (size == 0) return;
  const u64 last = address + std::min(size - 1, ~address);
  for (auto next = mappings_.lower_bound(address); next != mappings_.end() && next->second.region.first <= last;) {
    socket->invalidate_direct_mem_ptr(next->second.region.first, next->first);
    next = mappings_.erase(next);
  }
}

const mapped_memory::mapping* mapped_memory::find_mapping(const ::tlm::tlm_generic_payload& payload) const {
  const auto found = mappings_.lower_bound(payload.get_address());
  const bool is_allowed = found != mappings_.end() && (found->second.is_writable || !payload.is_write()) &&
                          found->second.region.contains(payload.get_address(), payload.get_data_length());
  return is_allowed ? &found->second : nullptr;
}

void mapped_memory::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  // The GPU then sends each enabled range separately, which it rarely needs to, since every mapping grants DMI.
  if (payload.get_byte_enable_ptr() != nullptr) return payload.set_response_status(::tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  const bool is_mapped = transport_dbg(payload) != 0;
  payload.set_dmi_allowed(is_mapped);
  payload.set_response_status(is_mapped ? ::tlm::TLM_OK_RESPONSE : ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

unsigned mapped_memory::transport_dbg(::tlm::tlm_generic_payload& payload) {
  const mapping* const found = find_mapping(payload);
  if (found == nullptr) return 0;
  std::byte* const host = found->region.at(payload.get_address());
  if (payload.is_read()) std::memcpy(payload.get_data_ptr(), host, payload.get_data_length());
  if (payload.is_write()) std::memcpy(host, payload.get_data_ptr(), payload.get_data_length());
  return payload.get_data_length();
}

bool mapped_memory::get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  const mapping* const found = find_mapping(payload);
  if (found == nullptr) return blocking_target::get_direct_mem_ptr(payload, dmi);
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(found->region.host));
  dmi.set_start_address(found->region.first);
  dmi.set_end_address(found->region.first + (found->region.size - 1));
  dmi.set_granted_access(found->is_writable ? ::tlm::tlm_dmi::DMI_ACCESS_READ_WRITE : ::tlm::tlm_dmi::DMI_ACCESS_READ);
  return true;
}

}  // namespace wave64::qemu
