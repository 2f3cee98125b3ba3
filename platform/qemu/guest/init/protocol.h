// What the host and the guest's init agree on: the initramfs's layout, the log markers and the channel's messages.
#pragma once

#include <stdint.h>

// Each of these files is a list of null-terminated strings.
#define GUEST_ARGUMENTS_FILE "/config/arguments"
#define GUEST_ENVIRONMENT_FILE "/config/environment"
#define GUEST_BOOT_MODULES_FILE "/config/boot_modules"  ///< The modules that the channel and the mounts need
#define GUEST_DRIVER_MODULES_FILE "/config/driver_modules"
#define GUEST_WORKING_DIRECTORY_FILE "/config/working_directory"
#define GUEST_PRIVATE_DIRECTORIES_FILE "/config/private_directories"  ///< Writes to these stay in the guest
/// One `struct guest_settings`.
#define GUEST_SETTINGS_FILE "/config/settings"

/// This directory has the same path in the initramfs and for the program. Only /dev is certain to allow a new entry.
#define GUEST_SUPPORT_DIRECTORY "/dev/wave64"
#define GUEST_TOOL_DIRECTORY GUEST_SUPPORT_DIRECTORY "/bin"
/// Holds NAME.ko, NAME.depends (a list, as above) and NAME.options (a list of at most one string).
#define GUEST_MODULE_DIRECTORY GUEST_SUPPORT_DIRECTORY "/modules"

#define GUEST_ROOT_MOUNT_TAG "root"
#define GUEST_WORKING_DIRECTORY_MOUNT_TAG "work"

// Init reports through the kernel log, which works before the channel does and orders its lines among the driver's.
#define GUEST_LOG_PREFIX "wave64-init: "
#define GUEST_LOG_ERROR "error: "
#define GUEST_LOG_PROGRAM_START "starting the program"

enum guest_flag {
  guest_flag_expects_gpu = 1,
  guest_flag_writable_working_directory = 2,
  guest_flag_interactive = 4,       ///< All three streams are one controlling terminal
  guest_flag_merged_output = 8,     ///< stderr is the same file as stdout, so the order of writes must be kept
  guest_flag_terminal_stdout = 16,  ///< `isatty` holds, so that the C library flushes each line
  guest_flag_terminal_stderr = 32,
};

struct guest_settings {
  uint32_t flags;
  uint32_t umask;
};

enum guest_message_type {
  // From the guest.
  guest_message_started = 1,
  guest_message_start_failed,   ///< `value` is the errno of exec
  guest_message_output,         ///< `value` is 1 or 2, and the payload is that descriptor's data
  guest_message_input_request,  ///< Allows one `guest_message_input`, so that unread input never blocks the channel
  guest_message_exited,         ///< `value` is the wait status. It follows all output
  // From the host.
  guest_message_input,         ///< An empty payload is the end of the file
  guest_message_close_output,  ///< `value` is the descriptor whose reader has gone
  guest_message_window_size,   ///< `value` is rows << 16 | columns
};

enum { guest_max_payload_bytes = 32000 };

struct guest_message_header {
  uint32_t type;
  uint32_t value;
  uint32_t payload_bytes;
};
