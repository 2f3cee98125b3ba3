#include <algorithm>
#include <regex.h>
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/models/isa/table.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/support/llvm_mc_process.h>

namespace wave64::test {
namespace {

family get_family(const isa::instruction_definition& definition) {
  using enum isa::encoding;
  if (definition.format == smem) return family::scalar_memory;
  if (isa::is_scalar(definition.format)) return family::scalar;
  if (definition.format == ds) return family::lds;
  if (definition.format == flat || definition.format == global || definition.format == scratch) return family::flat;
  if (definition.format == mubuf || definition.format == mtbuf) return family::buffer;
  return definition.cost == isa::cost_class::matrix ? family::matrix : family::vector;
}

std::vector<const isa::instruction_definition*> get_executable_definitions(target machine, family instruction_family) {
  std::vector<const isa::instruction_definition*> definitions;
  for (const isa::instruction_definition& definition : isa::get_all_definitions()) {
    if (definition.codes.supports_target(machine) && !definition.has(isa::excluded) &&
        get_family(definition) == instruction_family)
      definitions.push_back(&definition);
  }
  return definitions;
}

/// Appends the bytes of `; encoding: [0x01,0x02,...]`, or the word of `.long 1`.
void append_words(machine_code& code, const std::string& line) {
  if (line.starts_with("\t.long")) code.push_back(static_cast<u32>(std::stoll(line.substr(6))));
  const std::size_t found = line.find("encoding: [");
  if (found == std::string::npos) return;
  for (std::size_t offset = found + 11, byte = 0; offset < line.size(); offset += 5, ++byte) {
    if (byte % 4 == 0) code.push_back(0);
    code.back() |= static_cast<u32>(std::strtoul(&line[offset], nullptr, 16) << (byte % 4 * 8));
  }
}

}  // namespace

bool matches(const std::string& text, const std::string& pattern) {
  struct compiled_regex : regex_t {
    explicit compiled_regex(const std::string& source) : regex_t() {
      if (regcomp(this, source.c_str(), REG_EXTENDED | REG_NOSUB) != 0) throw std::invalid_argument(source);
    }
    compiled_regex(const compiled_regex&) = delete;
    ~compiled_regex() { regfree(this); }
  };
  static std::map<std::string, compiled_regex> cache;
  return regexec(&cache.try_emplace(pattern, "^(" + pattern + ")$").first->second, text.c_str(), 0, nullptr, 0) == 0;
}

std::string format_registers(char file, unsigned first, unsigned count) {
  return count == 1 ? fmt::format("{}{}", file, first) : fmt::format("{}[{}:{}]", file, first, first + count - 1);
}

std::map<std::string, isa::encoding> check_suite::get_mnemonics(family instruction_family) const {
  std::map<std::string, isa::encoding> found;
  for (const isa::instruction_definition* definition : get_executable_definitions(machine, instruction_family))
    found[definition->mnemonic] = definition->get_encoding(machine);
  return found;
}

void check_suite::add(const std::vector<example>& examples) {
  for (const example& item : examples) {
    if (machine < item.first || machine > item.last) continue;
    add(item.code, [this, item] {
      const test_state before = test_state().set(item.before);
      expect_state(before, run_current(before), test_state(before).set(item.changes), [&] { return item.before; });
    });
  }
}

void check_suite::assemble() {
  std::string source;
  std::vector<entry*> by_line{nullptr};
  for (entry& item : entries_) {
    std::string lines = ".byte 0\n" + item.text + "\n";
    std::ranges::replace(lines, ';', '\n');
    by_line.insert(by_line.end(), static_cast<std::size_t>(std::ranges::count(lines, '\n')), &item);
    source += lines;
  }
  const process_result mc_result = run_llvm_mc(machine, "-show-encoding", std::move(source));
  ASSERT_LE(mc_result.status, 1) << mc_result.errors.substr(mc_result.errors.size() -
                                                            std::min<std::size_t>(mc_result.errors.size(), 2000));

  std::size_t started_count = 0;
  std::istringstream output(mc_result.output), errors(mc_result.errors);
  for (std::string line; std::getline(output, line);) {
    if (line.starts_with("\t.byte")) ++started_count;
    if (started_count > 0) append_words(entries_.at(started_count - 1).code, line);
  }
  for (std::string line; std::getline(errors, line);) {
    if (line.starts_with("<stdin>:")) by_line.at(std::stoul(line.substr(8)))->error = line;
  }
}

void check_suite::run() {
  if (entries_.empty()) return;
  assemble();
  for (entry& item : entries_) {
    current_ = &item;
    if (item.error.empty()) {
      if (item.extra_bits != 0) {
        item.code.at(0) |= item.extra_bits;
        item.text += fmt::format(" with bits {:#x}", item.extra_bits);
      }
      item.body();
      if (item.code.size() <= 2) single_instructions_.push_back({item.text, {}, true, item.code});
    } else if (item.required) {
      fail(item.error);
    }
  }
  entries_.clear();
}

void check_suite::run_chains(unsigned count, const std::function<test_state()>& make_state) {
  for (unsigned n = 0; n < count; ++n) {
    entry chain{};
    for (unsigned length = 2 + random_below(10); length > 0; --length) {
      const entry& next = single_instructions_.at(random_below(single_instructions_.size()));
      chain.text += next.text + "; ";
      chain.code.insert(chain.code.end(), next.code.begin(), next.code.end());
    }
    current_ = &chain;
    run_current(make_state());
  }
}

test_state check_suite::run_current(const test_state& before) {
  executed_.clear();
  std::vector<run_result> results = run_all_configurations(machine, current_->code, before, executed_);
  for (const run_result& other : std::span(results).subspan(1)) {
    if (other.after == results[0].after) continue;
    fail(other.configuration + " differs from " + results[0].configuration + "\n" +
         format_differences(before, other.after, results[0].after));
  }
  return std::move(results[0].after);
}

void check_suite::expect_state(const test_state& before, const test_state& actual, const test_state& expected,
                               const std::function<std::string()>& format_note) {
  checked_.merge(executed_);
  if (actual != expected)
    fail(format_differences(before, actual, expected) + (format_note ? "\n  " + format_note() : ""));
}

void check_suite::fail(const std::string& message) {
  const std::string& text = current_->text;
  if (!failed_.insert(text.substr(0, text.find(';') == std::string::npos ? text.find(' ') : text.size())).second)
    return;
  ADD_FAILURE() << to_string(machine) << ": " << text << "\n" << message;
}

void check_suite::expect_coverage(family instruction_family,
                                  const std::function<bool(const isa::instruction_definition&)>& filter) const {
  std::string missing;
  for (const isa::instruction_definition* definition : get_executable_definitions(machine, instruction_family)) {
    if (!checked_.contains(definition) && (!filter || filter(*definition))) missing += " " + definition->mnemonic;
  }
  EXPECT_EQ(missing, "") << "instructions without a check on " << to_string(machine);
}

void run_on_all_targets(const std::function<void(check_suite&)>& add_checks, target first) {
  run_with_fixtures([&] {
    for (const target machine : isa::all_targets) {
      if (machine < first) continue;
      check_suite checks(machine);
      add_checks(checks);
      checks.run();
    }
  });
}

void run_on_all_targets(family covered, const std::function<void(check_suite&)>& add_checks) {
  run_on_all_targets([&](check_suite& checks) {
    add_checks(checks);
    checks.run();
    checks.expect_coverage(covered);
  });
}

void check_examples(const std::vector<example>& examples) {
  run_on_all_targets([&](check_suite& checks) { checks.add(examples); });
}

}  // namespace wave64::test
