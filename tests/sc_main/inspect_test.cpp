#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class Inspection : public job_fixture {
protected:
  void expect_llvm_listing(const std::string& name) const {
    const std::string expected = run_program({"llvm-objdump-19", "-d", directory / name}).output;
    const process_result result = run_cli({"disasm", name});
    EXPECT_STATUS(result, 0);
    EXPECT_EQ(result.output, expected.substr(expected.find("\nDisassembly of section")));
  }
};

TEST_F(Inspection, DisasmListsCompiledKernelsAsLlvmObjdumpDoes) {
  for (const isa::target target : {isa::target::gfx803, isa::target::gfx900, isa::target::gfx942}) {
    write("code", compile(WAVE64_SOURCE_DIR "/tests/system/workloads/kernels/hashset.cl", target));
    expect_llvm_listing("code");
  }
}

TEST_F(Inspection, DisasmShowsLabelsZerosAndDataAsLlvmObjdumpDoes) {
  write("k.s", R"(
    s_cbranch_scc0 again
    .type f,@function
    f:
    s_branch .Lhidden
    again:
    also:
    s_cbranch_vccz again
    s_call_b64 s[0:1], again
    .Lhidden:
    s_branch f
    .long 0, 0, 0, 0xbfff0000, 0
    s_endpgm
    .section .text.cold,"ax"
    s_endpgm
    .byte 1, 2
  )");
  write("unlinked", compile(directory / "k.s", std::nullopt, {"-c"}));
  expect_llvm_listing("unlinked");
}

TEST_F(Inspection, InfoListsTargetKernelsArgumentsAndResources) {
  write("k.cl", R"(
    kernel __attribute__((reqd_work_group_size(16, 4, 1))) void tile(global float *out, short bias) {
      local volatile float shared[100];
      *out = shared[bias];
    }
    kernel void other() {})");
  const process_result result = run_cli({"info", "k.cl", "--gpu", "mi210"});
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(result.output, AllOf(testing::StartsWith("gfx90a, code object v5"), HasSubstr("kernel other\n"),
                                   HasSubstr("kernel tile\n"), HasSubstr("LDS         400 bytes"),
                                   HasSubstr("exactly 16 x 4 x 1"), HasSubstr(" VGPRs"),
                                   testing::ContainsRegex("0 +8 +global_buffer +float\\*\n +8 +2 +by_value +short\n")));
}

TEST_F(Inspection, RejectsAnElfFileForAnotherMachine) {
  for (const char* subcommand : {"disasm", "info"}) {
    const process_result result = run_cli({subcommand, "/bin/true"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("/bin/true: not an AMD GPU code object"));
  }
}

}  // namespace
}  // namespace wave64::test
