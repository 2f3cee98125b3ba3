#include <fcntl.h>
#include <net/if.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

/// Without it, the guest's own processes could not reach each other on localhost.
static void enable_loopback(void) {
  const int fd = socket(AF_INET, SOCK_DGRAM, 0);
  if (fd < 0) return;
  const struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
  ioctl(fd, SIOCSIFFLAGS, &request);
  close(fd);
}

static struct guest_settings read_settings(void) {
  struct guest_settings settings;
  const int fd = open(GUEST_SETTINGS_FILE, O_RDONLY);
  if (!read_exactly(fd, &settings, sizeof settings)) fail("cannot read " GUEST_SETTINGS_FILE ": %m");
  close(fd);
  return settings;
}

int main(int argc, char** argv) {
  if (getpid() != 1) return run_tool(argc, argv);

  sigset_t all_signals;
  sigfillset(&all_signals);
  sigprocmask(SIG_BLOCK, &all_signals, NULL);
  const struct guest_settings settings = read_settings();
  const char* const working_directory = read_string_list(GUEST_WORKING_DIRECTORY_FILE)[0];

  mount_kernel_filesystems();
  load_listed_modules(GUEST_BOOT_MODULES_FILE);
  log_message("mounting the host's files");
  mount_program_root(working_directory, settings.flags & guest_flag_writable_working_directory);
  install_tools();
  enable_loopback();
  load_listed_modules(GUEST_DRIVER_MODULES_FILE);
  if (settings.flags & guest_flag_expects_gpu) check_gpu_is_bound();

  log_message(GUEST_LOG_PROGRAM_START);
  serve_program(start_program(working_directory, &settings));
  for (;;) pause();  // The kernel panics if init exits
}
