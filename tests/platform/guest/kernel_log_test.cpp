#include <wave64/platform/qemu/guest/kernel_log.h>
#include <wave64/tests/platform/guest/guest_fixture.h>

namespace wave64::test {
namespace {

using qemu::log_summary;

std::string format_numbered_lines(std::string_view prefix, std::size_t first, std::size_t end) {
  std::string text;
  for (std::size_t index = first; index < end; ++index) text += fmt::format("{} {}\n", prefix, index);
  return text;
}

TEST(GuestLogSummary, TailIsTheLastLinesWithAnUnfinishedOne) {
  log_summary summary;
  summary.append(format_numbered_lines("line", 0, 100) + "unfin");
  summary.append("ished");
  EXPECT_EQ(summary.get_tail(), format_numbered_lines("line", 70, 100) + "unfinished\n");
}

TEST(GuestLogSummary, TailOfAPanicStartsJustBeforeTheOops) {
  log_summary summary;
  const std::string oops = "BUG: kernel NULL pointer dereference\n" + format_numbered_lines("frame", 0, 50) +
                           "Kernel panic - not syncing: Fatal exception\n";
  summary.append(format_numbered_lines("line", 0, 100) + oops);
  EXPECT_EQ(summary.get_panic_reason(), "Fatal exception");
  EXPECT_EQ(summary.get_tail(), format_numbered_lines("line", 95, 100) + oops);
}

TEST(GuestLogSummary, EscapesAndTruncatesLines) {
  log_summary summary;
  summary.append("\x1b[2J\r\n" + std::string(100000, 'x') + "\r\n");
  EXPECT_EQ(summary.get_tail(), "\\x1b[2J\n" + std::string(log_summary::max_line_bytes, 'x') + '\n');
}

TEST(GuestLogSummary, DriverLinesAreTheFirstSinceTheProgramStarted) {
  log_summary summary;
  summary.append("[1.0] wave64-init: loading amdgpu\r\n[2.0] amdgpu: probing\r\n");
  EXPECT_EQ(summary.get_stage(), "loading amdgpu");
  summary.append("[3.0] wave64-init: starting the program\r\n[4.0] unrelated\r\n" +
                 format_numbered_lines("amdgpu", 0, 70));
  EXPECT_EQ(summary.get_driver_lines(), format_numbered_lines("amdgpu", 0, 60) + "(10 more in the log)\n");
}

using GuestKernelLog = guest_fixture;

TEST_F(GuestKernelLog, CacheKeepsOnlyTheNewestLogs) {
  set_variable("WAVE64_CACHE_DIR", directory.path());
  const std::filesystem::path oldest = qemu::kernel_log("").get_path();
  std::filesystem::last_write_time(oldest, std::filesystem::last_write_time(oldest) - std::chrono::hours(1));
  for (int count = 1; count < 20; ++count) EXPECT_NE(qemu::kernel_log("").get_path(), oldest);
  EXPECT_TRUE(std::filesystem::exists(oldest));
  EXPECT_TRUE(std::filesystem::exists(qemu::kernel_log("").get_path()));
  EXPECT_FALSE(std::filesystem::exists(oldest));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(oldest.parent_path()), {}), 20);
}

TEST_F(GuestKernelLog, IsCopiedToAStream) {
  test_pipe stream;
  {
    qemu::kernel_log log(fmt::format("/dev/fd/{}", stream.writer.fd()));
    ASSERT_EQ(::write(log.get_fd(), "line\n", 5), 5);
    log.update();
    EXPECT_EQ(log.get_summary().get_tail(), "line\n");
  }
  stream.writer = file_descriptor();
  std::string text(10, '\0');
  text.resize(static_cast<std::size_t>(::read(stream.reader.fd(), text.data(), text.size())));
  EXPECT_EQ(text, "line\n");
}

}  // namespace
}  // namespace wave64::test
