// Sparse RAM: one range of host memory, whose pages are committed on first access.
#pragma once

#include <systemc>
#include <tlm>

#include <wave64/tlm/blocking_target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

class ram : public sc_core::sc_module, private blocking_target {
public:
  static constexpr u64 huge_page_bytes = u64{2} << 20;

  ::tlm::tlm_target_socket<> socket{"socket"};

  /// Zero-initialized. Throws std::system_error if the host cannot reserve `size` bytes of address space.
  ram(const sc_core::sc_module_name& name, u64 size);
  ~ram() override;

  array_view<std::byte> bytes() const { return bytes_; }

  /// Disabling DMI invalidates the granted pointers.
  void allow_dmi(bool allowed);

  /// Both take page-aligned ranges. Huge pages suit a densely used range. `discard` resets a range to zeros.
  void prefer_huge_pages(u64 offset, u64 size);
  void discard(u64 offset, u64 size);

private:
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) override;

  array_view<std::byte> mapping_;
  array_view<std::byte> bytes_;
  bool dmi_allowed_ = true;
  bool dmi_granted_ = false;
};

}  // namespace wave64
