// Emulates the kernel driver's files, and forwards their ioctls to the simulator.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <wave64/platform/kfd/preload/preload.h>

static bool starts_with(const char* text, const char* prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/// libc declares the path nonnull, so `volatile` preserves the null check. A null path must fail with EFAULT.
static bool is_emulated_path(const char* volatile path) {
  if (!path) return false;
  if (starts_with(path, WAVE64_RENDER_NODE_PREFIX)) return access(path, F_OK) != 0;
  return strcmp(path, WAVE64_KFD_PATH) == 0 || starts_with(path, WAVE64_TOPOLOGY_PATH "/") ||
         strcmp(path, WAVE64_MODULE_STATE_PATH) == 0;
}

static int to_libc_result(int result) {
  if (result >= 0) return result;
  errno = -result;
  return -1;
}

static int open_emulated_path(const char* path, int flags) {
  const struct wave64_simulator* const simulator = start_simulator();
  return to_libc_result(simulator ? simulator->open(path, flags) : -ENODEV);
}

#define GET_MODE_ARGUMENT(flags)                                                                                   \
  ({                                                                                                               \
    va_list arguments;                                                                                             \
    va_start(arguments, flags);                                                                                    \
    const mode_t mode = ((flags) & O_CREAT) || ((flags) & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0; \
    va_end(arguments);                                                                                             \
    mode;                                                                                                          \
  })

INTERPOSED int open(const char* path, int flags, ...) {
  return is_emulated_path(path) ? open_emulated_path(path, flags) : NEXT(open)(path, flags, GET_MODE_ARGUMENT(flags));
}

INTERPOSED int openat(int directory_fd, const char* path, int flags, ...) {
  return is_emulated_path(path) ? open_emulated_path(path, flags)
                                : NEXT(openat)(directory_fd, path, flags, GET_MODE_ARGUMENT(flags));
}

INTERPOSED FILE* fopen(const char* path, const char* mode) {
  if (!is_emulated_path(path)) return NEXT(fopen)(path, mode);
  const int descriptor = open_emulated_path(path, O_CLOEXEC | (mode[0] == 'r' ? O_RDONLY : O_WRONLY));
  return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

// On a 64-bit host these are the same functions.
INTERPOSED __typeof__(open) open64 __attribute__((alias("open"), nonnull));
INTERPOSED __typeof__(openat) openat64 __attribute__((alias("openat"), nonnull));
INTERPOSED __typeof__(fopen) fopen64 __attribute__((alias("fopen"), malloc));

/// ROCm counts the topology's nodes by listing them, so it is redirected to empty directories beside this library.
INTERPOSED DIR* opendir(const char* path) {
  char substitute_path[PATH_MAX];
  const bool is_nodes_directory = is_emulated_path(path) && strcmp(path, WAVE64_TOPOLOGY_PATH "/nodes") == 0;
  return NEXT(opendir)(is_nodes_directory && build_sibling_path(substitute_path, sizeof substitute_path, "nodes")
                           ? substitute_path
                           : path);
}

/// Debian's rocminfo detects the driver with this command.
INTERPOSED FILE* popen(const char* command, const char* mode) {
  return NEXT(popen)(strcmp(command, "lsmod | grep amdgpu") == 0 ? "echo amdgpu" : command, mode);
}

INTERPOSED int ioctl(int descriptor, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  const struct wave64_simulator* const simulator = get_running_simulator();
  if (simulator && simulator->owns_descriptor(descriptor)) return to_libc_result(simulator->ioctl(request, argument));
  return NEXT(ioctl)(descriptor, request, argument);
}
