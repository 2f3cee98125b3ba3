#pragma once

#include <utility>

#include <systemc>
#include <tlm>

namespace wave64 {

/// Connects the memory port's socket to the GPU's external socket, which may have a different bus width.
class bus_width_bridge : public ::tlm::tlm_fw_transport_if<>, public ::tlm::tlm_bw_transport_if<> {
public:
  ::tlm::tlm_target_socket<> inner_socket{"inside"};

  bus_width_bridge() { inner_socket.bind(static_cast<::tlm::tlm_fw_transport_if<>&>(*this)); }

  void connect(::tlm::tlm_fw_transport_if<>& target) { blocking_ = target_ = &target; }

private:
  using payload = ::tlm::tlm_generic_payload;

  /// Some platforms' memories neither set a response status nor honour byte enables. Rejecting byte enables here makes
  /// the port send each contiguous byte range as a separate transaction.
  void b_transport(payload& p, sc_core::sc_time& delay) override {
    if (target_omits_status_ && p.get_byte_enable_ptr() != nullptr) {
      return p.set_response_status(::tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    }
    blocking_->b_transport(p, delay);
    if (p.get_response_status() != ::tlm::TLM_INCOMPLETE_RESPONSE) return;
    if (!std::exchange(target_omits_status_, true)) {
      SC_REPORT_WARNING("wave64/memory",
                        "the memory sets no response status: assuming TLM_OK_RESPONSE and disabling byte enables");
    }
    p.set_response_status(::tlm::TLM_OK_RESPONSE);
  }

  ::tlm::tlm_sync_enum nb_transport_fw(payload& p, ::tlm::tlm_phase& phase, sc_core::sc_time& delay) override {
    return target_->nb_transport_fw(p, phase, delay);
  }
  bool get_direct_mem_ptr(payload& p, ::tlm::tlm_dmi& dmi) override { return target_->get_direct_mem_ptr(p, dmi); }
  unsigned transport_dbg(payload& p) override { return target_->transport_dbg(p); }
  ::tlm::tlm_sync_enum nb_transport_bw(payload& p, ::tlm::tlm_phase& phase, sc_core::sc_time& delay) override {
    return inner_socket->nb_transport_bw(p, phase, delay);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    // No DMI pointer is granted before the end of elaboration.
    if (target_ != nullptr) inner_socket->invalidate_direct_mem_ptr(first, last);
  }

  ::tlm::tlm_fw_transport_if<>* target_ = nullptr;
  ::tlm::tlm_blocking_transport_if<>* blocking_ = nullptr;  // Cached: the cast to a virtual base is slow
  bool target_omits_status_ = false;
};

}  // namespace wave64
