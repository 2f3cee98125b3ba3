// The process's memory as a bus target, in which a bus address is a host pointer.
#pragma once

#include <functional>

#include <systemc>
#include <tlm>

#include <wave64/tlm/blocking_target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::kfd {

inline constexpr u64 host_page_bytes = 4096;

/// Whether the host allows an access to the page at `address`. It costs one system call.
bool is_host_page_accessible(u64 address, bool is_write);
/// Whether each page of a page-aligned range is mapped in the host, with any protection.
bool is_host_range_mapped(u64 address, u64 bytes);

/// The page tables restrict the GPU's accesses, so DMI covers the entire process. If the validator rejects the
/// requested address, DMI is denied and the access is a bus error. Any other access that faults on the host is handled
/// by `device::handle_host_fault`.
class process_memory : public sc_core::sc_module, private blocking_target {
public:
  ::tlm::tlm_target_socket<> socket{"socket"};

  using validator = std::function<bool(u64 address, bool is_write)>;

  process_memory(const sc_core::sc_module_name& name, validator validate_access);

  /// Invalidates all direct pointers, so that the next access calls the validator again.
  void invalidate();

private:
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) override;

  validator validate_access_;
};

}  // namespace wave64::kfd
