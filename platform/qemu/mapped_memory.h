// A TLM target for host memory that another process shares: the guest's RAM, or VRAM.
#pragma once

#include <map>
#include <span>

#include <wave64/tlm/blocking_target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::qemu {

/// An access that is not entirely inside one mapping fails.
class mapped_memory : public sc_core::sc_module, private blocking_target {
public:
  ::tlm::tlm_target_socket<> socket{"socket"};

  explicit mapped_memory(const sc_core::sc_module_name& name);

  /// Returns false if the range is empty, wraps or overlaps a mapping.
  bool map(u64 address, std::span<std::byte> bytes, bool is_writable);
  /// Removes every mapping that overlaps the range, and invalidates its DMI pointers.
  void unmap(u64 address, u64 size);

private:
  struct mapping {
    dmi_region region;
    bool is_writable;
  };

  const mapping* find_mapping(const ::tlm::tlm_generic_payload& payload) const;
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) override;

  std::map<u64, mapping> mappings_;  ///< By last address
};

}  // namespace wave64::qemu
