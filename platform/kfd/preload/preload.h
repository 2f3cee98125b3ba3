// Internal declarations of the preloaded library. It is written in C and links only libc, so that a program that never
// uses the GPU loads no other dependency.
#pragma once

#include <dlfcn.h>

#include <wave64/platform/kfd/simulator_interface.h>

#define INTERPOSED __attribute__((visibility("default")))

/// The interposed definition of `function`.
#define NEXT(function)                                                    \
  ({                                                                      \
    static __typeof__(function)* _Atomic next;                            \
    if (!next) next = (__typeof__(function)*)dlsym(RTLD_NEXT, #function); \
    (__typeof__(function)*)next;                                          \
  })

#define HIP_LIBRARY "libamdhip64"

/// Looks up `symbol` in the loaded library whose file name contains `library_name`. That library may be a dependency of
/// one loaded with dlopen, which RTLD_NEXT does not search.
void* find_library_symbol(const char* library_name, const char* symbol);
#define IN_RUNTIME(function) ((__typeof__(function)*)find_library_symbol("libhsa-runtime64", #function))
#define IN_HIP(function) ((__typeof__(function)*)find_library_symbol(HIP_LIBRARY, #function))

/// Loads the simulator on first use. Returns null if it cannot start.
const struct wave64_simulator* start_simulator(void);
/// Null unless this process has used the GPU.
const struct wave64_simulator* get_running_simulator(void);

/// If the simulator is running, installs its SIGSEGV and SIGBUS handlers, which chain to the program's.
void install_fault_handlers(void);

/// Writes the path of the file `name` in this library's directory. Returns false if it exceeds `capacity`.
bool build_sibling_path(char* path, size_t capacity, const char* name);
