// The guest's first process. It stays in the initramfs, where the kernel looks for firmware, and only the program
// changes its root to the host's files.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <wave64/platform/qemu/guest/init/protocol.h>

/// Where init mounts the program's root.
#define PROGRAM_ROOT "/host"

// support.c

__attribute__((format(printf, 1, 2))) void log_message(const char* format, ...);
/// Logs an error, which may use %m, and stops the guest.
__attribute__((format(printf, 1, 2), noreturn)) void fail(const char* format, ...);
/// The caller owns the result.
__attribute__((format(printf, 1, 2))) char* format_string(const char* format, ...);
/// A null-terminated array of the file's strings, which one `free` releases. It is empty if there is no such file.
char** read_string_list(const char* path);
bool read_exactly(int fd, void* bytes, size_t size);
bool write_exactly(int fd, const void* bytes, size_t size);

// modules.c

/// Loads the module after its dependencies, unless it is loaded. False, with the reason in errno, on failure.
bool load_module(const char* name, const char* extra_options);
void load_listed_modules(const char* list_path);
void check_gpu_is_bound(void);

// mounts.c

void mount_kernel_filesystems(void);
void mount_program_root(const char* working_directory, bool is_writable);

// tools.c

void install_tools(void);
/// The main function of init under any other name.
int run_tool(int argc, char** argv);

// program.c

struct running_program {
  int pid;
  int start_error;  ///< The errno of exec, or 0
  int fds[3];       ///< Init's non-blocking ends of the standard streams, or -1
};

struct running_program start_program(const char* working_directory, const struct guest_settings* settings);

// channel.c

/// Forwards the program's streams to the host until it exits, and then sends its status.
void serve_program(struct running_program program);
