// A pass-through module between two lane sockets that reports protocol violations.
#pragma once

#include <map>
#include <string_view>

#include <systemc>

#include <wave64/tlm/lane_socket.h>

namespace wave64 {

/// A violation is an `SC_REPORT_ERROR` of type `lane_checker::report_type`: it is a bug in a model, never in a guest.
class lane_checker : public sc_core::sc_module, private lane_target, private lane_responses {
public:
  static constexpr const char* report_type = "wave64/lane_checker";

  lane_target_socket in{"in", *this};
  lane_initiator_socket out{"out"};

  explicit lane_checker(const sc_core::sc_module_name& name) : sc_module(name) { out.hand_responses_to(*this); }

  u64 transactions() const { return transactions_; }

private:
  struct open_transaction {
    lane_request original_request;
    ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
    sc_core::sc_time time;
  };

  ::tlm::tlm_sync_enum nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  void enter_phase(::tlm::tlm_generic_payload& payload, const ::tlm::tlm_phase& phase, const sc_core::sc_time& delay);
  void check_call_result(::tlm::tlm_generic_payload& payload, ::tlm::tlm_sync_enum result,
                         const ::tlm::tlm_phase& phase, const sc_core::sc_time& delay);
  bool has_lanes(::tlm::tlm_generic_payload& payload) const;
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  void check_request(::tlm::tlm_generic_payload& payload) const;
  void check_response(::tlm::tlm_generic_payload& payload, const lane_request& original_request) const;
  void require(bool condition, std::string_view rule) const;

  u64 transactions_ = 0;
  std::map<const ::tlm::tlm_generic_payload*, open_transaction> open_transactions_;
  // Each direction carries one request or response at a time.
  const ::tlm::tlm_generic_payload* request_ = nullptr;
  const ::tlm::tlm_generic_payload* response_ = nullptr;
  bool is_calling_ = false;
};

}  // namespace wave64
