#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/core.h>

#include <wave64/tests/models/isa/values/test_state.h>

namespace wave64::test {
namespace {

bool are_registers_equal(const std::vector<lane_dwords>& a, const std::vector<lane_dwords>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof a[0]) == 0);
}

/// A sum of products of numbers and names.
u64 evaluate(const std::string& text, unsigned lane) {
  if (const auto offset = text.find_first_of(text.find('+') != std::string::npos ? '+' : '*');
      offset != std::string::npos) {
    const u64 left = evaluate(text.substr(0, offset), lane), right = evaluate(text.substr(offset + 1), lane);
    return text[offset] == '+' ? left + right : left * right;
  }
  static const std::map<std::string, u64> names{
      {"global", global_base}, {"code", code_base}, {"shared", group_aperture}, {"private", scratch_aperture}};
  if (text == "lane") return lane;
  return names.contains(text) ? names.at(text) : std::stoull(text, nullptr, 0);
}

isa::wave_event parse_event(const std::string& name) {
  using enum isa::wave_event;
  static const std::map<std::string, isa::wave_event> events{
      {"barrier", barrier},    {"yielded", yielded},
      {"halted", halted},      {"trapped", trapped},
      {"fault", memory_fault}, {"illegal", illegal_instruction},
      {"ended", ended},        {"unsupported", unsupported_instruction}};
  return events.at(name);
}

void assign_location(test_state& wave, const std::string& location, const std::string& value) {
  const auto parse_number_at = [&](std::size_t offset) {
    return static_cast<unsigned>(std::stoul(location.substr(offset), nullptr, 0));
  };
  const std::size_t colon = location.find(':'), dot = location.find('.');
  const unsigned first = parse_number_at(1);
  const unsigned count = colon == std::string::npos ? 1 : parse_number_at(colon + 1) - first + 1;
  switch (location[0]) {
  case 's': return wave.set_scalars(first, count, evaluate(value, 0));
  case 'g': wave.global.resize(global_bytes); return store(wave.global, first, 4, evaluate(value, 0));
  case 'l':
    wave.lds.resize(std::max<std::size_t>(wave.lds.size(), 4096));
    return store(wave.lds, first, 4, evaluate(value, 0));
  case 'a': wave.a.resize(24); [[fallthrough]];
  default:
    for (const unsigned lane : lanes_of(dot == std::string::npos ? all_lanes : lane_bit(parse_number_at(dot + 1)))) {
      if (location[0] == 'a') wave.a.at(first)[lane] = static_cast<u32>(evaluate(value, lane));
      if (location[0] == 'v') wave.set_vectors(first, count, lane, evaluate(value, lane));
    }
  }
}

}  // namespace

bool test_state::operator==(const test_state& other) const {
  return s == other.s && are_registers_equal(v, other.v) && are_registers_equal(a, other.a) && scc == other.scc &&
         mode == other.mode && pc == other.pc && event == other.event && global == other.global && lds == other.lds &&
         interrupts == other.interrupts && invalidated_code == other.invalidated_code;
}

i128 test_state::get_scalars(unsigned first, unsigned count) const {
  i128 value = 0;
  std::memcpy(&value, &s.at(first), 4 * count);
  return value;
}

void test_state::set_scalars(unsigned first, unsigned count, i128 value) {
  std::memcpy(&s.at(first), &value, 4 * count);
}

i128 test_state::get_vectors(unsigned first, unsigned count, unsigned lane) const {
  i128 value = 0;
  for (unsigned n = 0; n < count; ++n) value |= i128{v[first + n][lane]} << (32 * n);
  return value;
}

void test_state::set_vectors(unsigned first, unsigned count, unsigned lane, i128 value) {
  for (unsigned n = 0; n < count; ++n) v[first + n][lane] = static_cast<u32>(value >> (32 * n));
}

test_state& test_state::set(const std::string& assignments) {
  static const std::map<std::string, std::string> aliases{{"vcc", "s106:107"}, {"m0", "s124"}, {"exec", "s126:127"}};
  std::istringstream words(assignments);
  for (std::string location, value; std::getline(words >> std::ws, location, '=') && words >> value;) {
    if (location == "event") {
      event = parse_event(value);
    } else if (location == "scc" || location == "sram_ecc" || location == "invalidated_code") {
      (location == "scc" ? scc : location == "sram_ecc" ? sram_ecc : invalidated_code) = value == "1";
    } else if (location == "trap_handler" || location == "scratch_base") {
      (location == "trap_handler" ? trap_handler : scratch_base) = evaluate(value, 0);
    } else if (location == "mode") {
      mode = static_cast<u32>(evaluate(value, 0));
    } else if (location == "pc") {
      pc = std::stoll(value);
    } else if (location == "interrupt") {
      interrupts.push_back(static_cast<u32>(evaluate(value, 0)));
    } else {
      assign_location(*this, aliases.contains(location) ? aliases.at(location) : location, value);
    }
  }
  return *this;
}

std::string format_differences(const test_state& before, const test_state& actual, const test_state& expected) {
  std::string text;
  unsigned count = 0;
  const auto compare = [&](auto name, u64 initial, u64 actual_value, u64 expected_value) {
    if (actual_value != expected_value && ++count <= 4)
      text += fmt::format("  {} is {:#x}; expected {:#x} (initially {:#x})\n", name(), actual_value, expected_value,
                          initial);
  };
  const auto make_label = [](const char* name) { return [name] { return name; }; };
  compare(make_label("event"), 0, static_cast<u64>(actual.event), static_cast<u64>(expected.event));
  compare(make_label("pc"), 0, static_cast<u64>(actual.pc), static_cast<u64>(expected.pc));
  compare(make_label("scc"), before.scc, actual.scc, expected.scc);
  compare(make_label("mode"), before.mode, actual.mode, expected.mode);
  compare(make_label("interrupts as expected"), 0, actual.interrupts == expected.interrupts, 1);
  compare(make_label("invalidated_code"), 0, actual.invalidated_code, expected.invalidated_code);
  for (unsigned n = 0; n < actual.s.size(); ++n) {
    compare([&] { return fmt::format("s{}", n); }, before.s[n], actual.s[n], expected.s[n]);
  }
  for (const auto file : {&test_state::v, &test_state::a}) {
    for (unsigned n = 0; n < (actual.*file).size(); ++n) {
      for (unsigned lane = 0; lane < wave_size; ++lane) {
        compare([&] { return fmt::format("{}{}.{}", file == &test_state::v ? 'v' : 'a', n, lane); },
                (before.*file)[n][lane], (actual.*file)[n][lane], (expected.*file).at(n)[lane]);
      }
    }
  }
  for (const auto memory : {&test_state::global, &test_state::lds}) {
    for (unsigned offset = 0; offset < (actual.*memory).size(); offset += 4) {
      const auto load_dword = [&](const test_state& wave) { return static_cast<u64>(load(wave.*memory, offset, 4)); };
      compare([&] { return fmt::format("{}{:#x}", memory == &test_state::lds ? 'l' : 'g', offset); },
              load_dword(before), load_dword(actual), load_dword(expected));
    }
  }
  return text +
         fmt::format("  {} differences, with EXEC {:#x} and MODE {:#x}", count, before.get_mask(exec), before.mode);
}

i128 load(const std::vector<u8>& memory, u64 address, unsigned byte_count) {
  i128 value = 0;
  std::memcpy(&value, &memory.at(address + byte_count - 1) - (byte_count - 1), byte_count);
  return value;
}

void store(std::vector<u8>& memory, u64 address, unsigned byte_count, i128 value) {
  std::memcpy(&memory.at(address + byte_count - 1) - (byte_count - 1), &value, byte_count);
}

}  // namespace wave64::test
