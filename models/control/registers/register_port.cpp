#include <algorithm>

#include <fmt/core.h>

#include <wave64/models/control/registers/register_port.h>

namespace wave64 {
namespace {

/// A model parameter, not a hardware figure.
constexpr u64 register_access_cycles = 16;

}  // namespace

void register_port::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  payload.set_response_status(check_access(payload));
  const bool has_effect = payload.is_response_ok() && payload.get_command() != ::tlm::TLM_IGNORE_COMMAND;
  for (unsigned data_offset = 0; has_effect && data_offset < payload.get_data_length();) {
    const register_slice slice = *get_slice(payload, data_offset);
    if (slice.enabled_bits != 0) access_register(payload, slice, delay);
    data_offset += slice.size;
  }
  delay += services_.clock.cycles_to_time(register_access_cycles);
}

unsigned register_port::transport_dbg(::tlm::tlm_generic_payload& payload) {
  if (payload.is_write()) return write_storage(payload);
  const u64 address = payload.get_address();
  if (!payload.is_read() || address >= WAVE64_REGISTER_BYTES) return 0;
  const auto length = static_cast<unsigned>(std::min<u64>(payload.get_data_length(), WAVE64_REGISTER_BYTES - address));
  for (unsigned n = 0; n < length; ++n) {
    const auto location = find_register(address + n, registers_.get_queue_count());
    const u64 value = location ? registers_.read(*location, sc_core::SC_ZERO_TIME) >> 8 * location->byte_offset : 0;
    payload.get_data_ptr()[n] = static_cast<u8>(value);
  }
  return length;
}

unsigned register_port::write_storage(const ::tlm::tlm_generic_payload& payload) {
  unsigned data_offset = 0;
  while (data_offset < payload.get_data_length()) {
    const auto location = find_register(payload.get_address() + data_offset, registers_.get_queue_count());
    if (!location) break;
    const unsigned size =
        std::min(location->info->bits / 8 - location->byte_offset, payload.get_data_length() - data_offset);
    u64 value = registers_.read(*location, sc_core::SC_ZERO_TIME);
    std::copy_n(payload.get_data_ptr() + data_offset, size,
                reinterpret_cast<unsigned char*>(&value) + location->byte_offset);
    if (!registers_.is_writable_storage(*location, value)) break;
    registers_.write(*location, value, sc_core::SC_ZERO_TIME);
    data_offset += size;
  }
  return data_offset;
}

std::optional<register_port::register_slice> register_port::get_slice(const ::tlm::tlm_generic_payload& payload,
                                                                      unsigned data_offset) const {
  const auto location = find_register(payload.get_address() + data_offset, registers_.get_queue_count());
  if (!location) return std::nullopt;
  register_slice slice{
      *location, data_offset,
      std::min(location->info->bits / 8 - location->byte_offset, payload.get_data_length() - data_offset), 0};
  for (unsigned n = 0; n < slice.size; ++n) {
    if (is_byte_enabled(payload, data_offset + n)) slice.enabled_bits |= u64{0xff} << 8 * (location->byte_offset + n);
  }
  return slice;
}

::tlm::tlm_response_status register_port::check_access(const ::tlm::tlm_generic_payload& payload) const {
  const unsigned length = payload.get_data_length();
  if (length == 0 || is_streaming(payload)) {
    registers_.warn(
        fmt::format("access at {:#x} rejected: data length is {} and streaming width is {}; expected a non-empty "
                    "access without streaming",
                    payload.get_address(), length, payload.get_streaming_width()));
    return ::tlm::TLM_BURST_ERROR_RESPONSE;
  }
  for (unsigned data_offset = 0; data_offset < length;) {
    const auto slice = get_slice(payload, data_offset);
    if (!slice) {
      registers_.warn(fmt::format("there is no register at {:#x}", payload.get_address() + data_offset));
      return ::tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (payload.is_write() && slice->enabled_bits != 0 && slice->location.info->access == register_access::read_only) {
      registers_.warn(fmt::format("write to {} rejected: the register is read-only", slice->location.format_name()));
      return ::tlm::TLM_COMMAND_ERROR_RESPONSE;
    }
    data_offset += slice->size;
  }
  return ::tlm::TLM_OK_RESPONSE;
}

void register_port::access_register(::tlm::tlm_generic_payload& payload, const register_slice& slice,
                                    const sc_core::sc_time& delay) {
  unsigned char* const data = payload.get_data_ptr() + slice.data_offset;
  u64 value = registers_.read(slice.location, delay);
  auto* const register_bytes = reinterpret_cast<unsigned char*>(&value) + slice.location.byte_offset;
  for (unsigned n = 0; n < slice.size; ++n) {
    if (!is_byte_enabled(payload, slice.data_offset + n)) continue;
    (payload.is_read() ? data[n] : register_bytes[n]) = payload.is_read() ? register_bytes[n] : data[n];
  }

  const auto offset = static_cast<u32>(payload.get_address() + slice.data_offset - slice.location.byte_offset);
  for (u32 byte = 0; byte < sizeof value; byte += 4) {
    if (static_cast<u32>(slice.enabled_bits >> 8 * byte) == 0) continue;
    services_.observers.notify(payload.is_read() ? &gpu_observer::register_read : &gpu_observer::register_written,
                               sc_core::sc_time_stamp() + delay, offset + byte, static_cast<u32>(value >> 8 * byte));
  }

  if (payload.is_write()) {
    registers_.write(slice.location, value, delay);
  } else if (slice.location.info->access == register_access::write_only) {
    registers_.warn(fmt::format("read of {} returns 0: the register is write-only", slice.location.format_name()));
  }
}

}  // namespace wave64
