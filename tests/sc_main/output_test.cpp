#include <wave64/platform/loader/compiler.h>
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class JobOutput : public job_fixture {
protected:
  /// Without dispatches, buffers keep their initial contents.
  process_result run_buffers(std::string_view buffers) const {
    write("k.s", make_assembly_kernel("s_endpgm"));
    return run(fmt::format(R"({{"code": "k.s", "buffers": {{{}}}, "dispatches": []}})", buffers));
  }
};

TEST_F(JobOutput, HoldsTheValuesOfTheJobInEveryType) {
  const process_result result = run_buffers(R"(
    "h": {"type": "f16", "values": [1, -2.5, 65504, "inf"], "save": "h", "print": true},
    "q": {"type": "u64", "values": [18446744073709551615], "print": true},
    "b": {"type": "i8", "count": 4, "fill": 1, "step": -2, "save": "b", "print": 3},
    "f": {"type": "f32", "values": [0.1, -0.0, "nan"], "save": "f", "print": true})");
  EXPECT_EQ(result.output,
            "h = [1, -2.5, 65504, inf]\nq = [18446744073709551615]\nb = [1, -1, -3, ...]\nf = [0.1, -0, nan]\n");
  EXPECT_EQ(result.errors, "");
  EXPECT_EQ(read("h"), std::string("\x00\x3c\x00\xc1\xff\x7b\x00\x7c", 8));
  EXPECT_EQ(read("b"), "\x01\xff\xfd\xfb");
  EXPECT_EQ(read("f"), std::string("\xcd\xcc\xcc\x3d\0\0\0\x80\0\0\xc0\x7f", 12));
}

TEST_F(JobOutput, PrintsBuffersInFileOrder) {
  EXPECT_EQ(run_buffers(R"("z": {"type": "i64", "values": [-9223372036854775807], "print": true},
                           "a": {"type": "u8", "values": [1], "print": true})")
                .output,
            "z = [-9223372036854775807]\na = [1]\n");
}

TEST_F(JobOutput, IsComparedBitForBitOrWithinATolerance) {
  const auto get_exit_status = [&](std::string_view actual_values, std::string_view expected_values,
                                   std::string_view extra_keys = "") {
    return run_buffers(fmt::format(R"("x": {{"type": "f64", "values": [{}], "expect": [{}]{}}})", actual_values,
                                   expected_values, extra_keys))
        .status;
  };
  const std::string_view tolerance_key = R"(, "tolerance": 0.125)";
  EXPECT_EQ(get_exit_status("0.0", "-0.0"), 1);
  EXPECT_EQ(get_exit_status(R"(0.125, 900, "nan", "inf")", R"(0, 800, "nan", "inf")", tolerance_key), 0);
  EXPECT_EQ(get_exit_status("0.126", "0", tolerance_key), 1);
  EXPECT_EQ(get_exit_status("901", "800", tolerance_key), 1);
  EXPECT_EQ(get_exit_status(R"("nan")", "1", tolerance_key), 1);
  EXPECT_EQ(get_exit_status("1", R"("inf")", tolerance_key), 1);
}

TEST_F(JobOutput, NamesTheFirstDifferenceAndIsStillSaved) {
  std::string expected(100'000, '\1');
  expected[70'000] = expected[99'999] = 9;
  write("x.ref", expected);
  const process_result result =
      run_buffers(R"("x": {"type": "u8", "count": 100000, "fill": 1, "expect": "x.ref", "save": "x.out"})");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("x: FAILED, 2 of 100000 elements"));
  EXPECT_THAT(result.errors, HasSubstr("element 70000 is 1, expected 9"));
  EXPECT_TRUE(read("x.out") == std::string(100'000, '\1'));
}

TEST_F(JobOutput, ReplacesTheTargetOfASymlinkAndKeepsItsPermissions) {
  namespace fs = std::filesystem;
  write("private", "old");
  fs::permissions(directory / "private", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private", directory / "link");
  EXPECT_EQ(run_buffers(R"("x": {"type": "u8", "values": [65], "save": "link"})").status, 0);
  EXPECT_TRUE(fs::is_symlink(directory / "link"));
  EXPECT_EQ(read("private"), "A");
  EXPECT_EQ(fs::status(directory / "private").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(JobOutput, KeepsItsOrderOnARedirectedStandardOutput) {
  EXPECT_EQ(run_buffers(R"("a": {"type": "u8", "values": [65, 10], "save": "/dev/stdout", "print": 1},
                           "b": {"type": "u8", "values": [66], "print": 1})")
                .output,
            "a = [65, ...]\nA\nb = [66]\n");
}

TEST_F(JobOutput, IsNotWrittenAtAllIfOneFileFails) {
  write("x", "original");
  const process_result result = run_buffers(R"(
    "x": {"type": "u8", "values": [1], "save": "x"}, "y": {"type": "u8", "values": [1], "save": "/dev/full"})");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("cannot write /dev/full: No space left"));
  EXPECT_EQ(read("x"), "original");
  EXPECT_THAT(list_files(), testing::UnorderedElementsAre("job.json", "k.s", "x"));
}

TEST_F(JobOutput, KeepsTheOldFileWhenTheDiskIsFull) {
  write("k.s", make_assembly_kernel("s_endpgm"));
  write("k.hsaco", compile(directory / "k.s", std::nullopt));
  for (const std::string option : {"save", "--stats", "--trace", "--timeline", "--waves"}) {
    SCOPED_TRACE(option);
    write("old.vcd", "original");
    write("job.json", fmt::format(R"({{"code": "k.hsaco", "buffers": {{"x": {{"type": "u8", "count": 999{}}}}},
      "dispatches": [{{"kernel": "k", "grid": [6400], "workgroup": [64]}}]}})",
                                  option == "save" ? R"(, "save": "old.vcd")" : ""));
    std::vector<std::string> arguments{"run", "job.json", "--timing", "at"};
    if (option != "save") arguments.insert(arguments.end(), {option, "old.vcd"});
    const process_result result = run_cli_with_file_size_limit(200, arguments);
    EXPECT_STATUS(result, 2);
    EXPECT_THAT(result.errors, HasSubstr("cannot write old.vcd: File too large"));
    EXPECT_EQ(read("old.vcd"), "original");
    EXPECT_THAT(list_files(), testing::UnorderedElementsAre("job.json", "k.s", "k.hsaco", "old.vcd"));
  }
}

TEST_F(JobOutput, AppendsATimelineToStandardOutput) {
  EXPECT_STATUS(run_buffers(""), 0);
  const process_result result =
      run_program({"sh", "-c", R"(echo original; "$0" run job.json --timeline /dev/stdout)", WAVE64_PROGRAM},
                  {.working_directory = directory.path()});
  EXPECT_THAT(result.output, testing::StartsWith("original\n{"));
}

}  // namespace
}  // namespace wave64::test
