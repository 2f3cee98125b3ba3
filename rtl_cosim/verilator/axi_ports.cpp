#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/text.h>
#include <wave64/rtl_cosim/verilator/axi_ports.h>

namespace wave64::cosim {
namespace {

enum class axi_role : unsigned char { slave, master };

struct axi_signal {
  std::string_view channel;
  std::string_view field;

  std::string get_name() const { return fmt::format("{}{}", channel, field); }
  bool is_from_master() const { return (channel != "b" && channel != "r") != (field == "ready"); }
};

/// In lower case, without a suffix for the direction.
std::string normalize_port_name(const std::string& port) {
  std::string name = to_lower_case(port);
  if (name.ends_with("_i") || name.ends_with("_o")) name.resize(name.size() - 2);
  return name;
}

/// Whether `name` is `word`, or ends with an underscore and `word`.
bool ends_with_word(const std::string& name, const std::string& word) { return ("_" + name).ends_with("_" + word); }

std::optional<axi_signal> parse_axi_signal(const std::string& port) {
  const std::string name = normalize_port_name(port);
  for (const char* channel : {"aw", "w", "b", "ar", "r"}) {
    for (const char* field : {"valid", "ready", "id", "addr", "len", "size", "burst", "lock", "cache", "prot", "qos",
                              "region", "atop", "user", "data", "strb", "last", "resp"}) {
      if (ends_with_word(name, fmt::format("{}{}", channel, field)) ||
          ends_with_word(name, fmt::format("{}_{}", channel, field)))
        return axi_signal{channel, field};
    }
  }
  return std::nullopt;
}

std::string find_input(const port_map& ports, std::initializer_list<const char*> words) {
  for (const char* word : words) {
    for (const auto& [name, port] : ports) {
      if (port.is_input && ends_with_word(normalize_port_name(name), word)) return name;
    }
  }
  return *words.begin();
}

/// The signals of one role. A signal's direction shows which role it belongs to.
class axi_interface {
public:
  axi_interface(port_connector& connector, axi_role role) : connector_(connector), role_(role) {
    for (const auto& [name, port] : connector.ports) {
      const std::optional<axi_signal> signal = parse_axi_signal(name);
      if (!signal || is_input(*signal) != port.is_input) continue;
      if (const auto [entry, is_new] = port_by_signal_.emplace(signal->get_name(), name); !is_new) {
        connector.add_error(fmt::format("{} and {} are the same signal; expected one AXI {} port", entry->second, name,
                                        get_role_name()));
      }
    }
  }

  /// 0 if the signal is absent.
  unsigned get_width(const std::string& signal) const {
    return port_by_signal_.contains(signal) ? connector_.ports.at(port_by_signal_.at(signal)).bits : 0;
  }

  void connect_signals() {
    const unsigned id_bits = get_width("awid");
    const unsigned address_bits = get_width("awaddr");
    const unsigned data_bits = get_width("wdata");
    check_width("awid", id_bits <= 32, "at most 32");
    check_width("awaddr", address_bits >= 12 && address_bits <= 64, "12 to 64");
    check_width("wdata", std::has_single_bit(data_bits) && data_bits >= 64 && data_bits <= 64 * max_axi_data_words,
                "a power of two from 64 to 1024");
    const bool is_slave = role_ == axi_role::slave;
    for (const char* channel : {"aw", "w", "b", "r", "ar"}) {
      // A slave that serves only atomics needs no AR channel.
      if (is_slave && channel == std::string_view("ar")) continue;
      connect({channel, "valid"}, 1, true);
      connect({channel, "ready"}, 1, true);
    }
    for (const char* channel : {"aw", "ar"}) {
      if (is_slave && channel == std::string_view("ar")) continue;
      connect({channel, "addr"}, address_bits, true);
      connect({channel, "size"}, 3, true);
      connect({channel, "len"}, 8, false);
      connect({channel, "lock"}, 1, false);
      connect({channel, "id"}, id_bits, id_bits != 0);
    }
    for (const char* channel : {"b", "r"}) {
      connect({channel, "id"}, id_bits, id_bits != 0);
      connect({channel, "resp"}, 2, false);
    }
    for (const char* channel : {"w", "r"}) {
      connect({channel, "data"}, data_bits, true);
      connect({channel, "last"}, 1, false);
    }
    connect({"w", "strb"}, data_bits / 8, !is_slave);
    connect({"aw", "burst"}, 2, false);
    connect({"aw", "atop"}, 6, is_slave);
    for (const auto& [signal, port] : port_by_signal_) {
      if (connector_.ports.at(port).is_input && !connected_signals_.contains(signal)) connector_.tie_low(port);
    }
  }

private:
  const char* get_role_name() const { return role_ == axi_role::slave ? "slave" : "master"; }
  bool is_input(const axi_signal& signal) const { return signal.is_from_master() == (role_ == axi_role::slave); }

  void check_width(const std::string& signal, bool is_valid, const char* expected) {
    if (is_valid || !port_by_signal_.contains(signal)) return;
    connector_.add_error(
        fmt::format("the port {} has {} bits; expected {}", port_by_signal_.at(signal), get_width(signal), expected));
  }

  void connect(const axi_signal& signal, unsigned bits, bool is_required) {
    const std::string name = signal.get_name();
    connected_signals_.insert(name);
    if (port_by_signal_.contains(name)) {
      connector_.connect(port_by_signal_.at(name), {is_input(signal), bits},
                         fmt::format("{}.{}", get_role_name(), name));
    } else if (is_required) {
      connector_.add_error(
          fmt::format("the AXI {} port has no {} {}", get_role_name(), is_input(signal) ? "input" : "output", name));
    }
  }

  port_connector& connector_;
  axi_role role_;
  std::map<std::string, std::string> port_by_signal_;
  std::set<std::string> connected_signals_;
};

}  // namespace

bool has_axi_slave_port(const port_map& ports) {
  port_connector connector(ports);
  return axi_interface(connector, axi_role::slave).get_width("awvalid") != 0;
}

void connect_axi_ports(port_connector& connector, unit_shape& shape) {
  if (!has_axi_slave_port(connector.ports)) {
    throw input_error(
        "--bus axi5 needs an input such as awvalid, s_axi_awvalid or slv_aw_valid_i; a port that is a struct or an "
        "interface is not supported");
  }
  axi_interface slave(connector, axi_role::slave);
  slave.connect_signals();
  shape.lanes = 1;
  shape.address_bits = slave.get_width("awaddr");
  shape.tag_bits = std::min(slave.get_width("awid"), shape.tag_bits);
  shape.slave_data_bytes = slave.get_width("wdata") / 8;
  if (connector.ports.contains("mem_rd_valid")) return;
  axi_interface master(connector, axi_role::master);
  if (master.get_width("awvalid") == 0)
    return connector.add_error(
        "it has neither an AXI master port nor the mem_* ports, so the bench cannot see its memory");
  master.connect_signals();
  shape.address_bits = std::min(shape.address_bits, master.get_width("awaddr"));
  shape.master_data_bytes = master.get_width("wdata") / 8;
}

std::string find_axi_clock(const port_map& ports) { return find_input(ports, {"clk", "aclk", "clock"}); }

std::string find_axi_reset(const port_map& ports) {
  return find_input(ports, {"rst_n", "rst_ni", "rstn", "aresetn", "resetn", "reset_n"});
}

}  // namespace wave64::cosim
