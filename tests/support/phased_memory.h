#pragma once

#include <cstring>
#include <map>
#include <random>
#include <vector>

#include <gtest/gtest.h>
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_target_socket.h>

#include <wave64/tests/support/test_memory.h>

namespace wave64::test {

/// Accepts one request in every `interval`, with all four phases. It reorders outstanding requests, since each takes
/// effect after `latency` and a random delay below `max_jitter_ns`. Like a DRAM controller, it requires aligned bursts
/// without byte enables, and END_RESP. It holds each payload for `latency` after the response, and checks that its data
/// is unchanged.
class phased_memory : public sc_core::sc_module {
public:
  tlm_utils::simple_target_socket<phased_memory> socket{"socket"};
  std::vector<u8> bytes;
  sc_core::sc_time interval{1, sc_core::SC_NS};
  sc_core::sc_time latency{100, sc_core::SC_NS};
  unsigned max_jitter_ns = 1;

  phased_memory(const sc_core::sc_module_name& name, std::size_t size) : sc_module(name), bytes(size) {
    socket.register_nb_transport_fw(this, &phased_memory::begin_request);
    sc_core::sc_spawn([this] { serve_queue(accepting_, &phased_memory::end_request); });
    sc_core::sc_spawn([this] { serve_queue(responding_, &phased_memory::send_response); });
    sc_core::sc_spawn([this] { serve_queue(releasing_, &phased_memory::release_payload); });
  }

protected:
  virtual void check_request(const ::tlm::tlm_generic_payload& payload, bool /*is_blocking*/) {
    require_aligned_burst(payload);
    EXPECT_EQ(payload.get_byte_enable_ptr(), nullptr);
  }

  void access_bytes(::tlm::tlm_generic_payload& payload) {
    const unsigned char* const enables = payload.get_byte_enable_ptr();
    for (unsigned n = 0; n < payload.get_data_length(); ++n) {
      if (enables != nullptr && enables[n] == TLM_BYTE_DISABLED) continue;
      u8& stored = bytes.at(payload.get_address() + n);
      u8& data = payload.get_data_ptr()[n];
      (payload.is_read() ? data : stored) = payload.is_read() ? stored : data;
    }
    payload.set_response_status(::tlm::TLM_OK_RESPONSE);
  }

private:
  using payload_queue = tlm_utils::peq_with_get<::tlm::tlm_generic_payload>;

  ::tlm::tlm_sync_enum begin_request(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& delay) {
    check_request(payload, false);
    payload.acquire();
    accepting_.notify(payload, delay + interval);
    const sc_core::sc_time jitter(static_cast<double>(random_() % max_jitter_ns), sc_core::SC_NS);
    responding_.notify(payload, delay + interval + latency + jitter);
    return ::tlm::TLM_ACCEPTED;
  }

  void serve_queue(payload_queue& queue, void (phased_memory::*handler)(::tlm::tlm_generic_payload&)) {
    for (;; wait(queue.get_event())) {
      while (::tlm::tlm_generic_payload* const payload = queue.get_next_transaction()) (this->*handler)(*payload);
    }
  }

  void end_request(::tlm::tlm_generic_payload& payload) {
    ::tlm::tlm_phase phase = ::tlm::END_REQ;
    sc_core::sc_time delay;
    socket->nb_transport_bw(payload, phase, delay);
  }

  void send_response(::tlm::tlm_generic_payload& payload) {
    access_bytes(payload);
    held_data_[&payload] = copy_payload_data(payload);
    releasing_.notify(payload, latency);
    ::tlm::tlm_phase phase = ::tlm::BEGIN_RESP;
    sc_core::sc_time delay;
    EXPECT_EQ(socket->nb_transport_bw(payload, phase, delay), ::tlm::TLM_UPDATED);
    EXPECT_EQ(phase, ::tlm::END_RESP);
  }

  void release_payload(::tlm::tlm_generic_payload& payload) {
    EXPECT_EQ(copy_payload_data(payload), held_data_.at(&payload));
    payload.release();
  }

  payload_queue accepting_{"accepting"};
  payload_queue responding_{"responding"};
  payload_queue releasing_{"releasing"};
  std::map<const ::tlm::tlm_generic_payload*, std::vector<u8>> held_data_;
  std::mt19937 random_{1};
};

}  // namespace wave64::test
