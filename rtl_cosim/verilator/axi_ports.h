// Finds a unit's AXI ports, whatever their prefix, letter case and direction suffix.
#pragma once

#include <wave64/rtl_cosim/verilator/glue/unit_abi.h>
#include <wave64/rtl_cosim/verilator/port_map.h>

namespace wave64::cosim {

bool has_axi_slave_port(const port_map& ports);

/// Connects the slave port, and the master port if there is one. Sets the members of `shape` that describe them.
void connect_axi_ports(port_connector& connector, unit_shape& shape);

/// The name of the port, or else `clk` and `rst_n`.
std::string find_axi_clock(const port_map& ports);
std::string find_axi_reset(const port_map& ports);

}  // namespace wave64::cosim
