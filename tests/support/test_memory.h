#pragma once

#include <cstring>
#include <functional>
#include <vector>

#include <systemc>
#include <tlm>
#include <tlm_utils/simple_target_socket.h>

#include <wave64/tlm/linear_memory.h>

namespace wave64::test {

/// A DRAM controller aborts on any other transaction.
inline void require_aligned_burst(const ::tlm::tlm_generic_payload& payload) {
  if (std::has_single_bit(payload.get_data_length()) && payload.get_address() % payload.get_data_length() == 0) return;
  const std::string message = "length is " + std::to_string(payload.get_data_length()) + " and address is " +
                              std::to_string(payload.get_address()) + "; expected a power of two and a multiple of it";
  SC_REPORT_ERROR("test_memory", message.c_str());
}

inline std::vector<u8> copy_payload_data(const ::tlm::tlm_generic_payload& payload) {
  return {payload.get_data_ptr(), payload.get_data_ptr() + payload.get_data_length()};
}

/// A base-protocol memory with configurable behaviour, which logs each transaction.
class test_memory : public sc_core::sc_module {
public:
  struct access {
    bool is_write;
    u64 address;
    unsigned length;
    bool has_byte_enables;
    bool locked;
  };

  tlm_utils::simple_target_socket<test_memory> socket{"socket"};
  std::vector<u8> bytes;
  bool grants_dmi = true;
  bool supports_byte_enables = true;
  std::function<void()> on_access;
  std::function<void(::tlm::tlm_generic_payload&)> after_access;
  std::vector<access> log;

  test_memory(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    socket.register_b_transport(this, &test_memory::transport);
    socket.register_get_direct_mem_ptr(this, &test_memory::get_direct_mem_ptr);
  }

  void set_dmi(bool granted) {
    grants_dmi = granted;
    socket->invalidate_direct_mem_ptr(0, ~u64{0});
  }

  template <class T>
  T get(u64 address) const {
    T value;
    std::memcpy(&value, &bytes.at(address), sizeof value);
    return value;
  }
  template <class T>
  void set(u64 address, const T& value) {
    std::memcpy(&bytes.at(address), &value, sizeof value);
  }

private:
  void transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const u64 address = payload.get_address();
    const unsigned length = payload.get_data_length();
    const unsigned char* enables = payload.get_byte_enable_ptr();
    require_aligned_burst(payload);
    log.push_back({payload.is_write(), address, length, enables != nullptr,
                   payload.get_extension<bus_lock_extension>() != nullptr});
    if (on_access) on_access();
    if (address >= bytes.size() || length > bytes.size() - address) {
      payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    if (enables != nullptr && !supports_byte_enables) {
      payload.set_response_status(::tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
      return;
    }
    for (unsigned n = 0; n < length; ++n) {
      if (enables != nullptr && enables[n] == TLM_BYTE_DISABLED) continue;
      u8& payload_byte = payload.get_data_ptr()[n];
      u8& memory_byte = bytes[address + n];
      (payload.is_write() ? memory_byte : payload_byte) = payload.is_write() ? payload_byte : memory_byte;
    }
    payload.set_dmi_allowed(grants_dmi);
    payload.set_response_status(::tlm::TLM_OK_RESPONSE);
    if (after_access) after_access(payload);
  }

  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
    if (!grants_dmi || payload.get_address() >= bytes.size()) return false;
    dmi.set_dmi_ptr(bytes.data());
    dmi.set_start_address(0);
    dmi.set_end_address(bytes.size() - 1);
    dmi.allow_read_write();
    return true;
  }
};

}  // namespace wave64::test
