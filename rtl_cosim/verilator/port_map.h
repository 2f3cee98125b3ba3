// The ports of a Verilated module, and their connections to `unit_pins`.
#pragma once

#include <map>
#include <set>
#include <string>

namespace wave64::cosim {

struct port_type {
  bool is_input = false;
  unsigned bits = 0;
  bool operator==(const port_type&) const = default;
};
using port_map = std::map<std::string, port_type>;

inline port_type make_input(unsigned bits) { return {true, bits}; }
inline port_type make_output(unsigned bits) { return {false, bits}; }

/// `header` is the one that Verilator wrote.
port_map parse_ports(const std::string& header);

/// Collects the errors, so that one message names them all.
class port_connector {
public:
  explicit port_connector(port_map module_ports) : ports(std::move(module_ports)) {}

  const port_map ports;

  /// `pin` is a member of `unit_pins`. With an empty one the port is only checked.
  void connect(const std::string& port, port_type expected, const std::string& pin);
  void tie_low(const std::string& port);
  void add_error(const std::string& message) { errors_ += "\n  " + message; }

  /// The macros that list the connections. Throws an input_error if there was an error, or an input is left.
  std::string generate_macros();

private:
  std::set<std::string> connected_;
  std::string inputs_, outputs_, unused_inputs_, errors_;
};

}  // namespace wave64::cosim
