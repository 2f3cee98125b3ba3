// A pass-through module that reports each violation of the TLM-2.0 base protocol as an error of the type
// "wave64/base_protocol".
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include <systemc>
#include <tlm>

namespace wave64 {

/// The checker's logic that is independent of the bus width.
class protocol_checker_base : public sc_core::sc_module,
                              protected ::tlm::tlm_fw_transport_if<>,
                              protected ::tlm::tlm_bw_transport_if<> {
protected:
  explicit protocol_checker_base(const sc_core::sc_module_name& name) : sc_module(name) {}

  virtual ::tlm::tlm_fw_transport_if<>& forward() = 0;
  virtual ::tlm::tlm_bw_transport_if<>& backward() = 0;

private:
  using payload = ::tlm::tlm_generic_payload;

  /// The attributes that only the initiator may modify.
  struct attributes {
    explicit attributes(const payload& p);
    bool operator==(const attributes& other) const {
      return command == other.command && data == other.data && length == other.length &&
             byte_enables == other.byte_enables && byte_enable_length == other.byte_enable_length &&
             streaming_width == other.streaming_width;
    }

    ::tlm::tlm_command command;
    const unsigned char* data;
    unsigned length;
    const unsigned char* byte_enables;
    unsigned byte_enable_length;
    unsigned streaming_width;
  };
  struct transaction {
    attributes request_attributes;
    std::vector<unsigned char> data;
    ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
  };

  void b_transport(payload& p, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_fw(payload& p, ::tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_bw(payload& p, ::tlm::tlm_phase& phase, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(payload& p, ::tlm::tlm_dmi& dmi) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;
  unsigned transport_dbg(payload& p) override;

  void begin_transaction(const payload& p);
  void check_response(const payload& p, const transaction& request) const;
  void enter_phase(const payload& p, const ::tlm::tlm_phase& phase, bool from_initiator);
  void check_return_path(const payload& p, ::tlm::tlm_sync_enum result, const ::tlm::tlm_phase& phase,
                         bool from_initiator);
  void end_transaction(const payload& p);
  void require(bool condition, std::string_view violation) const;

  std::map<const payload*, transaction> outstanding_;
  // Each direction carries one request or response at a time.
  const payload* request_ = nullptr;
  const payload* response_ = nullptr;
};

template <unsigned BusWidth = 32>
class protocol_checker : public protocol_checker_base {
public:
  ::tlm::tlm_target_socket<BusWidth> from_initiator{"from_initiator"};
  ::tlm::tlm_initiator_socket<BusWidth> to_target{"to_target"};

  explicit protocol_checker(const sc_core::sc_module_name& name) : protocol_checker_base(name) {
    from_initiator.bind(static_cast<::tlm::tlm_fw_transport_if<>&>(*this));
    to_target.bind(static_cast<::tlm::tlm_bw_transport_if<>&>(*this));
  }

private:
  ::tlm::tlm_fw_transport_if<>& forward() override { return *to_target.operator->(); }
  ::tlm::tlm_bw_transport_if<>& backward() override { return *from_initiator.operator->(); }
};

}  // namespace wave64
