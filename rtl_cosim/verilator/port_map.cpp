#include <array>
#include <cstdio>
#include <sstream>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/port_map.h>

namespace wave64::cosim {
namespace {

std::string format_port(port_type port) {
  return fmt::format("an {} of {} bit{}", port.is_input ? "input" : "output", port.bits, port.bits == 1 ? "" : "s");
}

}  // namespace

/// Verilator declares a port as `VL_IN8(&name,msb,lsb);`.
port_map parse_ports(const std::string& header) {
  port_map ports;
  std::istringstream lines(header);
  for (std::string line; std::getline(lines, line);) {
    std::array<char, 16> macro{};
    std::array<char, 256> name{};
    int msb = 0;
    int lsb = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): Verilator wrote these bit indices
    if (std::sscanf(line.c_str(), " VL_%15[A-Z0-9](&%255[^,],%d,%d", macro.data(), name.data(), &msb, &lsb) == 4) {
      ports[name.data()] = {macro[0] == 'I', static_cast<unsigned>(msb - lsb + 1)};
    }
  }
  return ports;
}

void port_connector::connect(const std::string& port, port_type expected, const std::string& pin) {
  const auto found = ports.find(port);
  if (found == ports.end()) {
    add_error(fmt::format("the port {} is missing; expected {}", port, format_port(expected)));
  } else if (found->second != expected) {
    add_error(fmt::format("the port {} is {}; expected {}", port, format_port(found->second), format_port(expected)));
  }
  connected_.insert(port);
  if (!pin.empty()) (expected.is_input ? inputs_ : outputs_) += fmt::format(" X({}, {})", port, pin);
}

void port_connector::tie_low(const std::string& port) {
  connected_.insert(port);
  unused_inputs_ += fmt::format(" X({})", port);
}

std::string port_connector::generate_macros() {
  for (const auto& [name, port] : ports) {
    if (port.is_input && !connected_.contains(name)) add_error("nothing drives the input " + name);
  }
  if (!errors_.empty()) throw input_error("its ports differ from docs/rtl-ports.md:{}", errors_);
  return fmt::format("#define WAVE64_INPUTS(X){}\n#define WAVE64_OUTPUTS(X){}\n#define WAVE64_UNUSED_INPUTS(X){}\n",
                     inputs_, outputs_, unused_inputs_);
}

}  // namespace wave64::cosim
