#include <cstdlib>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/file_list_lexer.h>
#include <wave64/rtl_cosim/verilator/rtl_project.h>
#include <wave64/tests/rtl_cosim/rtl_fixture.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using testing::ElementsAre;

class FileList : public job_fixture {
protected:
  void SetUp() override {
    for (const char* name : {"ip/include", "my rtl"}) std::filesystem::create_directories(directory / name);
    for (const char* name : {"a.sv", "ip/a.sv", "ip/b.v", "ip/model.cpp", "my rtl/c d.sv"}) write(name, "");
    std::filesystem::current_path(directory.path());
  }
  void TearDown() override { std::filesystem::current_path(original_directory_); }

  cosim::rtl_project read_list(std::string_view text) const {
    write("top.f", text);
    cosim::rtl_project project;
    project.add_file_list("top.f");
    return project;
  }
  std::string get_path(const char* name) const { return std::filesystem::canonical(directory / name); }

private:
  std::filesystem::path original_directory_ = std::filesystem::current_path();
};

TEST_F(FileList, HasOptionsVariablesCommentsAndNestedLists) {
  setenv("WAVE64_TEST_IP", "ip", 1);
  write("ip/ip.f", "+incdir+include+../ip/\na.sv // beside the list\nmodel.cpp -CFLAGS \"-DA -DB\"\n");
  const cosim::rtl_project project = read_list(R"(# A comment
    +define+ONE+TEXT="a+b c" -DTWO=2 /* two
    lines */ -F $WAVE64_TEST_IP/ip.f \
    -v ${WAVE64_TEST_IP}/b.v $(WAVE64_TEST_IP)/b.v
    --unroll-count 99 -Wno-WIDTH a.sv
    --top-module unit -GLANES=8)");
  EXPECT_THAT(project.rtl_files, ElementsAre(get_path("ip/a.sv"), get_path("ip/b.v"), get_path("a.sv")));
  EXPECT_THAT(project.dpi_sources, ElementsAre(get_path("ip/model.cpp")));
  EXPECT_THAT(project.include_directories, ElementsAre(get_path("ip/include"), get_path("ip")));
  EXPECT_THAT(project.defines, ElementsAre("ONE", "TEXT=\"a+b c\"", "TWO=2"));
  EXPECT_THAT(project.verilator_options, ElementsAre("--unroll-count", "99", "-Wno-WIDTH"));
  EXPECT_THAT(project.compiler_options, ElementsAre("-DA", "-DB"));
  EXPECT_THAT(project.tops, ElementsAre("unit"));
  EXPECT_THAT(project.parameters, ElementsAre("LANES=8"));
}

TEST_F(FileList, APathOfLowerCaseFStartsAtTheWorkingDirectoryAndElseAtTheList) {
  write("ip/ip.f", "a.sv b.v");
  EXPECT_THAT(read_list("-f ip/ip.f").rtl_files, ElementsAre(get_path("a.sv"), get_path("ip/b.v")));
}

TEST_F(FileList, ToleratesABomCrlfAndSpacesInPaths) {
  for (const char* text :
       {"\xef\xbb\xbfmy rtl/c d.sv\r\na.sv\r\n", "\"my rtl/c d.sv\" a.sv", "my\\ rtl/c\\ d.sv\ra.sv"})
    EXPECT_THAT(read_list(text).rtl_files, ElementsAre(get_path("my rtl/c d.sv"), get_path("a.sv"))) << text;
}

TEST_F(FileList, AnInvalidEntryIsRejectedWithItsLine) {
  for (unsigned depth = 0; depth < 20; ++depth)
    write(fmt::format("deep{}.f", depth), fmt::format("-f deep{}.f", depth + 1));
  for (unsigned depth = 0; depth < 14; ++depth)
    write(fmt::format("wide{}.f", depth), depth == 13 ? "" : fmt::format("-f wide{0}.f -f wide{0}.f", depth + 1));
  write("unit.vhd", "");
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"a.sv\r\nabsent.sv", "top.f:2: absent.sv does not exist in"},
           {"\n\n$WAVE64_UNSET/a.sv", "top.f:3: the environment variable WAVE64_UNSET is not set"},
           {"+incdir+absent", "top.f:1: absent does not exist"},
           {"-f top.f", "top.f includes itself"},
           {"-f deep0.f", "nested more than 16 deep"},
           {"-f wide0.f", "over 4096 file lists"},
           {"-f", "-f needs a value"},
           {"/* a.sv", "/* has no closing */"},
           {"\"a.sv\n", "quotation mark"},
           {"--timing", "--timing is not supported"},
           {"unit.vhd", "VHDL"},
           {std::string("a\0.\0", 4), "UTF-16"}}) {
    EXPECT_THAT([&] { read_list(text); }, testing::ThrowsMessage<input_error>(HasSubstr(message)));
  }
}

std::string draw_word() {
  std::string word;
  for (u64 length = 1 + draw_below(8); length != 0; --length)
    word += draw_choice({'a', ' ', '"', '$', '/', '#', '*', '+'});
  return word;
}

TEST(FileListLexer, ReadsBackAnyQuotedWords) {
  check_property(
      200, +[] { return draw_sequence(6, draw_word); },
      [](const std::vector<std::string>& words) {
        std::string text;
        for (const std::string& word : words) {
          text += '"';
          for (const char c : word) text += c == '"' || c == '$' ? std::string{'\\', c} : std::string{c};
          text += "\" /* \" */ ";
        }
        std::vector<std::string> actual;
        for (const cosim::file_list_word& word : cosim::split_file_list(text, "list")) actual.push_back(word.text);
        EXPECT_EQ(actual, words);
      });
}

TEST_F(RtlFixture, AProjectBuildsFromItsFileListAndEachOfItsFilesIsInTheCacheKey) {
  for (const char* name : {"my ip/include", "my ip/library"}) std::filesystem::create_directories(directory / name);
  std::string rtl = replace_first(read_file(descending_l2), "module wave64_l2_atomic_unit",
                                  "`include \"unit.svh\"\nmodule my_unit #(parameter int TERM = 0)");
  write("my ip/unit.sv", replace_first(rtl, "  int beats = 0;", R"(int beats = 0;
    import "DPI-C" function int get_term();
    helper helper ();
    initial $display("terms %0d %0d %0d %0d %0d", `FROM_HEADER, `FROM_LIST, `FROM_OPTION, TERM, get_term());)"));
  write("my ip/include/unit.svh", "`define FROM_HEADER 1\n");
  write("my ip/include/term.h", "#define TERM 5\n");
  write("my ip/library/helper.sv", "module helper; endmodule\n");
  write("my ip/term.cpp", "#include \"Vmy_unit__Dpi.h\"\n#include \"term.h\"\nint get_term() { return TERM; }\n");
  write("my ip/unit.f", "+incdir+include\n+define+FROM_LIST=2\n-y library\nunit.sv\nterm.cpp\n");
  const auto run_project = [&](const char* unit = "l2") {
    return run_cli({"cosim", "--transactions", "100", "-f", "my ip/unit.f", "--top", "my_unit", "-DFROM_OPTION=3",
                    "--parameter", "TERM=4", "--verilator-option", "-Wno-WIDTH", "--unit", unit});
  };
  const process_result run = run_project();
  EXPECT_STATUS(run, 0);
  EXPECT_THAT(run.errors, HasSubstr("terms 1 2 3 4 5"));
  EXPECT_THAT(run_project().errors, testing::Not(HasSubstr("building")));
  EXPECT_THAT(run_project("lds").errors, HasSubstr("my_unit has the ports of the l2 unit"));

  write("my ip/include/term.h", "#define TERM 6\n");
  EXPECT_THAT(run_project().errors, HasSubstr("terms 1 2 3 4 6"));
  write("my ip/library/helper.sv", "module helper; syntax error endmodule\n");
  EXPECT_THAT(run_project().errors, HasSubstr("syntax error"));
}

TEST_F(RtlFixture, AParameterGoesOnlyToTheTopThatHasIt) {
  const auto run_with_parameter = [&](const char* parameter) {
    return run_cli({"cosim", "--transactions", "100", "--parameter", parameter});
  };
  const process_result run = run_with_parameter("DEPTH=2");
  EXPECT_STATUS(run, 0);
  // With two slots, a lane can forward only from its predecessor.
  EXPECT_THAT(run.output.substr(run.output.find("l2: ok")), testing::ContainsRegex("forwarding distance +1 of 3"));
  const process_result rejected = run_with_parameter("DEPHT=2");
  EXPECT_STATUS(rejected, 2);
  EXPECT_THAT(rejected.errors, HasSubstr("the parameter DEPHT is in none of the top modules"));
}

}  // namespace
}  // namespace wave64::test
