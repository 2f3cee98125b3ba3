// Checks a Verilated unit's ports against docs/rtl-ports.md.
#pragma once

#include <string>

#include <wave64/rtl_cosim/unit_kind.h>

namespace wave64::cosim {

/// From the header that Verilator wrote for `top_module`, the macros that glue/unit.cpp needs. Throws an input_error
/// that names every port that is missing, unknown, or of the wrong width or direction.
std::string generate_port_macros(atomic_unit_kind kind, bus_protocol bus, const std::string& top_module,
                                 const std::string& header);

/// The unit whose ports are closest to those in `header`. `bus` is that of the L2 unit.
atomic_unit_kind infer_unit_kind(bus_protocol bus, const std::string& header);

}  // namespace wave64::cosim
