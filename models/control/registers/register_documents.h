// Generates documentation from registers.def.
#pragma once

#include <string>

namespace wave64 {

/// The tables of docs/registers.md.
std::string format_registers_markdown();
/// SystemRDL 2.0.
std::string format_registers_systemrdl();
/// An IP-XACT component (IEEE 1685-2014) with the bus interfaces, ports and memory map of `gpu<32>`.
std::string format_registers_ip_xact();

}  // namespace wave64
