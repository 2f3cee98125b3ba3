#include <wave64/rtl_cosim/regression/directory_lock.h>
#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

class Regression : public job_fixture {
protected:
  process_result run_regression(const std::string& seeds, std::vector<std::string> options = {},
                                const std::string& output_directory = "out") const {
    options.insert(options.begin(), {"regress", "--seeds", seeds, "--output-directory", output_directory, "--rtl",
                                     descending_l2, "--transactions", "100"});
    return run_cli(options);
  }

  document read_l2_coverage(const std::string& file, const char* kind) const {
    return document::from_json_file(directory / file).at("units").at("l2").at(kind);
  }

  std::filesystem::path find_seed_file(const std::string& suffix) const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory / "out")) {
      if (entry.path().string().ends_with(suffix)) return entry.path();
    }
    throw std::runtime_error("there is no " + suffix);
  }
};

TEST_F(Regression, MergesTheCoverageOfItsSeedsWhateverTheJobCount) {
  EXPECT_STATUS(run_regression("3-4", {"--jobs", "2"}), 0);
  EXPECT_STATUS(run_regression("3-4", {"--jobs", "1"}, "serial"), 0);
  EXPECT_TRUE(read("out/coverage.json") == read("serial/coverage.json"));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr(R"(tests="2" failures="0" errors="0")"));

  const auto sum_hits = [&](const std::string& file, const char* kind, const char* group) {
    u64 hits = 0;
    for (const document& bin : read_l2_coverage(file, kind).at("groups").at(group).get_members())
      hits += bin.as_unsigned();
    return hits;
  };
  EXPECT_EQ(sum_hits("out/coverage.json", "functional", "lane mask"), 200);
  for (const std::string seed : {"3", "4"})
    run_cli({"cosim", "--seed", seed, "--transactions", "100", "--coverage", seed, "--rtl", descending_l2});
  for (const auto& [kind, group] :
       {std::pair{"line", "wave64_integer_alu"}, {"toggle", "wave64_l2_atomic_unit.req_tag"}}) {
    EXPECT_GT(sum_hits("3", kind, group), 0);
    EXPECT_EQ(sum_hits("out/coverage.json", kind, group), sum_hits("3", kind, group) + sum_hits("4", kind, group));
  }
}

TEST_F(Regression, FailsBelowItsMinimumUnlessTheHolesAreExcluded) {
  const process_result run = run_regression("1-1", {"--min-coverage", "100"});
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.output, HasSubstr("l2 functional coverage, BELOW 100%"));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr(R"(tests="2" failures="1")"));
  EXPECT_THAT(read("out/report.html"), HasSubstr(">65536 or more<"));

  write("x.json",
        "\xef\xbb\xbf"
        R"([ // The low address bits are constant
    {"bins": "l2/toggle/*.mem_rd_addr/[2]*", "reason": "<b>aligned</b>"},
    {"bins": "l2/functional/*", "reason": "a short run"}, {"bins": "lds/*", "reason": "stale"}])");
  const process_result excluded = run_regression("1-1", {"--min-coverage", "100", "--exclusions", "x.json"});
  EXPECT_STATUS(excluded, 0);
  EXPECT_THAT(excluded.errors, HasSubstr("the exclusion \"lds/*\" matches no hole"));
  EXPECT_THAT(read("out/report.html"), HasSubstr("excluded: &lt;b&gt;aligned&lt;/b&gt;"));
  EXPECT_THAT(read_l2_coverage("out/coverage.json", "toggle").at("excluded").get_elements().at(0).at("bin").as_string(),
              testing::StartsWith("[2]"));
}

TEST_F(Regression, GroupsFailuresAndGivesACommandThatReproducesThem) {
  const process_result run =
      run_regression("1-2", {"--plusarg", "fault=assertion", "--plusarg", "x=<i>'$HOME&\""}, "a 'b' $c");
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.output, testing::ContainsRegex("l2: stop at descending_l2.sv:[0-9]+, in 2 seeds"));
  for (const char* report : {"a 'b' $c/junit.xml", "a 'b' $c/report.html"})
    EXPECT_THAT(read(report), AllOf(HasSubstr("x=&lt;i&gt;"), testing::Not(HasSubstr("<i>"))));
  EXPECT_EQ(read_l2_coverage("a 'b' $c/coverage.json", "functional").at("covered").as_unsigned(), 0);

  const std::size_t start = run.output.find("cd ");
  const process_result reproduced =
      run_program({"sh", "-c", run.output.substr(start, run.output.find('\n', start) - start)});
  EXPECT_STATUS(reproduced, 1);
  EXPECT_THAT(reproduced.errors, HasSubstr("Assertion failed"));
}

TEST_F(Regression, ResumesOnlyWithTheSameRtlAndOptions) {
  ASSERT_EQ(run_regression("1-2").status, 0);
  std::filesystem::remove(find_seed_file("seed-1/log.txt"));
  write_file(find_seed_file("seed-2/coverage.json"), R"({"results": [)");
  const process_result resumed = run_regression("1-3");
  EXPECT_THAT(resumed.errors, HasSubstr("resuming: 1 of 3 seeds"));
  EXPECT_THAT(resumed.output, HasSubstr("3 passed, 0 failed;"));
  EXPECT_THROW(find_seed_file("seed-1/log.txt"), std::runtime_error);
  EXPECT_THAT(run_regression("1-1", {"--plusarg", "fault=final"}).output, HasSubstr("0 passed, 1 failed;"));
}

TEST_F(Regression, ATaskThatDiesIsNoPass) {
  const std::vector<std::string> arguments{"regress",    "--seeds",   "1-1",        "--output-directory",
                                           "out",        "--timeout", "1",          "--transactions",
                                           "1000000000", "--rtl",     descending_l2};
  const process_result run = run_cli(arguments);
  EXPECT_STATUS(run, 1);
  EXPECT_THAT(run.output,
              AllOf(HasSubstr("exceeded the timeout of 1 s"), HasSubstr("0 passed, 0 failed, 1 without a verdict")));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr(R"(tests="1" failures="0" errors="1")"));
}

TEST_F(Regression, BadInputIsRejectedAndKeepsTheReports) {
  const file_descriptor lock = cosim::lock_directory(directory / "out", false);
  write("out/report.html", "old");
  write("x.json", R"([{"bins": "*", "reason": " "}])");
  for (const auto& [run, message] : std::initializer_list<std::pair<process_result, std::string>>{
           {run_regression("5-4"), "--seeds: expected an integer from 5"},
           {run_regression("0-100000"), "at most 100000 seeds"},
           {run_regression("1-2", {"--min-coverage", "101"}), "from 0 to 100"},
           {run_regression("1-2", {"--exclusions", "x.json"}), "[0].reason: is empty"},
           {run_regression("1-2", {"--min-line-coverage", "9", "--no-code-coverage"}), "needs the RTL's sources"},
           {run_regression("1-2"), "another regression is running"}}) {
    EXPECT_STATUS(run, 2);
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
  EXPECT_EQ(read("out/report.html"), "old");
}

std::string draw_argument() {
  std::string argument;
  for (u64 length = draw_below(6); length != 0; --length)
    argument += draw_choice({'a', ' ', '\'', '"', '$', '`', '\\', '\n', '*', ';', '#', '~'});
  return argument;
}

TEST(Quoting, AShellReadsBackAnyArguments) {
  check_property(
      40, +[] { return draw_sequence(4, draw_argument); },
      [](std::vector<std::string> arguments) {
        std::string expected = "first|";
        for (const std::string& argument : arguments) expected += argument + "|";
        arguments.insert(arguments.begin(), {"printf", "%s|", "first"});
        EXPECT_EQ(run_program({"sh", "-c", cosim::format_shell_command(arguments)}).output, expected);
      });
}

TEST(Quoting, MarkupHasNoCharacterThatXmlForbids) {
  EXPECT_EQ(cosim::escape_markup("<a b=\"&\">\x01\xff\xc2\xb5"),
            "&lt;a b=&quot;&amp;&quot;&gt;\\x01\xef\xbf\xbd\xc2\xb5");
}

}  // namespace
}  // namespace wave64::test
