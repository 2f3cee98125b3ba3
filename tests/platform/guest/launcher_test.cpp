#include <csignal>
#include <sys/wait.h>
#include <thread>

#include <wave64/platform/qemu/guest/qemu_command.h>
#include <wave64/tests/platform/guest/fake_kernel.h>
#include <wave64/tests/platform/guest/guest_fixture.h>

namespace wave64::test {
namespace {

/// A script takes the part of QEMU.
class GuestLauncher : public guest_fixture {
protected:
  GuestLauncher() {
    config.kernel = create_file("bzImage", create_fake_bzimage());
    config.kernel_log = directory / "log";
    set_variable("KERNEL_LOG", config.kernel_log);
  }

  void set_qemu_script(const std::string& commands) {
    const std::filesystem::path script = create_file("qemu", "#!/bin/bash\n" + commands);
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    set_variable("WAVE64_QEMU", script);
  }

  qemu::guest_failure run_script(const std::string& commands) {
    set_qemu_script(commands);
    qemu::virtual_machine machine(config);
    EXPECT_TRUE(wait_until_readable(machine.get_exit_fd()));
    return machine.finish().failure.value();
  }

  /// The script writes one byte to `liveness`, and holds it open until it is killed.
  void use_idle_script() {
    set_qemu_script(fmt::format("echo >&{}; exec sleep 100", liveness.writer.fd()));
    config.device.inherited_fds = {liveness.writer.fd()};
  }

  /// 1 once the script has started, and then 0 once it has died.
  ssize_t read_liveness() {
    liveness.writer = file_descriptor();
    char byte = 0;
    return wait_until_readable(liveness.reader.fd()) ? ::read(liveness.reader.fd(), &byte, 1) : -1;
  }

  qemu::guest_config config;
  test_pipe liveness;
};

TEST_F(GuestLauncher, ReportsAMissingQemu) {
  set_variable("WAVE64_QEMU", "/absent/qemu");
  EXPECT_EQ(get_input_error([&] { const qemu::virtual_machine machine(config); }),
            "cannot start /absent/qemu: No such file or directory");
  EXPECT_THAT(get_input_error(qemu::query_qemu_installation), testing::HasSubstr("install qemu-system-x86"));
}

TEST_F(GuestLauncher, ReportsQemusStatusAndDiagnostics) {
  const qemu::guest_failure failure = run_script("echo 'bad option' >&2; exit 3");
  EXPECT_EQ(failure.cause, failure_kind::qemu_exited);
  EXPECT_EQ(failure.message, "QEMU exited with status 3:\nbad option");
  EXPECT_THAT(run_script("kill -KILL $$").message, testing::StartsWith("QEMU was killed by signal 9"));
}

TEST_F(GuestLauncher, ReportsInitsError) {
  const qemu::guest_failure failure = run_script(R"(echo '[1.0] wave64-init: error: no 9p' >>"$KERNEL_LOG")");
  EXPECT_EQ(failure.cause, failure_kind::setup_failed);
  EXPECT_THAT(failure.message, testing::StartsWith("no 9p; all drivers were assumed to be built in"));
  EXPECT_EQ(failure.log_tail, "[1.0] wave64-init: error: no 9p\n");
}

TEST_F(GuestLauncher, BootTimesOut) {
  config.boot_timeout = std::chrono::seconds(1);
  const qemu::guest_failure failure = run_script("exec sleep 100");
  EXPECT_EQ(failure.cause, failure_kind::boot_timeout);
  EXPECT_EQ(failure.message, "the guest was still booting Linux after the timeout of 1 s");
}

TEST_F(GuestLauncher, QemuOutlivesTheConstructingThreadUntilStopped) {
  use_idle_script();
  std::optional<qemu::virtual_machine> machine;
  std::jthread([&] { machine.emplace(config); }).join();
  ASSERT_EQ(read_liveness(), 1);
  EXPECT_FALSE(wait_until_readable(machine->get_exit_fd(), 1));
  machine->stop("the device failed");
  EXPECT_EQ(machine->finish().failure.value().message, "the device failed");
  EXPECT_EQ(read_liveness(), 0);
}

TEST_F(GuestLauncher, DestructorKillsAndReapsQemu) {
  use_idle_script();
  {
    const qemu::virtual_machine machine(config);
    ASSERT_EQ(read_liveness(), 1);
  }
  EXPECT_EQ(read_liveness(), 0);
  EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

TEST_F(GuestLauncher, QemuDiesWithAKilledLauncher) {
  use_idle_script();
  const pid_t launcher = ::fork();
  ASSERT_GE(launcher, 0);
  if (launcher == 0) {
    qemu::virtual_machine(config).finish();
    ::_exit(0);
  }
  EXPECT_EQ(read_liveness(), 1);
  ::kill(launcher, SIGKILL);
  ::waitpid(launcher, nullptr, 0);
  EXPECT_EQ(read_liveness(), 0);
}

TEST_F(GuestLauncher, QueriesTheVersionAndDevices) {
  set_qemu_script(
      R"([ $1 = -version ] && echo 'QEMU emulator version 10.1.2 (x)' || echo 'name "vfio-user-pci", bus PCI')");
  const qemu::qemu_installation installation = qemu::query_qemu_installation();
  EXPECT_THAT(installation.version, testing::ElementsAre(10, 1, 2));
  EXPECT_TRUE(installation.has_vfio_user);
  EXPECT_FALSE(installation.has_pci_proxy);
  set_qemu_script("echo other");
  EXPECT_THAT(get_input_error(qemu::query_qemu_installation), testing::HasSubstr("printed no QEMU version"));
}

TEST_F(GuestLauncher, ExportsNothingWritableFromTheRootDirectory) {
  const auto get_exports = [&] {
    std::vector<std::string> arguments = qemu::create_qemu_command(config, "", {});
    std::erase_if(arguments, [](const std::string& argument) { return !argument.starts_with("local,"); });
    return arguments;
  };
  const auto read_only_root = testing::EndsWith("path=/,readonly=on");
  EXPECT_THAT(get_exports(), testing::ElementsAre(read_only_root, testing::EndsWith("path=.")));
  std::filesystem::current_path("/");
  EXPECT_THAT(get_exports(), testing::ElementsAre(read_only_root));
}

}  // namespace
}  // namespace wave64::test
