// The IP-XACT description. The schema fixes the order of each element's children.
#include <fmt/core.h>

#include <wave64/models/control/registers/register_documents.h>
#include <wave64/models/control/registers/register_fields.h>

namespace wave64 {
namespace {

std::string escape_xml(std::string_view text) {
  std::string result;
  for (const char character : text) {
    result += character == '&' ? "&amp;" : character == '<' ? "&lt;" : std::string(1, character);
  }
  return result;
}

std::string format_leaf(std::string_view tag, std::string_view text) {
  return fmt::format("<ipxact:{0}>{1}</ipxact:{0}>\n", tag, escape_xml(text));
}

std::string format_leaf(std::string_view tag, u64 number) { return format_leaf(tag, std::to_string(number)); }

/// Numbers are SystemVerilog expressions.
std::string format_hex_leaf(std::string_view tag, u64 number) {
  return format_leaf(tag, fmt::format("'h{:x}", number));
}

/// `children` is a sequence of complete lines.
std::string format_element(std::string_view tag, std::string_view children, std::string_view attributes = "") {
  std::string text = fmt::format("<ipxact:{}{}>\n", tag, attributes);
  while (!children.empty()) {
    const std::string_view line = children.substr(0, children.find('\n') + 1);
    text.append("  ").append(line);
    children.remove_prefix(line.size());
  }
  return text + fmt::format("</ipxact:{}>\n", tag);
}

std::string format_name_group(std::string_view name, std::string_view description) {
  return format_leaf("name", name) + format_leaf("description", description);
}

std::string format_ip_xact_register(const register_info& info) {
  const std::string access = format_leaf(
      "access", std::array{"read-only", "write-only", "read-write"}.at(static_cast<std::size_t>(info.access)));
  std::string text = format_name_group(info.name, info.description) + format_hex_leaf("addressOffset", info.offset) +
                     format_leaf("size", info.bits) +
                     format_leaf("volatile", info.access == register_access::read_only ? "true" : "false") + access;
  std::vector<declared_field> fields = get_fields(info);
  if (fields.empty() && info.bits == 32) fields = {{"VALUE", 0, 32, "The whole register"}};
  if (fields.empty()) fields = {{"LOW", 0, 32, "The low dword"}, {"HIGH", 32, 32, "The high dword"}};
  for (const declared_field& field : fields) {
    std::string values;
    for (const declared_value& value : field.values) {
      values += format_element("enumeratedValue",
                               format_name_group(value.name, value.description) + format_leaf("value", value.value));
    }
    text += format_element("field", format_name_group(field.name, field.description) +
                                        format_leaf("bitOffset", field.shift) + format_leaf("bitWidth", field.bits) +
                                        access + (values.empty() ? "" : format_element("enumeratedValues", values)));
  }
  return format_element("register", text);
}

std::string format_memory_map() {
  std::string common;
  std::string queue;
  for (const register_info& info : get_registers()) (info.per_queue ? queue : common) += format_ip_xact_register(info);
  const std::string queues =
      format_element("registerFile", format_leaf("name", "QUEUE") + format_leaf("dim", WAVE64_MAX_QUEUES) +
                                         format_hex_leaf("addressOffset", WAVE64_QUEUE_BLOCKS) +
                                         format_hex_leaf("range", WAVE64_QUEUE_BLOCK_BYTES) + queue);
  const std::string block =
      format_element("addressBlock", format_leaf("name", "control") + format_hex_leaf("baseAddress", 0) +
                                         format_hex_leaf("range", WAVE64_REGISTER_BYTES) + format_leaf("width", 32) +
                                         format_leaf("usage", "register") + common + queues);
  return format_element("memoryMap", format_leaf("name", "register_map") + block + format_leaf("addressUnitBits", 8));
}

/// A port of the module, and the bus interface of the same name.
struct module_port {
  std::string_view name;
  std::string_view description;
  bool is_socket;
  bool is_master;
};

constexpr std::array<module_port, 4> module_ports{{
    {"registers", "The register map", true, false},
    {"memory", "All accesses to page tables, queues, code and data", true, true},
    {"interrupt", "Level-sensitive, active high", false, true},
    {"reset", "Active high", false, false},
}};

std::string format_bus_interface(const module_port& port) {
  const auto format_reference = [&](std::string_view tag, std::string_view suffix) {
    return fmt::format("<ipxact:{} vendor=\"wave64\" library=\"interfaces\" name=\"{}{}\" version=\"1.0\"/>\n", tag,
                       port.is_socket ? "tlm2" : "signal", suffix);
  };
  const std::string port_map = format_element(
      "portMap", format_element("logicalPort", format_leaf("name", port.is_socket ? "SOCKET" : "LEVEL")) +
                     format_element("physicalPort", format_leaf("name", port.name)));
  const std::string abstraction = format_element(
      "abstractionType", format_reference("abstractionRef", "_systemc") + format_element("portMaps", port_map));
  const std::string_view address_reference = port.is_master ? "<ipxact:addressSpaceRef addressSpaceRef=\"bus\"/>\n"
                                                            : "<ipxact:memoryMapRef memoryMapRef=\"register_map\"/>\n";
  return format_element(
      "busInterface", format_name_group(port.name, port.description) + format_reference("busType", "") +
                          format_element("abstractionTypes", abstraction) +
                          format_element(port.is_master ? "master" : "slave", port.is_socket ? address_reference : ""));
}

std::string format_module_port(const module_port& port) {
  const std::string name = format_leaf("name", port.name);
  if (!port.is_socket)
    return format_element("port",
                          name + format_element("wire", format_leaf("direction", port.is_master ? "out" : "in")));
  const std::string protocol = format_element(
      "protocol", format_leaf("protocolType", "tlm") + format_element("payload", format_leaf("type", "generic")));
  const std::string socket = format_leaf("initiative", port.is_master ? "requires" : "provides") +
                             format_leaf("kind", "tlm_socket") + format_leaf("busWidth", 32) + protocol;
  return format_element("port", name + format_element("transactional", socket));
}

}  // namespace

std::string format_registers_ip_xact() {
  std::string interfaces;
  std::string ports;
  for (const module_port& port : module_ports) {
    interfaces += format_bus_interface(port);
    ports += format_module_port(port);
  }
  // A page-table entry has a 48-bit bus address.
  const std::string address_space = format_element(
      "addressSpace", format_leaf("name", "bus") + format_leaf("range", u64{1} << 48) + format_leaf("width", 32));
  const std::string component =
      format_leaf("vendor", "wave64") + format_leaf("library", "models") + format_leaf("name", "gpu") +
      format_leaf("version", WAVE64_VERSION_VALUE) + format_element("busInterfaces", interfaces) +
      format_element("addressSpaces", address_space) + format_element("memoryMaps", format_memory_map()) +
      format_element("model", format_element("ports", ports));
  // A comment cannot contain two consecutive hyphens, so it does not name the option.
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Printed by `wave64 registers`. -->\n" +
         format_element("component", component,
                        " xmlns:ipxact=\"http://www.accellera.org/XMLSchema/IPXACT/1685-2014\"");
}

}  // namespace wave64
