// modprobe, rmmod and dmesg. The host's modprobe cannot find the guest's modules, and the other two may be missing.
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

/// Links `name` to `host_path` if the host has that program, or else to init.
static void install_tool(const char* name, const char* host_path, bool has_builtin) {
  char* const path = format_string(GUEST_TOOL_DIRECTORY "/%s", name);
  char* const mounted_path = format_string(PROGRAM_ROOT "%s", host_path);
  // An absolute link resolves only under the program's root.
  if (faccessat(AT_FDCWD, mounted_path, F_OK, AT_SYMLINK_NOFOLLOW) == 0) {
    if (symlink(host_path, path) != 0) fail("cannot create %s: %m", path);
  } else if (has_builtin && link(GUEST_TOOL_DIRECTORY "/modprobe", path) != 0) {
    fail("cannot create %s: %m", path);
  }
  free(mounted_path);
  free(path);
}

void install_tools(void) {
  install_tool("dmesg", "/bin/dmesg", true);
  install_tool("rmmod", "/sbin/rmmod", true);
  install_tool("insmod", "/sbin/insmod", false);
}

static char* normalize_module_name(char* name) {
  for (char* dash = strchr(name, '-'); dash != NULL; dash = strchr(dash, '-')) *dash = '_';
  return name;
}

static int remove_modules(char** names) {
  if (*names == NULL) error(2, 0, "expected a module name");
  for (; *names != NULL; ++names) {
    if (syscall(SYS_delete_module, normalize_module_name(*names), O_NONBLOCK) == 0) continue;
    if (errno == EWOULDBLOCK) error(1, 0, "cannot remove %s: it is in use", *names);
    if (errno == ENOENT) error(1, 0, "cannot remove %s: it is not loaded", *names);
    error(1, errno, "cannot remove %s", *names);
  }
  return 0;
}

static int run_modprobe(int argc, char** argv) {
  bool should_remove = false;
  for (int option = 0; (option = getopt(argc, argv, "qrv")) != -1;) {
    if (option == '?') error(2, 0, "expected MODULE [PARAMETER=VALUE...] or -r MODULE...");
    if (option == 'r') should_remove = true;
  }
  if (should_remove) return remove_modules(argv + optind);
  if (optind == argc) error(2, 0, "expected a module name");

  char* options = format_string("%s", "");
  for (int index = optind + 1; index < argc; ++index) {
    char* const extended = format_string("%s %s", options, argv[index]);
    free(options);
    options = extended;
  }
  const char* const name = normalize_module_name(argv[optind]);
  if (!load_module(name, options)) error(1, errno, "cannot load " GUEST_MODULE_DIRECTORY "/%s.ko", name);
  free(options);
  return 0;
}

static int run_dmesg(int argc) {
  enum { syslog_read_all = 3, syslog_get_buffer_size = 10 };
  if (argc > 1) error(2, 0, "expected no arguments");
  const int capacity = 2 * klogctl(syslog_get_buffer_size, NULL, 0);  // Each line gains a prefix
  char* const text = capacity > 0 ? calloc((size_t)capacity + 1, 1) : NULL;
  if (text == NULL || klogctl(syslog_read_all, text, capacity) < 0) error(1, errno, "cannot read the kernel log");
  for (char* line = strtok(text, "\n"); line != NULL; line = strtok(NULL, "\n")) {
    const char* const level_end = strchr(line, '>');
    puts(level_end ? level_end + 1 : line);
  }
  free(text);
  return 0;
}

int run_tool(int argc, char** argv) {
  if (strcmp(program_invocation_short_name, "dmesg") == 0) return run_dmesg(argc);
  if (strcmp(program_invocation_short_name, "rmmod") == 0) return remove_modules(argv + 1);
  if (strcmp(program_invocation_short_name, "modprobe") == 0) return run_modprobe(argc, argv);
  error(0, 0, "expected to run as process 1, or as dmesg, modprobe or rmmod");
  return 2;
}
