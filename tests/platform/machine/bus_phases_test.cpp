// Non-blocking transport through the bus, with a protocol checker on each socket.
#include <random>

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/platform/bus_alias.h>
#include <wave64/platform/protocol_checker.h>
#include <wave64/platform/ram.h>
#include <wave64/tests/support/phased_memory.h>
#include <wave64/tests/support/test_memory.h>
#include <wave64/tlm/adapter/burst_payload.h>
#include <wave64/tlm/payload_pool.h>

namespace wave64::test {
namespace {

using sc_core::sc_time;

constexpr u64 range_size = 4096, range_count = 5;

/// Reads random dwords from a method process, and ends responses with each of the three return values. Each dword of
/// the memories holds its offset.
class phased_reader : public sc_core::sc_module {
public:
  static constexpr unsigned request_count = 500;

  protocol_checker<> checker{"checker"};
  unsigned response_count = 0;

  phased_reader(const sc_core::sc_module_name& name, unsigned seed) : sc_module(name), random_(seed) {
    socket_.register_nb_transport_bw(this, &phased_reader::receive_phase);
    socket_.bind(checker.from_initiator);
    SC_METHOD(send_request);
    sensitive << request_ended_;
    SC_METHOD(send_end_response);
    sensitive << response_consumed_;
    dont_initialize();
  }

private:
  using SC_CURRENT_USER_MODULE = phased_reader;
  struct read_payload : burst_payload {
    u64 address = 0;
    u32 value = 0;
  };

  sc_time generate_delay() { return {static_cast<double>(random_() % 3 * 20), sc_core::SC_NS}; }

  void send_request() {
    if (sent_count_++ == request_count) return;
    read_payload& payload = *payloads_.acquire().release();
    // The last range is not mapped.
    payload.address = random_() % ((range_count + 1) * range_size) & ~u64{3};
    payload.prepare({::tlm::TLM_READ_COMMAND, payload.address, std::as_writable_bytes(std::span(&payload.value, 1))});
    open_request_ = &payload;
    ::tlm::tlm_phase phase = ::tlm::BEGIN_REQ;
    sc_time delay = generate_delay();
    if (socket_->nb_transport_fw(payload, phase, delay) != ::tlm::TLM_COMPLETED) return;
    open_request_ = nullptr;
    request_ended_.notify(delay);
    check_response(payload);
  }

  ::tlm::tlm_sync_enum receive_phase(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase, sc_time& delay) {
    if (&payload == open_request_) {
      open_request_ = nullptr;
      request_ended_.notify(delay);
    }
    if (phase == ::tlm::END_REQ) return ::tlm::TLM_ACCEPTED;
    const auto result = static_cast<::tlm::tlm_sync_enum>(random_() % 3);
    if (result == ::tlm::TLM_ACCEPTED) {
      open_response_ = &payload;
      response_consumed_.notify(delay + generate_delay());
      return result;
    }
    check_response(static_cast<read_payload&>(payload));
    phase = ::tlm::END_RESP;
    delay += generate_delay();
    return result;
  }

  void send_end_response() {
    ::tlm::tlm_phase phase = ::tlm::END_RESP;
    sc_time delay;
    socket_->nb_transport_fw(*open_response_, phase, delay);
    check_response(static_cast<read_payload&>(*open_response_));
  }

  void check_response(read_payload& payload) {
    ++response_count;
    if (payload.address < range_count * range_size) {
      payload.copy_read_data(std::as_writable_bytes(std::span(&payload.value, 1)));
      EXPECT_TRUE(payload.is_response_ok());
      EXPECT_EQ(payload.value, payload.address % range_size);
    } else {
      EXPECT_EQ(payload.get_response_status(), ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    payload.release();
  }

  tlm_utils::simple_initiator_socket<phased_reader> socket_{"socket"};
  payload_pool<read_payload> payloads_;
  std::mt19937 random_;
  unsigned sent_count_ = 0;
  ::tlm::tlm_generic_payload* open_request_ = nullptr;
  ::tlm::tlm_generic_payload* open_response_ = nullptr;
  sc_core::sc_event request_ended_;
  sc_core::sc_event response_consumed_;
};

void fill_with_offsets(void* bytes) {
  for (u32 offset = 0; offset < range_size; offset += 4) std::memcpy(static_cast<u8*>(bytes) + offset, &offset, 4);
}

}  // namespace

TEST(Bus, ForwardsPhasesBetweenMethodProcessesAndEveryKindOfTarget) {
  bus interconnect("bus");
  ram immediate("immediate", range_size);
  test_memory waiting("waiting", range_size);
  phased_memory fast("fast", range_size), slow("slow", range_size);
  protocol_checker<> fast_checker("fast_checker"), slow_checker("slow_checker");
  waiting.on_access = [] { sc_core::wait(30, sc_core::SC_NS); };
  slow.interval = {25, sc_core::SC_NS};
  slow.max_jitter_ns = 300;
  fast_checker.to_target.bind(fast.socket);
  slow_checker.to_target.bind(slow.socket);
  interconnect.map(0, range_size, waiting.socket);
  interconnect.map(range_size, range_size, immediate.socket);
  interconnect.map(2 * range_size, range_size, fast_checker.from_initiator);
  interconnect.map(3 * range_size, range_size, slow_checker.from_initiator);
  const bus_alias alias("alias", interconnect, 4 * range_size, range_size, 0);
  fill_with_offsets(immediate.bytes().data());
  for (std::vector<u8>* bytes : {&waiting.bytes, &fast.bytes, &slow.bytes}) fill_with_offsets(bytes->data());
  phased_reader first("first", 1), second("second", 2);
  first.checker.to_target.bind(interconnect.initiators);
  second.checker.to_target.bind(interconnect.initiators);

  sc_core::sc_start();
  EXPECT_EQ(first.response_count, phased_reader::request_count);
  EXPECT_EQ(second.response_count, phased_reader::request_count);
}

}  // namespace wave64::test
