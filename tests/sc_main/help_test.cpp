// The examples that --help prints are run verbatim.
#include <sstream>

#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>
#include <wave64/tests/support/help_example.h>

namespace wave64::test {
namespace {

using Help = job_fixture;

TEST_F(Help, HasAWorkingExampleForEachSubcommand) {
  const std::filesystem::path sources = WAVE64_SOURCE_DIR;
  std::filesystem::copy(sources / "sc_main/examples/saxpy", directory.path());
  std::filesystem::copy(sources / "tests/rtl_cosim/units/descending_l2.sv", directory / "my_unit.sv");
  std::filesystem::create_symlink("/bin/echo", directory / "my_hip_program");
  write("saxpy.hsaco", compile(directory / "saxpy.cl", std::nullopt));

  const std::string overview = run_cli({"--help"}).output;
  std::istringstream lines(overview.substr(overview.find("Subcommands:\n")));
  std::vector<std::string> subcommands;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line.starts_with("  ") && line[2] != ' ') subcommands.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  EXPECT_THAT(subcommands, testing::IsSupersetOf({"run", "exec", "disasm", "info", "cosim"}));
  for (const std::string& subcommand : subcommands) {
    SCOPED_TRACE(subcommand);
    const std::vector<std::string> example = parse_help_example(run_cli({subcommand, "--help"}).output, "wave64");
    ASSERT_THAT(example, testing::Contains(subcommand));
    if (subcommand == "serve") {
      // It runs until a signal ends it.
      std::vector<std::string> command{"timeout", "5", WAVE64_PROGRAM};
      command.insert(command.end(), example.begin(), example.end());
      EXPECT_THAT(run_program(command, {.working_directory = directory.path()}).errors,
                  testing::HasSubstr("listening on"));
      continue;
    }
    const process_result result = run_cli(example);
    if (result.errors.find("needs Verilator") != std::string::npos) continue;
    EXPECT_STATUS(result, 0);
  }
}

TEST_F(Help, BadUsageHasStatus2) {
  for (const char* subcommand : {"run", "exec", "disasm", "info", "verilate", "dance"})
    EXPECT_EQ(run_cli({subcommand}).status, 2) << subcommand;
  EXPECT_EQ(run_cli({}).status, 2);
}

}  // namespace
}  // namespace wave64::test
