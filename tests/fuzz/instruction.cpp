// Machine code, which is disassembled and then run. The first dword selects the target and the observers.
#include <sstream>

#include <wave64/models/debug/checker.h>
#include <wave64/models/debug/instruction_trace.h>
#include <wave64/models/isa/disassembler.h>
#include <wave64/tests/fuzz/harness.h>
#include <wave64/tests/support/shader_fixture.h>

namespace wave64::test {
namespace {

constexpr std::size_t max_code_dwords = 64;

struct fuzz_fixture {
  std::ostream null_stream{nullptr};
  bool trace_enabled = false;
  checker check{[](const finding&) {}};
  instruction_trace trace{
      null_stream, [](u64) { return "k"; }, {[this](const std::string&) { return trace_enabled; }, {}, {}}};
  std::vector<std::unique_ptr<shader_fixture>> cores;

  fuzz_fixture() {
    check.buffers.add(shader_fixture::data_address, 1000, 4096, "data");
    for (const bool has_observers : {false, true}) {
      for (const isa::target t : isa::all_targets) {
        cu_config config{.target = t};
        if (has_observers) config.observers = {&check, &trace};
        cores.push_back(std::make_unique<shader_fixture>(sc_core::sc_gen_unique_name("bench"), config));
        kernel_launch& launch = cores.back()->launch;
        launch.grid[0] = launch.workgroup[0] = 100;
        launch.group_segment_size = 1000;
        launch.private_segment_size = 100;
      }
    }
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }
};

}  // namespace

void fuzz(std::string_view input) {
  static fuzz_fixture& fixture = *new fuzz_fixture;
  if (input.size() < 2 * sizeof(u32)) return;
  const std::size_t core_index = static_cast<u8>(input[0]) % fixture.cores.size();
  fixture.trace_enabled = input[1] == 1;
  std::vector<u32> code(std::min(input.size() / sizeof(u32) - 1, max_code_dwords));
  std::memcpy(code.data(), &input[sizeof(u32)], sizeof(u32) * code.size());
  for (std::size_t offset = 0; offset < code.size();)
    offset +=
        isa::disassemble(isa::all_targets.at(core_index % isa::all_targets.size()), std::span(code).subspan(offset))
            .dwords;

  constexpr u32 s_endpgm = 0xbf810000;
  code.resize(max_code_dwords + 2, s_endpgm);
  shader_fixture& core = *fixture.cores[core_index];
  core.memory.log.clear();
  core.load_code(code);
  core.start();
  core.run(300);
}

}  // namespace wave64::test
