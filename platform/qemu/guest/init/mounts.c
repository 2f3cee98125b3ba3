// Builds the file tree that the program sees.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

// The virtio transport allows no larger msize.
#define COMMON_9P_OPTIONS "trans=virtio,version=9p2000.L,msize=512000,noxattr,access=any"

static void create_directories(const char* path) {
  char* const prefix = format_string("%s/", path);
  for (char* slash = strchr(prefix + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(prefix, 0755);  // The mount that follows reports a failure
    *slash = '/';
  }
  free(prefix);
}

static void mount_filesystem(const char* source, const char* target, const char* type, unsigned long flags,
                             const char* options) {
  create_directories(target);
  if (mount(source, target, type, flags, options) != 0) fail("cannot mount %s on %s: %m", type ? type : source, target);
}

static void create_link(const char* target, const char* path) {
  if (symlink(target, path) != 0) fail("cannot create %s: %m", path);
}

void mount_kernel_filesystems(void) {
  // devtmpfs is about to hide the support directory.
  mount_filesystem(GUEST_SUPPORT_DIRECTORY, "/support", NULL, MS_BIND, NULL);
  mount_filesystem("devtmpfs", "/dev", "devtmpfs", 0, NULL);
  mount_filesystem("/support", GUEST_SUPPORT_DIRECTORY, NULL, MS_MOVE, NULL);
  mount_filesystem("devpts", "/dev/pts", "devpts", 0, NULL);
  mount_filesystem("tmpfs", "/dev/shm", "tmpfs", 0, NULL);
  mount_filesystem("proc", "/proc", "proc", 0, NULL);
  mount_filesystem("sysfs", "/sys", "sysfs", 0, NULL);
  // A kernel may be built without these two.
  mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
  mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
  create_link("/proc/self/fd", "/dev/fd");
  create_link("/proc/self/fd/0", "/dev/stdin");
  create_link("/proc/self/fd/1", "/dev/stdout");
  create_link("/proc/self/fd/2", "/dev/stderr");
}

/// Covers a directory of the host with a writable layer in the guest's memory.
static void mount_private_layer(const char* directory, size_t index) {
  char* const target = format_string(PROGRAM_ROOT "%s", directory);
  char* const upper = format_string("/layers/upper%zu", index);
  char* const work = format_string("/layers/work%zu", index);
  // As ".", the lower directory needs no escaping.
  char* const options = format_string("lowerdir=.,upperdir=%s,workdir=%s", upper, work);
  create_directories(upper);
  create_directories(work);
  if (chmod(upper, 01777) != 0 || chdir(target) != 0) fail("cannot enter %s: %m", directory);
  mount_filesystem("overlay", target, "overlay", 0, options);
  if (chdir("/") != 0) fail("cannot enter /: %m");
  free(options);
  free(work);
  free(upper);
  free(target);
}

void mount_program_root(const char* working_directory, bool is_writable) {
  mount_filesystem(GUEST_ROOT_MOUNT_TAG, PROGRAM_ROOT, "9p", MS_RDONLY, COMMON_9P_OPTIONS ",cache=loose");
  mount_filesystem("/dev", PROGRAM_ROOT "/dev", NULL, MS_BIND | MS_REC, NULL);
  mount_filesystem("/proc", PROGRAM_ROOT "/proc", NULL, MS_BIND | MS_REC, NULL);
  mount_filesystem("/sys", PROGRAM_ROOT "/sys", NULL, MS_BIND | MS_REC, NULL);

  mount_filesystem("tmpfs", "/layers", "tmpfs", 0, NULL);
  char** const directories = read_string_list(GUEST_PRIVATE_DIRECTORIES_FILE);
  for (size_t index = 0; directories[index] != NULL; ++index) mount_private_layer(directories[index], index);
  free((void*)directories);

  if (!is_writable) return;
  // This mode caches only mapped files, so each side sees the other's writes while the guest runs.
  char* const target = format_string(PROGRAM_ROOT "%s", working_directory);
  mount_filesystem(GUEST_WORKING_DIRECTORY_MOUNT_TAG, target, "9p", 0, COMMON_9P_OPTIONS ",cache=mmap");
  free(target);
}
