#include <charconv>
#include <map>
#include <set>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/rtl_cosim/json_text.h>
#include <wave64/rtl_cosim/stimulus/replay.h>

namespace wave64::cosim {
namespace {

constexpr std::string_view replay_format = "wave64-replay";
constexpr u64 replay_version = 2;

/// JSON numbers lose the low bits of 64-bit values in many tools, so these are strings.
u64 read_hex(const document& value) {
  const std::string& text = value.as_string();
  u64 number = 0;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), number, 16);
    if (error == std::errc{} && end == text.data() + text.size()) return number;
  }
  value.fail("expected a hexadecimal number of up to 64 bits, such as \"0x1f\", found {}", quote_json(text));
}

template <class Values, class Name>
auto read_enum(const document& value, const Values& choices, Name name) {
  for (const auto choice : choices) {
    if (name(choice) == value.as_string()) return choice;
  }
  value.fail("expected one of {}, found {}", format_list(choices, name), quote_json(value.as_string()));
}

atomic_unit_kind read_unit(const document& value) {
  return read_enum(value, all_unit_kinds, [](atomic_unit_kind kind) { return name_of(kind); });
}

channel_set read_channels(const document& names) {
  channel_set channels = 0;
  for (const document& name : names.get_elements())
    channels |= to_channel_set(read_enum(name, all_channels, get_channel_name));
  return channels;
}

bench_timing read_timing(const document& node) {
  bench_timing timing{.seed = read_hex(node.at("seed")),
                      .stall_percent = static_cast<u8>(node.at("stall_percent").as_unsigned(0, max_stall_percent)),
                      .max_latency = static_cast<u16>(node.at("max_latency").as_unsigned(1, max_delay_cycles)),
                      .reset_cycle = static_cast<u32>(node.at("reset_at").as_unsigned(0, ~u32{0}))};
  const auto read_delay = [&](const char* key) {
    return static_cast<u16>(node.find(key) ? node.at(key).as_unsigned(0, max_delay_cycles) : 0);
  };
  timing.max_stall = read_delay("max_stall");
  timing.max_stall_burst = read_delay("max_stall_burst");
  timing.max_latency_spike = read_delay("max_latency_spike");
  if (const auto names = node.find("stalled")) timing.stalled_channels = read_channels(*names);
  if (const auto names = node.find("ready_waits")) timing.waiting_channels = read_channels(*names);
  if (const auto order = node.find("tags")) timing.tags = read_enum(*order, all_tag_orders, get_tag_order_name);
  if (const auto flag = node.find("lookalike_noise")) timing.has_lookalike_noise = flag->as_bool();
  if (const auto flag = node.find("drive_during_reset")) timing.drives_during_reset = flag->as_bool();
  if (const auto flag = node.find("write_data_first")) timing.accepts_write_data_first = flag->as_bool();
  return timing;
}

class episode_reader {
public:
  episode_reader(const document& node, atomic_unit_kind unit) : unit_(unit) {
    node.check_allowed_keys({"unit", "memory", "transactions", "seed", "stall_percent", "max_latency", "reset_at",
                             "max_stall", "max_stall_burst", "max_latency_spike", "stalled", "ready_waits", "tags",
                             "lookalike_noise", "drive_during_reset", "write_data_first"});
    result.has_timing = std::ranges::any_of(node.get_members(), [](const document& member) {
      return member.key() != "unit" && member.key() != "memory" && member.key() != "transactions";
    });
    if (result.has_timing) result.timing = read_timing(node);
    for (const document& word : node.at("memory").get_elements()) add_word(word);
    for (const document& entry : node.at("transactions").get_elements()) add_transaction(entry);
  }

  episode result;

private:
  u64 read_address(const document& node, unsigned size) const {
    const u64 address = read_hex(node);
    if (address % size != 0) node.fail("expected a multiple of {}, found {:#x}", size, address);
    if (unit_ == atomic_unit_kind::lds && address >> 32 != 0)
      node.fail("expected a 32-bit LDS address, found {:#x}", address);
    return address;
  }

  void add_word(const document& node) {
    node.check_allowed_keys({"address", "value"});
    const u64 address = read_address(node.at("address"), 8);
    if (result.memory.size() == working_memory::max_words) node.fail("more than {} words", working_memory::max_words);
    if (!word_index_by_address_.emplace(address, result.memory.size()).second)
      node.fail("duplicate address {:#x}", address);
    result.memory.push_back({address, read_hex(node.at("value"))});
  }

  void add_transaction(const document& node) {
    node.check_allowed_keys({"op", "bits", "return", "denormals", "gap", "lanes"});
    std::array<atomic_op, atomic_op_count> ops{};
    for (unsigned op = 0; op < atomic_op_count; ++op) ops.at(op) = static_cast<atomic_op>(op);
    transaction& txn = result.transactions.emplace_back();
    txn.op = read_enum(node.at("op"), ops, [](atomic_op op) { return isa::to_string(op); });
    const u64 bits = node.at("bits").as_unsigned();
    if (bits != 32 && (bits != 64 || is_packed(txn.op)))
      node.at("bits").fail("expected 32, or 64 for an operation that is not packed, found {}", bits);
    txn.size = static_cast<u8>(bits / 8);
    txn.returns = node.at("return").as_bool();
    txn.denormals = static_cast<denormal_mode>(node.at("denormals").as_unsigned(0, 3));
    txn.idle_cycles = static_cast<u16>(node.at("gap").as_unsigned(0, max_delay_cycles));
    for (const document& lane : node.at("lanes").get_elements()) add_lane(txn, lane);
    if (txn.lanes.empty()) node.fail(R"("lanes" is empty; expected at least one lane)");
  }

  void add_lane(transaction& txn, const document& node) const {
    node.check_allowed_keys({"lane", "address", "data", "second"});
    const auto lane = static_cast<u8>(node.at("lane").as_unsigned(0, wave_size - 1));
    if (!txn.lanes.empty() && lane <= txn.lanes.back().lane)
      node.fail("lane {} follows lane {}; expected ascending order", lane, txn.lanes.back().lane);
    const u64 address = read_address(node.at("address"), txn.size);
    const auto word = word_index_by_address_.find(align_to_word(address));
    if (word == word_index_by_address_.end())
      node.fail("the episode's memory lacks the word at {:#x}", align_to_word(address));
    txn.lanes.push_back({address, read_hex(node.at("data")), read_hex(node.at("second")), word->second, lane});
  }

  atomic_unit_kind unit_;
  std::map<u64, u32> word_index_by_address_;
};

std::string serialize_transaction(const transaction& txn) {
  return fmt::format(R"({{"op": "{}", "bits": {}, "return": {}, "denormals": {}, "gap": {}, "lanes": {}}})",
                     isa::to_string(txn.op), 8 * txn.size, txn.returns, static_cast<int>(txn.denormals),
                     txn.idle_cycles, format_json_lines("[]", txn.lanes, 6, [](const lane_op& entry) {
                       return fmt::format(R"({{"lane": {}, "address": "{:#x}", "data": "{:#x}", "second": "{:#x}"}})",
                                          entry.lane, entry.address, entry.data, entry.second_operand);
                     }));
}

std::string serialize_channels(channel_set channels) {
  std::string names;
  for (const channel port : all_channels) {
    if (has_channel(channels, port))
      names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", get_channel_name(port));
  }
  return "[" + names + "]";
}

/// The optional members appear only if they differ from their defaults.
std::string serialize_timing(const bench_timing& timing) {
  std::string text = fmt::format(R"("seed": "{:#x}", "stall_percent": {}, "max_latency": {}, "reset_at": {},)",
                                 timing.seed, timing.stall_percent, timing.max_latency, timing.reset_cycle);
  const auto add = [&](const char* key, auto member, const auto& format_value) {
    if (timing.*member != bench_timing{}.*member)
      text += fmt::format(R"( "{}": {},)", key, format_value(timing.*member));
  };
  add("max_stall", &bench_timing::max_stall, std::identity{});
  add("max_stall_burst", &bench_timing::max_stall_burst, std::identity{});
  add("max_latency_spike", &bench_timing::max_latency_spike, std::identity{});
  add("stalled", &bench_timing::stalled_channels, serialize_channels);
  add("ready_waits", &bench_timing::waiting_channels, serialize_channels);
  add("tags", &bench_timing::tags, [](tag_order order) { return quote_json(get_tag_order_name(order)); });
  add("lookalike_noise", &bench_timing::has_lookalike_noise, std::identity{});
  add("drive_during_reset", &bench_timing::drives_during_reset, std::identity{});
  add("write_data_first", &bench_timing::accepts_write_data_first, std::identity{});
  return text + "\n   ";
}

}  // namespace

std::size_t replay::count_transactions() const {
  std::size_t count = 0;
  for (const episode& entry : episodes) count += entry.transactions.size();
  return count;
}

std::vector<replay> read_replay(const std::filesystem::path& path) {
  const document file = document::from_json(read_file(path, max_replay_bytes), path);
  if (file.at("format").as_string() != replay_format) file.at("format").fail("expected \"{}\"", replay_format);
  const document version = file.at("version");
  if (version.as_unsigned(1) > replay_version) {
    version.fail("{} is newer than the latest supported version, {}", version.as_unsigned(), replay_version);
  }
  file.check_allowed_keys({"format", "version", "unit", "power_up_seed", "episodes"});
  const u64 power_up_seed = file.find("power_up_seed") ? read_hex(file.at("power_up_seed")) : 1;
  std::vector<replay> replays;
  replays.reserve(all_unit_kinds.size());
  for (const atomic_unit_kind kind : all_unit_kinds) replays.push_back({kind, {}, power_up_seed});
  for (const document& entry : file.at("episodes").get_elements()) {
    const atomic_unit_kind kind = read_unit(entry.find("unit") ? entry.at("unit") : file.at("unit"));
    replays.at(static_cast<std::size_t>(kind)).episodes.push_back(episode_reader(entry, kind).result);
  }
  std::erase_if(replays, [](const replay& traffic) { return traffic.episodes.empty(); });
  if (replays.empty()) file.at("episodes").fail("expected at least one episode, found none");
  return replays;
}

std::string serialize_replay_header() {
  return fmt::format(R"({{"format": "{}", "version": {}, )", replay_format, replay_version);
}

std::string serialize_episode(const episode& traffic, std::optional<atomic_unit_kind> unit) {
  std::set<u32> used_words;
  for (const transaction& txn : traffic.transactions) {
    for (const lane_op& entry : txn.lanes) used_words.insert(entry.word_index);
  }
  const auto serialize_word = [&](u32 index) {
    const auto [address, value] = traffic.memory[index];
    return fmt::format(R"({{"address": "{:#x}", "value": "{:#018x}"}})", address, value);
  };
  return fmt::format("{{{}{}\"memory\": {},\n   \"transactions\": {}}}",
                     unit ? fmt::format(R"("unit": "{}", )", name_of(*unit)) : "",
                     traffic.has_timing ? serialize_timing(traffic.timing) : "",
                     format_json_lines("[]", used_words, 4, serialize_word),
                     format_json_lines("[]", traffic.transactions, 4, serialize_transaction));
}

std::string serialize_replay(const replay& traffic) {
  const auto serialize = [](const episode& entry) { return serialize_episode(entry, std::nullopt); };
  return fmt::format("{}\"unit\": \"{}\", \"power_up_seed\": \"{:#x}\", \"episodes\": {}}}\n",
                     serialize_replay_header(), name_of(traffic.unit), traffic.power_up_seed,
                     format_json_lines("[]", traffic.episodes, 2, serialize));
}

unit_test_result run_replay(rtl_design& design, const replay& traffic, final_blocks at_end) {
  unit_test unit(design, traffic.unit);
  const bool passed =
      std::ranges::all_of(traffic.episodes, [&](const episode& entry) { return unit.run_episode(entry); });
  if (passed && at_end == final_blocks::run) unit.run_final_blocks();
  return unit.result;
}

}  // namespace wave64::cosim
