// Boots Debian's kernel without the GPU. A boot takes seconds, so each test checks several things.
#include <csignal>
#include <pty.h>
#include <random>
#include <sys/stat.h>
#include <sys/wait.h>

#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/qemu/guest/kernel_image.h>
#include <wave64/tests/platform/guest/guest_fixture.h>

namespace wave64::test {
namespace {

using testing::HasSubstr;

class GuestBoot : public guest_fixture {
protected:
  GuestBoot() {
    config.loads_amdgpu = false;
    config.kernel_log = directory / "log";
    config.stream_fds = {input.get_fd(), output.get_fd(), errors.get_fd()};
  }

  qemu::guest_result run_guest(std::vector<std::string> program) {
    config.program = std::move(program);
    qemu::virtual_machine machine(config);
    if (!wait_until_readable(machine.get_exit_fd(), 180)) machine.stop("the test timed out");
    return machine.finish();
  }

  /// Expects a shell script to succeed, and returns its stdout.
  std::string run_script(const std::string& script) {
    const qemu::guest_result result = run_guest({"sh", "-ec", script});
    EXPECT_FALSE(result.failure) << result.failure->message << '\n' << result.failure->log_tail;
    EXPECT_EQ(result.wait_status, 0) << errors.read_text();
    return output.read_text();
  }

  static std::filesystem::path find_debian_amdgpu() {
    const std::filesystem::path kernel = qemu::find_default_kernel();
    return kernel.parent_path() / "lib/modules" / qemu::read_kernel_image(kernel).release /
           "kernel/drivers/gpu/drm/amd/amdgpu/amdgpu.ko";
  }

  void check_file_access();

  memory_file input;
  memory_file output;
  memory_file errors;
  qemu::guest_config config;
};

TEST_F(GuestBoot, PassesStreamsArgumentsAndStatusExactly) {
  std::string data(3'000'001, '\0');
  std::ranges::generate(data, [random = std::mt19937()]() mutable { return static_cast<char>(random()); });
  input = memory_file(data);
  config.stream_fds[0] = input.get_fd();
  config.environment = {"TEXT=a 'b'\n$c"};
  const qemu::guest_result result =
      run_guest({"sh", "-c", R"(sleep 999 & printf '[%s]' "$@" "$TEXT" >&2; cat; exit 42)", "sh", "", "x \"y\""});
  ASSERT_FALSE(result.failure) << result.failure->message;
  EXPECT_EQ(result.wait_status, W_EXITCODE(42, 0));
  EXPECT_TRUE(output.read_text() == data);
  EXPECT_EQ(errors.read_text(), "[][x \"y\"][a 'b'\n$c]");
  EXPECT_THAT(read_file(result.kernel_log), HasSubstr("] Linux version "));
}

TEST_F(GuestBoot, ClosedReaderTerminatesTheProgramBySigpipe) {
  test_pipe stream;
  stream.reader = file_descriptor();
  config.stream_fds[1] = stream.writer.fd();
  const qemu::guest_result result = run_guest({"yes"});
  EXPECT_FALSE(result.failure);
  EXPECT_EQ(result.wait_status, W_EXITCODE(0, SIGPIPE));
}

TEST_F(GuestBoot, KeepsTheOrderOfOutputsThatShareAFileAndRunsAShellFromTheRootDirectory) {
  std::filesystem::current_path("/");
  input = memory_file("pwd; echo b >&2; echo c; echo d >&2; test -w /usr || echo read-only");
  config.stream_fds = {input.get_fd(), output.get_fd(), output.get_fd()};
  config.environment = {"SHELL=/bin/sh"};
  EXPECT_FALSE(run_guest({}).failure);
  EXPECT_EQ(output.read_text(), "/\nb\nc\nd\nread-only\n");
}

void GuestBoot::check_file_access() {
  const std::filesystem::path outside = create_file("outside", "host\n");
  std::filesystem::current_path(create_file("a b,c:d/input", "input\n").parent_path());
  config.environment = {"OUTSIDE=" + outside.string()};
  EXPECT_EQ(run_script(R"(
    cat input "$OUTSIDE"
    echo guest >>"$OUTSIDE"; cat "$OUTSIDE"
    echo shared >/dev/shm/file; cat /dev/shm/file
    test -w /etc || echo read-only
    mkdir new; echo result >new/file
    cp /bin/echo .; ./echo executed
    test -d /sys/kernel/debug/block && cat /proc/sys/kernel/hostname)"),
            "input\nhost\nhost\nguest\nshared\nread-only\nexecuted\nwave64\n");
  EXPECT_EQ(read_file(outside), "host\n");
  EXPECT_EQ(read_file("new/file"), "result\n");
  struct stat status{};
  ASSERT_EQ(::stat("new/file", &status), 0);
  EXPECT_EQ(status.st_uid, ::geteuid());
}

TEST_F(GuestBoot, OnlyTheWorkingDirectoryChangesOnTheHost) { check_file_access(); }

TEST_F(GuestBoot, OnlyTheWorkingDirectoryChangesOnTheHostUnderLinux612) {
  config.kernel = get_cache_root() / "kernels/6.12/vmlinuz";
  if (!std::filesystem::exists(config.kernel)) GTEST_SKIP() << "`./dev kernel 6.12` fetches this kernel";
  check_file_access();
}

TEST_F(GuestBoot, ReloadsAmdgpuWithItsOptionsWithoutTheHostsTools) {
  config.modules = {find_debian_amdgpu()};
  config.amdgpu_options = "dc=0";
  // Init's own rmmod and dmesg are otherwise used only if the host has none.
  config.program = {"bash", "-ec", R"(
    (exec -a rmmod /dev/wave64/bin/modprobe amdgpu)
    test ! -e /dev/kfd
    modprobe amdgpu vm_size=64
    cat /sys/module/amdgpu/parameters/{dc,vm_size}
    (exec -a dmesg /dev/wave64/bin/modprobe) | grep -c '^\[.*amdgpu kernel modesetting enabled'
    rmmod amdgpu)"};
  const qemu::guest_result result = run_guest(config.program);
  EXPECT_EQ(result.wait_status, 0) << errors.read_text();
  EXPECT_EQ(output.read_text(), "0\n64\n2\n");
  EXPECT_THAT(result.driver_log, HasSubstr("amdgpu: Topology: Add CPU node\n"));
}

TEST_F(GuestBoot, ReportsThatAmdgpuDidNotBind) {
  config.loads_amdgpu = true;
  const qemu::guest_failure failure = run_guest({"true"}).failure.value();
  EXPECT_EQ(failure.cause, failure_kind::setup_failed);
  EXPECT_THAT(failure.message, HasSubstr("has no GPU node"));
  EXPECT_THAT(failure.log_tail, HasSubstr("amdgpu kernel modesetting enabled"));
}

TEST_F(GuestBoot, ReportsAMissingProgram) {
  const qemu::guest_failure failure = run_guest({"absent-program"}).failure.value();
  EXPECT_EQ(failure.cause, failure_kind::program_not_started);
  EXPECT_EQ(failure.message, "cannot start absent-program in the guest: No such file or directory");
}

TEST_F(GuestBoot, ReportsAPanic) {
  const qemu::guest_failure failure = run_guest({"sh", "-c", "echo c >/proc/sysrq-trigger"}).failure.value();
  EXPECT_EQ(failure.cause, failure_kind::kernel_panic);
  EXPECT_EQ(failure.message, "the guest's kernel panicked: sysrq triggered crash");
  EXPECT_THAT(failure.log_tail, HasSubstr("Call Trace:"));
}

TEST_F(GuestBoot, InteractiveShellGetsCtrlCAndRestoresTheTerminal) {
  std::array<int, 2> fds{};
  const winsize size{31, 97, 0, 0};
  ASSERT_EQ(::openpty(&fds[0], &fds[1], nullptr, nullptr, &size), 0);
  const file_descriptor master(fds[0]);
  const file_descriptor slave(fds[1]);
  const auto get_local_modes = [&] {
    termios modes{};
    ::tcgetattr(slave.fd(), &modes);
    return modes.c_lflag;
  };
  std::string screen;
  const auto type_and_wait = [&](std::string_view keys, std::string_view expected) {
    write_all(master.fd(), std::as_bytes(std::span(keys)));
    screen.clear();
    for (char byte = 0; !screen.ends_with(expected); screen += byte) {
      if (!wait_until_readable(master.fd()) || ::read(master.fd(), &byte, 1) != 1) return false;
    }
    return true;
  };

  const tcflag_t original_modes = get_local_modes();
  set_variable("TERM", "xterm");
  config.stream_fds.fill(slave.fd());
  config.environment = {"SHELL=/bin/sh", "PS1=ready>"};
  qemu::virtual_machine machine(config);
  ASSERT_TRUE(type_and_wait("", "ready>")) << screen;
  EXPECT_THAT(screen, HasSubstr("wave64: booting Linux"));
  EXPECT_THAT(screen, testing::EndsWith("\r\x1b[Kready>"));
  EXPECT_EQ(get_local_modes() & (ICANON | ISIG), 0U);
  ASSERT_TRUE(type_and_wait("sh -c 'stty size; exec sleep 999'\r", "31 97\r\n")) << screen;
  ASSERT_TRUE(type_and_wait("\x03", "ready>")) << screen;
  ASSERT_TRUE(type_and_wait("exit\r", "exit")) << screen;
  EXPECT_EQ(machine.finish().wait_status, W_EXITCODE(128 + SIGINT, 0));
  EXPECT_EQ(get_local_modes(), original_modes);
}

}  // namespace
}  // namespace wave64::test
