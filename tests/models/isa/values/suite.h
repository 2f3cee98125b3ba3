// A batch of checks for one target. LLVM assembles them in one invocation, before any runs.
#pragma once

#include <map>

#include <wave64/tests/models/isa/values/fixture.h>

namespace wave64::test {

using enum target;

/// Every executable instruction is in one family, and each family has a test that must execute all its instructions.
enum class family : u8 { scalar, scalar_memory, vector, matrix, lds, flat, buffer };

/// Whether all of `text` matches the POSIX extended regular expression.
bool matches(const std::string& text, const std::string& pattern);

/// Such as `v3` or `s[4:7]`.
std::string format_registers(char file, unsigned first, unsigned count);

/// Code with its initial state and the expected changes, in the notation of `test_state::set`.
struct example {
  std::string code;  ///< Instructions, separated by `;`
  std::string before;
  std::string changes;
  target first = target::gfx701;
  target last = target::gfx942;
};

class check_suite {
public:
  using check = std::function<void()>;

  const target machine;

  explicit check_suite(target t) : machine(t) {}

  /// The target's mnemonics of a family, with their encodings.
  std::map<std::string, isa::encoding> get_mnemonics(family instruction_family) const;

  /// Fails if LLVM rejects `code`. `extra_bits` are set in the first dword afterwards, for a field that LLVM has no
  /// syntax for.
  void add(const std::string& code, check body, u32 extra_bits = 0) {
    entries_.push_back({code, std::move(body), true, {}, {}, extra_bits});
  }
  /// Fails if LLVM accepts `code`.
  void expect_rejected(const std::string& code) {
    entries_.push_back({code, [this] { fail("llvm-mc accepts this form; expected an error"); }, false});
  }
  void add(const std::vector<example>& examples);

  // For checks, which run the code that they were added with.
  /// Fails unless every configuration gives the same state.
  test_state run_current(const test_state& before);
  /// `format_note` is called only for a failure.
  void expect_state(const test_state& before, const test_state& actual, const test_state& expected,
                    const std::function<std::string()>& format_note = {});
  void expect_state(const test_state& before, const test_state& expected) {
    expect_state(before, run_current(before), expected);
  }
  void fail(const std::string& message);

  /// Once `run` has assembled them, concatenates the checks' instructions at random. Single-stepping such a chain
  /// must give the same state as running it in one block.
  void run_chains(unsigned count, const std::function<test_state()>& make_state);

  /// Assembles and runs the checks. Call it inside `run_with_fixtures`.
  void run();
  /// Fails for each instruction of the family that no run checked by `expect_state` has executed.
  void expect_coverage(family instruction_family,
                       const std::function<bool(const isa::instruction_definition&)>& filter = {}) const;

private:
  struct entry {
    std::string text;
    check body;
    bool required;  // Whether `text` must assemble. In either case, `body` runs if it does
    machine_code code{};
    std::string error{};
    u32 extra_bits = 0;
  };

  void assemble();

  std::vector<entry> entries_;
  std::vector<entry> single_instructions_;  // That have run
  const entry* current_ = nullptr;
  std::set<const isa::instruction_definition*> executed_;  // By the last run
  std::set<const isa::instruction_definition*> checked_;
  std::set<std::string> failed_;  // Mnemonics, to report each once
};

/// Calls `add_checks` and runs the suite, for each target from `first`.
void run_on_all_targets(const std::function<void(check_suite&)>& add_checks, target first = target::gfx701);
/// The same, and requires that it checks every instruction of the family.
void run_on_all_targets(family covered, const std::function<void(check_suite&)>& add_checks);
void check_examples(const std::vector<example>& examples);

}  // namespace wave64::test
