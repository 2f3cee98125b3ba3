// End-to-end tests of the wave64-soc program.
#include <csignal>
#include <fstream>

#include <gmock/gmock.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/process.h>
#include <wave64/tests/support/help_example.h>
#include <wave64/tests/support/interrupt.h>

namespace wave64::test {
namespace {

using testing::HasSubstr;

const std::filesystem::path build_directory = WAVE64_BUILD_DIR;

process_result run_soc(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), build_directory / "wave64-soc");
  return run_program(arguments);
}

/// Writes `f.elf` to `directory`. The label `exit` ends the program with the status in a0.
void build_firmware(const temporary_directory& directory, const std::string& code, const std::string& address) {
  std::ofstream(directory / "f.s")
      << ".globl _start\n_start:\n"
      << code << "\nexit: slli a0, a0, 16; li t0, 0x3333; or a0, a0, t0; li t0, 0x100000; sw a0, (t0)\n";
  const process_result compiled =
      run_program({WAVE64_CLANG, "-target", "riscv64-unknown-elf", "-march=rv64ima_zicsr", "-g", "-nostdlib",
                   "-fuse-ld=lld", "-Wl,-N,-Ttext=" + address, directory / "f.s", "-o", directory / "f.elf"});
  EXPECT_EQ(compiled.errors, "");
}

process_result run_assembly(const std::string& code, std::vector<std::string> options = {},
                            const std::string& address = "0x80000000") {
  const temporary_directory directory;
  build_firmware(directory, code, address);
  options.push_back(directory / "f.elf");
  return run_soc(options);
}

}  // namespace

class ExampleFirmware : public testing::TestWithParam<std::pair<const char*, const char*>> {};
INSTANTIATE_TEST_SUITE_P(Soc, ExampleFirmware,
                         testing::Values(std::pair("firmware-rv64.elf", "gfx900"),
                                         std::pair("firmware-rv32.elf", "gfx900"),
                                         std::pair("firmware-rv64.elf", "gfx803"),
                                         std::pair("firmware-rv32.elf", "gfx942")));

TEST_P(ExampleFirmware, CompletesEveryBringUpStep) {
  const auto [file, target] = GetParam();
  const temporary_directory directory;
  const process_result result = run_soc({build_directory / file, "--gpu", target, "--trace", directory / "trace"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");
  EXPECT_THAT(result.output, testing::MatchesRegex(std::string("found ") + target +
                                                   " with [0-9]+ compute units\n"
                                                   "built page tables and two queues\n"
                                                   "loaded the kernels at 0x100021000\n"
                                                   "all 2048 squares are right\n"
                                                   "page fault at 0x100005000 in work-group 16, lane 0\n"
                                                   "all 2048 squares are right\n"
                                                   "halted a hung wave at PC 0x1000[0-9a-f]+ with EXEC_LO 0xffffffff\n"
                                                   "all 2048 squares are right\n"));
  EXPECT_THAT(read_file(directory / "trace"), HasSubstr("queue 0 stopped: the driver halted the queue"));
}

TEST(Soc, FirmwareCopiesAndComputesBeforeTheFirstInterrupt) {
  const temporary_directory directory;
  ASSERT_EQ(run_soc({build_directory / "firmware-rv32.elf", "--trace", directory / "trace"}).status, 0);
  const std::string trace = read_file(directory / "trace");
  EXPECT_THAT(trace.substr(0, trace.find("interrupt high")),
              testing::ContainsRegex("queue 1 [^\n]* copy .*: dispatch kernel .*: done after .*queue 1 [^\n]* copy "));
}

TEST(Soc, TracesAKernelByName) {
  const temporary_directory directory;
  const auto trace_kernel = [&](const char* name) {
    return run_soc({build_directory / "firmware-rv64.elf", "--trace", directory / "trace", "--trace-kernel", name,
                    "--trace-workgroup", "0"});
  };
  const process_result result = trace_kernel("square");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");
  const std::string trace = read_file(directory / "trace");
  EXPECT_TRUE(trace.find("square") != std::string::npos && trace.find("ds_write_b32") != std::string::npos);
  EXPECT_EQ(trace.find("wait_for_zero"), std::string::npos);
  EXPECT_THAT(trace_kernel("absent").errors, HasSubstr("no wave matched"));
}

TEST(Soc, HelpHasAWorkingExample) {
  const temporary_directory directory;
  std::filesystem::copy(build_directory / "firmware-rv64.elf", directory.path());
  std::vector<std::string> example = parse_help_example(run_soc({"--help"}).output, "wave64-soc");
  example.insert(example.begin(), build_directory / "wave64-soc");
  const process_result result = run_program(example, {.working_directory = directory.path()});
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST(Soc, OneRemapResumesAllWavesThatFaultedOnThePage) {
  const process_result result = run_soc({build_directory / "firmware-rv64.elf", "--timing", "at"});
  EXPECT_EQ(result.status, 0) << result.output;
}

TEST(Soc, ForwardsExitStatusAndConsoleOutput) {
  const process_result result = run_assembly("li t0, 0x10000000; li t1, 'x'; sb t1, (t0); lbu a0, 5(t0)");
  EXPECT_EQ(result.status, 0x60);
  EXPECT_EQ(result.output, "x");
}

TEST(Soc, TimerInterruptEndsWfiAtMtimecmp) {
  const process_result result = run_assembly(R"(
    li t0, 0x2004000; li t1, 10000000; sd t1, (t0)
    li t1, 0x80; csrw mie, t1
    wfi
    csrr a0, time; li t1, 10000000; sub a0, a0, t1
    csrr t1, mip; add a0, a0, t1)");
  EXPECT_EQ(result.status, 0x80);
}

TEST(Soc, MsipRaisesTheSoftwareInterruptBeforeTheTimer) {
  const process_result result = run_assembly(R"(
    la t0, handler; csrw mtvec, t0
    li t0, 0x2004000; sd zero, (t0)
    li s0, 0x2000000; li t1, -1; sw t1, (s0); sw t1, 4(s0)
    li t1, 8; csrw mie, t1; wfi
    li t1, 0x88; csrw mie, t1; csrsi mstatus, 8
    li a0, 99; j exit
    handler: csrr a0, mcause; bgez a0, exit
    lw t1, (s0); slli t1, t1, 4; add a0, a0, t1
    lw t1, 4(s0); add a0, a0, t1
    sw zero, (s0); csrr t1, mip; add a0, a0, t1; andi a0, a0, 0xff)");
  // The cause is 3, msip reads 1, another hart's reads 0, and then only the timer is pending.
  EXPECT_EQ(result.status, 3 + 0x10 + 0x80) << result.errors;
}

TEST(Soc, EveryPlicConfigurationWordIsStorage) {
  const process_result result = run_assembly(R"(
    .macro check first, end, stride
      li t0, \first; li t1, \end; li t2, \stride; li t3, 5
      1: lw t4, (t0); bnez t4, exit; sw t3, (t0); lw t4, (t0); bne t3, t4, exit; add t0, t0, t2; bltu t0, t1, 1b
    .endm
    li a0, 1; check 0xc000004, 0xc001000, 4
    li a0, 2; check 0xc002000, 0xc002200, 4
    li a0, 3; check 0xc1f1f80, 0xc1f2000, 4
    li a0, 4; check 0xc200000, 0x10000000, 0x1000
    li t0, 0xc000000; sw t3, (t0); lw a0, (t0)
    li t0, 0xc001004; lw t1, (t0); or a0, a0, t1
    li t0, 0xc201004; sw t3, (t0); lw t1, (t0); or a0, a0, t1)");
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST(Soc, McountinhibitStopsEachCounter) {
  const std::pair<const char*, int> cases[] = {
      {"csrwi mcountinhibit, 31; csrci mcountinhibit, 1; csrr a0, mcountinhibit", 4},
      {"csrwi mcountinhibit, 1; csrr t0, mcycle; nop; csrr a0, cycle; sub a0, a0, t0", 0},
      {"csrwi mcountinhibit, 1; csrr t0, minstret; nop; csrr a0, instret; sub a0, a0, t0", 2},
      {"csrsi mcountinhibit, 4; csrwi minstret, 20; nop; csrw mcountinhibit, zero; nop; csrr a0, minstret", 21},
      {"li t0, 30; csrw mcycle, t0; nop; csrw mip, zero; csrr a0, mcycle", 32}};
  for (const auto& [code, expected] : cases) EXPECT_EQ(run_assembly(code).status, expected) << code;
  EXPECT_THAT(run_assembly("csrw cycle, zero").errors, HasSubstr("an illegal instruction"));
}

TEST(Soc, CrashReportHasTheSymbolLineAndRegisters) {
  // The code starts at line 3 of the file.
  const process_result result = run_assembly("jal store_null\nstore_null: li s11, 0x1234\nsw s11, (zero)");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.errors,
              testing::ContainsRegex("a failed store to 0x0 at PC 0x8000000c has no handler\n"
                                     "  in store_null\\+0x8, [^\n]*f.s:5\n"
                                     "  ra is _start\\+0x4, [^\n]*f.s:3\n"
                                     " +pc 000000008000000c +ra 0000000080000004 .* s11 0000000000001234"));
}

TEST(Soc, ExceptionsSetMcauseAndMepc) {
  const std::pair<const char*, int> cases[] = {{"ecall", 11},        {"ebreak", 3},        {".word 0", 2},
                                               {"lw a0, (zero)", 5}, {"sw a0, (zero)", 7}, {"ld a0, -8(zero)", 5}};
  for (const auto& [instruction, cause] : cases) {
    const process_result result = run_assembly(std::string("la t0, handler; csrw mtvec, t0\nhere: ") + instruction + R"(
      li a0, 99; j exit
      handler: csrr a0, mcause; csrr t0, mepc; la t1, here; sub t0, t0, t1; slli t0, t0, 4; add a0, a0, t0)");
    EXPECT_EQ(result.status, cause) << instruction << result.errors;
  }
}

TEST(Soc, ReportsFirmwareFailures) {
  const std::pair<const char*, const char*> cases[] = {
      {"wfi", "deadlock: the CPU waits for an interrupt at PC 0x80000000"},
      {"j _start", "instruction limit"},
      {"nop; .word 0", "an illegal instruction at PC 0x80000004"},
      {"jr zero", "a jump to 0x0"},
      {"li t0, 0x40000000; sw t0, (t0)", "write to ID rejected: the register is read-only"}};
  for (const auto& [code, message] : cases) {
    const process_result result = run_assembly(code, {"--max-instructions", "100000"});
    EXPECT_EQ(result.status, 3) << code;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

TEST(Soc, ReportsThePcAndKeepsTheTraceOnSigint) {
  const temporary_directory directory;
  build_firmware(directory, "j _start", "0x80000000");
  const process_result result =
      interrupt_when_logged({build_directory / "wave64-soc", "f.elf", "--trace", "log"}, directory.path());
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_THAT(result.errors, HasSubstr("interrupted, with the CPU at PC 0x80000000"));
  EXPECT_TRUE(std::filesystem::exists(directory / "log"));
}

TEST(Soc, RejectsUnbootableFiles) {
  const temporary_directory directory;
  std::ofstream(directory / "text") << "hello";
  std::ofstream(directory / "partial") << read_file(build_directory / "firmware-rv64.elf").substr(0, 5000);
  const std::pair<process_result, const char*> cases[] = {
      {run_soc({directory / "none"}), "No such file"},
      {run_soc({directory / "text"}), "not an ELF file"},
      {run_soc({directory / "partial"}), "truncated"},
      {run_soc({build_directory / "wave64-soc"}), "RISC-V executable"},
      {run_assembly("", {}, "0x1000"), "outside the RAM"},
      {run_soc({}), "FIRMWARE"}};
  for (const auto& [result, message] : cases) {
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

}  // namespace wave64::test
