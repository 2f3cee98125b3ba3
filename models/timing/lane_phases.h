// Initiator and target ports that implement the four-phase protocol on a lane socket.
#pragma once

#include <memory>

#include <wave64/models/timing/containers.h>
#include <wave64/models/timing/timed_context.h>
#include <wave64/tlm/lane_checker.h>

namespace wave64 {

using lane_transaction = ::tlm::tlm_generic_payload;

class lane_target_port;

/// A request received by a target, which must call `accept` and later `respond`.
struct lane_arrival {
  lane_transaction* payload = nullptr;
  lane_request* lanes = nullptr;
  cycle arrival_cycle = 0;
  lane_target_port* port = nullptr;
  bool* has_response = nullptr;  ///< Non-null for a blocking call

  /// Ends the request phase, so that the initiator can send its next request.
  void accept(cycle at_cycle) const;
  void respond(cycle at_cycle) const;
};

class phased_target {
public:
  virtual ~phased_target() = default;
  /// Returns the completion cycle if the data has already been transferred, and `invalid_cycle` otherwise.
  virtual cycle on_request(const lane_arrival& arrival) = 0;
};

/// A target port for one initiator. It also accepts blocking calls.
class lane_target_port : public sc_core::sc_module, private lane_target {
public:
  lane_target_port(const sc_core::sc_module_name& name, timed_context& context, phased_target& target);

  /// Returns the socket to bind to: the checker's if `check_protocol` is set.
  lane_target_socket& get_socket() { return checker_ ? checker_->in : socket_; }

private:
  friend struct lane_arrival;

  void b_transport(lane_transaction& payload, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_fw(lane_transaction& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  void accept(lane_transaction& payload, cycle at_cycle);
  void send_responses();

  event_queue& events_;
  phased_target& target_;
  lane_target_socket socket_{"socket", *this};
  std::unique_ptr<lane_checker> checker_;
  lane_transaction* arriving_ = nullptr;  // Non-null during its BEGIN_REQ call
  cycle accept_cycle_ = invalid_cycle;
  fifo<lane_arrival> responses_;
  bool awaits_end_of_response_ = false;
  callback_event resume_event_{[this] { send_responses(); }};
};

class phased_initiator {
public:
  virtual ~phased_initiator() = default;
  virtual void on_accepted(lane_transaction& payload, cycle at_cycle) = 0;
  virtual void on_response(lane_transaction& payload, cycle at_cycle) = 0;
};

/// An initiator socket with a FIFO of the requests that have not been sent.
class lane_initiator_port : private lane_responses {
public:
  lane_initiator_socket socket;

  lane_initiator_port(const char* name, event_queue& events, phased_initiator& initiator);

  bool is_idle() const { return pending_request_ == nullptr && waiting_.empty(); }
  void send(lane_transaction& payload, cycle at_cycle);

private:
  ::tlm::tlm_sync_enum nb_transport_bw(lane_transaction& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  void begin_request_phase(lane_transaction& payload, cycle at_cycle);
  void end_request_phase(lane_transaction& payload, cycle at_cycle);

  event_queue& events_;
  phased_initiator& initiator_;
  lane_transaction* pending_request_ = nullptr;
  fifo<std::pair<lane_transaction*, cycle>> waiting_;
  callback_event send_event_;
};

}  // namespace wave64
