#include <cstdio>

#include <fmt/core.h>
#include <systemc>

#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/output/report.h>
#include <wave64/sc_main/output/standard_streams.h>

namespace wave64 {
namespace {

void handle_report(const sc_core::sc_report& event, const sc_core::sc_actions& actions) {
  const bool from_kernel = std::string_view(event.get_msg_type()).starts_with("/OSCI/SystemC");
  const bool is_kernel_info = from_kernel && event.get_severity() == sc_core::SC_INFO;
  if ((actions & sc_core::SC_DISPLAY) != 0 && !is_kernel_info) {
    const std::string_view level = event.get_severity() == sc_core::SC_WARNING ? "warning: " : "";
    report(fmt::format("{}{}: {}", level, event.get_msg_type(), event.get_msg()));
  }
  sc_core::sc_report_handler::default_handler(event, actions & ~(sc_core::SC_DISPLAY | sc_core::SC_LOG));
}

}  // namespace

void report(std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("wave64: {}\n", escape_control_chars(message)).c_str(), stderr);
}

void install_report_handler() { sc_core::sc_report_handler::set_handler(handle_report); }

int run_and_report(int (*program)(int, char**), int argc, char** argv) {
  install_report_handler();
  try {
    set_up_standard_streams();
    install_fatal_signal_handlers();
    const int status = program(argc, argv);
    flush_standard_output();
    return status;
  } catch (const std::bad_alloc&) {
    report("the host is out of memory");
  } catch (const std::exception& error) {
    report(error.what());
  }
  return bad_input;
}

}  // namespace wave64
