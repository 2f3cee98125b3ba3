// Loads the modules that the host put into the initramfs.
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

static char** read_module_list(const char* name, const char* extension) {
  char* const path = format_string(GUEST_MODULE_DIRECTORY "/%s.%s", name, extension);
  char** const list = read_string_list(path);
  free(path);
  return list;
}

static bool is_module_loaded(const char* name) {
  char* const path = format_string("/sys/module/%s", name);
  const bool is_loaded = access(path, F_OK) == 0;
  free(path);
  return is_loaded;
}

static bool insert_module(const char* name, const char* extra_options) {
  char* const path = format_string(GUEST_MODULE_DIRECTORY "/%s.ko", name);
  char** const default_options = read_module_list(name, "options");
  char* const options = format_string("%s %s", default_options[0] ? default_options[0] : "", extra_options);
  const int fd = open(path, O_RDONLY | O_CLOEXEC);
  const bool is_inserted = fd >= 0 && syscall(SYS_finit_module, fd, options, 0) == 0;
  if (fd >= 0) close(fd);
  free(options);
  free((void*)default_options);
  free(path);
  return is_inserted;
}

bool load_module(const char* name, const char* extra_options) {
  if (is_module_loaded(name)) return true;
  char** const dependencies = read_module_list(name, "depends");
  char** dependency = dependencies;
  while (*dependency != NULL && load_module(*dependency, "")) ++dependency;
  const bool has_dependencies_loaded = *dependency == NULL;
  free((void*)dependencies);
  return has_dependencies_loaded && insert_module(name, extra_options);
}

void load_listed_modules(const char* list_path) {
  char** const names = read_string_list(list_path);
  for (char** name = names; *name != NULL; ++name) {
    log_message("loading %s", *name);
    if (load_module(*name, "")) continue;
    if (errno == ENOENT) fail("cannot load the module %s: it needs a symbol that the kernel does not export", *name);
    fail("cannot load the module %s: %m", *name);
  }
  free((void*)names);
}

static bool has_gpu_node(void) {
  glob_t paths;
  if (glob("/sys/class/kfd/kfd/topology/nodes/*/gpu_id", 0, NULL, &paths) != 0) return false;
  bool is_found = false;
  for (size_t index = 0; index < paths.gl_pathc && !is_found; ++index) {
    const int fd = open(paths.gl_pathv[index], O_RDONLY | O_CLOEXEC);
    char first_digit = '0';  // A CPU's node has gpu_id 0
    is_found = read_exactly(fd, &first_digit, 1) && first_digit != '0';
    close(fd);
  }
  globfree(&paths);
  return is_found;
}

void check_gpu_is_bound(void) {
  if (access("/dev/kfd", F_OK) != 0) fail("amdgpu did not create /dev/kfd");
  if (!has_gpu_node()) fail("amdgpu did not bind to the GPU: KFD's topology has no GPU node");
}
