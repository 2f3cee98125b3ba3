#include <functional>

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <wave64/platform/bus_access.h>
#include <wave64/platform/protocol_checker.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {
namespace {

using generic_payload = ::tlm::tlm_generic_payload;
using testing::ElementsAre;
using testing::HasSubstr;

/// An initiator and a target whose behaviour each test scripts.
struct checker_fixture : sc_core::sc_module, ::tlm::tlm_mm_interface {
  static inline std::vector<std::string> violations;

  tlm_utils::simple_initiator_socket<checker_fixture> initiator{"initiator"};
  protocol_checker<> checker{"checker"};
  tlm_utils::simple_target_socket<checker_fixture> target{"target"};
  std::function<void(generic_payload&, sc_core::sc_time&)> respond = [](generic_payload&, sc_core::sc_time&) {};
  std::array<u8, 4> data{1, 2, 3, 4};
  generic_payload first{this}, second{this};

  explicit checker_fixture(const sc_core::sc_module_name& name) : sc_module(name) {
    initiator.bind(checker.from_initiator);
    checker.to_target.bind(target);
    initiator.register_nb_transport_bw(this, &checker_fixture::accept);
    target.register_nb_transport_fw(this, &checker_fixture::accept);
    target.register_b_transport(this, &checker_fixture::transport);
    target.register_get_direct_mem_ptr(this, &checker_fixture::grant_first_word);
    target.register_transport_dbg(this, &checker_fixture::report_excess_debug_length);
    sc_core::sc_report_handler::set_handler([](const sc_core::sc_report& report, const sc_core::sc_actions&) {
      violations.emplace_back(report.get_msg());
    });
  }

  void free(generic_payload* /*p*/) override {}
  ::tlm::tlm_sync_enum accept(generic_payload& /*p*/, ::tlm::tlm_phase& /*phase*/, sc_core::sc_time& /*delay*/) {
    return ::tlm::TLM_ACCEPTED;
  }
  void transport(generic_payload& p, sc_core::sc_time& delay) {
    p.set_response_status(::tlm::TLM_OK_RESPONSE);
    respond(p, delay);
  }
  bool grant_first_word(generic_payload& /*p*/, ::tlm::tlm_dmi& dmi) {
    dmi.set_dmi_ptr(data.data());
    dmi.set_end_address(3);
    dmi.allow_read();
    return true;
  }
  unsigned report_excess_debug_length(generic_payload& /*p*/) { return 5; }

  generic_payload& prepare_request(generic_payload& p, ::tlm::tlm_command command = ::tlm::TLM_WRITE_COMMAND) {
    initialize_payload(p, command, 0, data.data(), 4);
    p.set_byte_enable_ptr(nullptr);
    return p;
  }
  std::vector<std::string> send(generic_payload& p) {
    sc_core::sc_time delay(1, sc_core::SC_NS);
    initiator->b_transport(p, delay);
    return std::exchange(violations, {});
  }
  std::vector<std::string> send_forward(generic_payload& p, ::tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    initiator->nb_transport_fw(p, phase, delay);
    return std::exchange(violations, {});
  }
  std::vector<std::string> send_backward(generic_payload& p, ::tlm::tlm_phase phase) {
    sc_core::sc_time delay;
    if (phase == ::tlm::BEGIN_RESP) p.set_response_status(::tlm::TLM_OK_RESPONSE);
    target->nb_transport_bw(p, phase, delay);
    return std::exchange(violations, {});
  }
};

}  // namespace

TEST(ProtocolChecker, ReportsEachInvalidRequest) {
  checker_fixture top("top");
  std::array<u8, 1> enable{1};
  const std::pair<std::function<void(generic_payload&)>, const char*> cases[] = {
      {[](auto& p) { p.set_data_length(0); }, "has no data"},
      {[](auto& p) { p.set_streaming_width(0); }, "streaming width"},
      {[](auto& p) { p.set_dmi_allowed(true); }, "DMI hint"},
      {[](auto& p) { p.set_response_status(::tlm::TLM_OK_RESPONSE); }, "has a response status"},
      {[&](auto& p) { p.set_byte_enable_ptr(enable.data()); }, "byte-enable length"},
      {[&](auto& p) {
         p.set_byte_enable_ptr(enable.data());
         p.set_byte_enable_length(1);
       },
       "neither 0 nor 0xff"}};
  simulate([&] {
    EXPECT_THAT(top.send(top.prepare_request(top.first)), ElementsAre());
    for (const auto& [inject_error, message] : cases) {
      inject_error(top.prepare_request(top.first));
      EXPECT_THAT(top.send(top.first), ElementsAre(HasSubstr(message)));
    }
  });
}

TEST(ProtocolChecker, ReportsEachInvalidResponse) {
  checker_fixture top("top");
  const std::pair<decltype(top.respond), const char*> cases[] = {
      {[](auto& p, auto&) { p.set_response_status(::tlm::TLM_INCOMPLETE_RESPONSE); }, "no status"},
      {[](auto& p, auto&) { p.set_data_length(2); }, "changed the command, a pointer, a length"},
      {[](auto& p, auto&) { ++*p.get_data_ptr(); }, "data of a write"},
      {[](auto&, auto& delay) { delay = sc_core::SC_ZERO_TIME; }, "earlier than its request"}};
  simulate([&] {
    for (const auto& [inject_error, message] : cases) {
      top.respond = inject_error;
      EXPECT_THAT(top.send(top.prepare_request(top.first)), ElementsAre(HasSubstr(message)));
    }
    std::array<u8, 1> disabled{};
    top.prepare_request(top.first, ::tlm::TLM_READ_COMMAND).set_byte_enable_ptr(disabled.data());
    top.first.set_byte_enable_length(1);
    top.respond = cases[2].first;
    EXPECT_THAT(top.send(top.first), ElementsAre(HasSubstr("disabled byte")));
  });
}

TEST(ProtocolChecker, ReportsABlockingCallFromAMethod) {
  checker_fixture top("top");
  std::vector<std::string> reports;
  sc_core::sc_spawn_options options;
  options.spawn_method();
  sc_core::sc_spawn([&] { reports = top.send(top.prepare_request(top.first)); }, "method", &options);
  sc_core::sc_start();
  EXPECT_THAT(reports, ElementsAre(HasSubstr("from a method")));
}

TEST(ProtocolChecker, ChecksTheOrderOfTheFourPhases) {
  checker_fixture top("top");
  simulate([&] {
    EXPECT_THAT(top.send_forward(top.prepare_request(top.first), ::tlm::BEGIN_REQ), ElementsAre());
    EXPECT_THAT(top.send_backward(top.first, ::tlm::END_REQ), ElementsAre());
    EXPECT_THAT(top.send_forward(top.prepare_request(top.second), ::tlm::BEGIN_REQ), ElementsAre());
    EXPECT_THAT(top.send_backward(top.second, ::tlm::BEGIN_RESP), ElementsAre());
    EXPECT_THAT(top.send_backward(top.first, ::tlm::BEGIN_RESP), ElementsAre(HasSubstr("before the last response")));
    EXPECT_THAT(top.send_backward(top.first, ::tlm::END_REQ), ElementsAre(HasSubstr("out of order")));
    EXPECT_THAT(top.send_forward(top.second, ::tlm::END_RESP), ElementsAre());
    EXPECT_THAT(top.send_forward(top.second, ::tlm::END_RESP), ElementsAre(HasSubstr("had not begun")));
    EXPECT_THAT(top.send_forward(top.prepare_request(top.first), ::tlm::BEGIN_REQ),
                ElementsAre(HasSubstr("was outstanding")));
    EXPECT_THAT(top.send_forward(top.prepare_request(top.second), ::tlm::BEGIN_REQ),
                ElementsAre(HasSubstr("before the last request")));
    EXPECT_THAT(top.send_forward(top.second, ::tlm::END_REQ), ElementsAre(HasSubstr("wrong side")));
    generic_payload unmanaged;
    EXPECT_THAT(top.send_forward(top.prepare_request(unmanaged), ::tlm::BEGIN_REQ),
                ElementsAre(HasSubstr("memory manager")));
  });
}

TEST(ProtocolChecker, ReportsInvalidDmiAndDebugCalls) {
  checker_fixture top("top");
  simulate([&] {
    ::tlm::tlm_dmi dmi;
    top.initiator->get_direct_mem_ptr(top.prepare_request(top.first), dmi);
    EXPECT_THAT(top.violations, ElementsAre());
    top.prepare_request(top.first, ::tlm::TLM_IGNORE_COMMAND).set_address(4);
    top.initiator->get_direct_mem_ptr(top.first, dmi);
    top.target->invalidate_direct_mem_ptr(2, 1);
    top.initiator->transport_dbg(top.first);
    EXPECT_THAT(top.violations,
                ElementsAre(HasSubstr("neither a read nor"), HasSubstr("not initialised"),
                            HasSubstr("misses its address"), HasSubstr("ends before"), HasSubstr("moved more")));
  });
}

}  // namespace wave64::test
