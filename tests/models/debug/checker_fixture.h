#pragma once

#include <wave64/models/debug/checker.h>
#include <wave64/tests/support/shader_fixture.h>

namespace wave64::test {

/// A shader core with a checker. Construct all of a test's fixtures before the first run, which ends elaboration.
class checker_fixture {
public:
  checker sanitizer{[this](const finding& result) { findings_.push_back(result); }};
  shader_fixture shader;

  explicit checker_fixture(isa::target target_isa = isa::target::gfx900)
      : shader(sc_core::sc_gen_unique_name("shader"), {.target = target_isa, .observers = {&sanitizer}}) {
    shader.launch.group_segment_size = 1024;
  }

  /// Each program is placed at a different PC, since the checker reports each PC only once.
  std::vector<finding> collect_findings(const std::string& body) {
    if (!sc_core::sc_start_of_simulation_invoked()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
    findings_.clear();
    shader.start(".fill " + std::to_string(64 * run_count_++) + ", 4, 0xbf800000\n" + body + "\ns_endpgm");
    if (shader.run() != dispatch_state::done) throw std::runtime_error("the kernel stopped:\n" + body);
    return findings_;
  }

private:
  std::vector<finding> findings_;
  int run_count_ = 0;
};

}  // namespace wave64::test
