// The TLM base-protocol target for the registers.
#pragma once

#include <wave64/models/control/registers/register_file.h>
#include <wave64/tlm/blocking_target.h>

namespace wave64 {

/// Accepts any length and byte enables. An access that includes an unmapped offset or writes a read-only register is
/// rejected entirely.
class register_port : public blocking_target {
public:
  register_port(register_file& registers, const queue_services& services)
      : registers_(registers), services_(services) {}

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  /// Unmapped offsets read as 0. A write ends at the first register that is not plain storage.
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload) override;

private:
  /// The bytes of a payload that map to one register.
  struct register_slice {
    register_location location;
    unsigned data_offset;  ///< Offset in the payload's data
    unsigned size;
    u64 enabled_bits;  ///< Register bits selected by the byte enables
  };

  std::optional<register_slice> get_slice(const ::tlm::tlm_generic_payload& payload, unsigned data_offset) const;
  ::tlm::tlm_response_status check_access(const ::tlm::tlm_generic_payload& payload) const;
  unsigned write_storage(const ::tlm::tlm_generic_payload& payload);
  void access_register(::tlm::tlm_generic_payload& payload, const register_slice& slice, const sc_core::sc_time& delay);

  register_file& registers_;
  const queue_services& services_;
};

}  // namespace wave64
