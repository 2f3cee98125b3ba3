// Starts one simulator per process, at its first use of the GPU.
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <wave64/platform/kfd/preload/preload.h>

static pthread_mutex_t start_mutex = PTHREAD_MUTEX_INITIALIZER;
static const struct wave64_simulator* _Atomic simulator;
/// A child does not inherit its parent's GPU. The pid detects a child, since vfork runs no fork handler.
static _Atomic pid_t owner_pid;

bool build_sibling_path(char* path, size_t capacity, const char* name) {
  Dl_info library_info;
  if (!dladdr(&start_mutex, &library_info)) return false;
  const int directory_length = (int)(strrchr(library_info.dli_fname, '/') - library_info.dli_fname);
  return (size_t)snprintf(path, capacity, "%.*s/%s", directory_length, library_info.dli_fname, name) < capacity;
}

static const struct wave64_simulator* load_simulator(void) {
  char path[PATH_MAX];
  void* const library = build_sibling_path(path, sizeof path, WAVE64_SIMULATOR_FILE) ? dlopen(path, RTLD_NOW) : NULL;
  if (!library) {
    fprintf(stderr, "wave64: cannot load the simulator: %s\n", dlerror());
    return NULL;
  }
  return ((__typeof__(wave64_start_simulator)*)dlsym(library, "wave64_start_simulator"))();
}

const struct wave64_simulator* get_running_simulator(void) {
  return simulator && owner_pid == getpid() ? simulator : NULL;
}

const struct wave64_simulator* start_simulator(void) {
  pthread_mutex_lock(&start_mutex);
  if (owner_pid != getpid()) {
    simulator = NULL;
    owner_pid = getpid();
    simulator = load_simulator();
    install_fault_handlers();
  }
  pthread_mutex_unlock(&start_mutex);
  return simulator;
}

static void reset_mutex_in_child(void) { pthread_mutex_init(&start_mutex, NULL); }

__attribute__((constructor)) static void register_fork_handler(void) {
  pthread_atfork(NULL, NULL, reset_mutex_in_child);
}

/// Runs after the program's exit handlers, which may still use the GPU.
__attribute__((destructor)) static void finish_simulator(void) {
  if (get_running_simulator()) simulator->finish();
}

/// For a script that overwrites the ASAN_OPTIONS of `wave64 exec`. A definition in the program overrides this one.
INTERPOSED const char* __asan_default_options(void) { return WAVE64_ASAN_OPTIONS; }

// Forked workers usually terminate with _exit, which runs no destructors.
INTERPOSED void _exit(int status) {
  finish_simulator();
  NEXT(_exit)(status);
  __builtin_unreachable();
}
