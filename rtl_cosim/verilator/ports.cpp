#include <bit>

#include <wave64/platform/os/document.h>
#include <wave64/rtl_cosim/verilator/axi_ports.h>
#include <wave64/rtl_cosim/verilator/ports.h>

namespace wave64::cosim {
namespace {

void connect_ports(port_connector& connector, const port_map& expected_ports) {
  for (const auto& [name, expected] : expected_ports) connector.connect(name, expected, name);
}

/// The width of a port that sets one of the unit's parameters.
unsigned get_port_width(const port_map& ports, const std::string& name, unsigned max_width) {
  const auto found = ports.find(name);
  if (found == ports.end())
    throw input_error("the port {} is missing{}", name,
                      has_axi_slave_port(ports) ? "; an AXI unit needs --bus axi5" : "");
  const unsigned bits = found->second.bits;
  if (!std::has_single_bit(bits) || bits > max_width) {
    throw input_error("the port {} has {} bits; expected a power of two up to {}", name, bits, max_width);
  }
  return bits;
}

void connect_request_ports(port_connector& connector, unit_shape& shape) {
  const port_map& ports = connector.ports;
  const unsigned lanes = shape.lanes = get_port_width(ports, "req_mask", max_beat_lanes);
  // clang-format off
  connect_ports(connector, {
      {"req_valid", make_input(1)}, {"req_ready", make_output(1)}, {"req_tag", make_input(8)}, {"req_op", make_input(5)},
      {"req_wide", make_input(1)}, {"req_return", make_input(1)}, {"req_denormals", make_input(2)},
      {"req_mask", make_input(lanes)}, {"req_addr", make_input(shape.address_bits * lanes)},
      {"req_data", make_input(64 * lanes)}, {"req_second", make_input(64 * lanes)},
      {"rsp_valid", make_output(1)}, {"rsp_ready", make_input(1)}, {"rsp_tag", make_output(8)},
      {"rsp_mask", make_output(lanes)}, {"rsp_data", make_output(64 * lanes)}});
  // clang-format on
  shape.commit_port = ports.contains("commit_valid") || ports.contains("commit_tag") || ports.contains("commit_mask");
  if (shape.commit_port) {
    connect_ports(
        connector,
        {{"commit_valid", make_output(1)}, {"commit_tag", make_output(8)}, {"commit_mask", make_output(lanes)}});
  }
}

void connect_memory_ports(port_connector& connector, atomic_unit_kind kind, unit_shape& shape) {
  const bool is_lds = kind == atomic_unit_kind::lds;
  const unsigned banks = shape.banks = is_lds ? get_port_width(connector.ports, "mem_rd_valid", max_banks) : 1;
  const unsigned address_bits = is_lds ? 32 * banks : 64;
  // clang-format off
  connect_ports(connector, {
      {"mem_rd_valid", make_output(banks)}, {"mem_rd_addr", make_output(address_bits)}, {"mem_rdata", make_input(64 * banks)},
      {"mem_wr_valid", make_output(banks)}, {"mem_wr_addr", make_output(address_bits)},
      {"mem_wr_strobe", make_output(2 * banks)}, {"mem_wr_data", make_output(64 * banks)}});
  // clang-format on
  if (!is_lds) {
    connect_ports(
        connector,
        {{"mem_rd_ready", make_input(1)}, {"mem_rdata_valid", make_input(1)}, {"mem_wr_ready", make_input(1)}});
  }
}

}  // namespace

atomic_unit_kind infer_unit_kind(bus_protocol bus, const std::string& header) {
  const port_map ports = parse_ports(header);
  const bool is_l2 = ports.contains("mem_rd_ready") || ports.contains("mem_rdata_valid") ||
                     ports.contains("mem_wr_ready") ||
                     (!ports.contains("req_mask") && (bus == bus_protocol::axi5 || has_axi_slave_port(ports)));
  return is_l2 ? atomic_unit_kind::l2 : atomic_unit_kind::lds;
}

std::string generate_port_macros(atomic_unit_kind kind, bus_protocol bus, const std::string& top_module,
                                 const std::string& header) {
  port_connector connector(parse_ports(header));
  unit_shape shape{};
  shape.banks = 1;
  shape.address_bits = kind == atomic_unit_kind::lds ? 32 : 64;
  shape.tag_bits = 8;
  const bool is_axi = bus == bus_protocol::axi5 && kind == atomic_unit_kind::l2;
  is_axi ? connect_axi_ports(connector, shape) : connect_request_ports(connector, shape);
  if (!is_axi || connector.ports.contains("mem_rd_valid")) connect_memory_ports(connector, kind, shape);
  const std::string clock = is_axi ? find_axi_clock(connector.ports) : "clk";
  const std::string reset = is_axi ? find_axi_reset(connector.ports) : "rst_n";
  connector.connect(clock, make_input(1), "");
  connector.connect(reset, make_input(1), "rst_n");

  return connector.generate_macros() +
         fmt::format(
             "#define WAVE64_NAME \"{0}\"\n#define WAVE64_FACTORY wave64_rtl_{0}\n#define WAVE64_CLOCK {1}\n"
             "#define WAVE64_RESET {2}\n#define WAVE64_SHAPE {{{3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}}}\n",
             name_of(kind), clock, reset, shape.lanes, shape.banks, shape.commit_port, shape.address_bits,
             shape.tag_bits, shape.slave_data_bytes, shape.master_data_bytes, quote_json(top_module));
}

}  // namespace wave64::cosim
