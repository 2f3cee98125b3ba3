// Logging, fatal errors and file access.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/qemu/guest/init/init.h>

static void write_log_record(const char* prefix, const char* format, va_list arguments) {
  char text[900];  // The kernel rejects a record of more than about 1000 bytes
  vsnprintf(text, sizeof text, format, arguments);
  const int log_fd = open("/dev/kmsg", O_WRONLY | O_CLOEXEC);
  char* const record = format_string("%s%s\n", prefix, text);
  write_exactly(log_fd < 0 ? STDERR_FILENO : log_fd, record, strlen(record));  // /dev/kmsg rejects stdio's seeks
  free(record);
  if (log_fd >= 0) close(log_fd);
}

void log_message(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_log_record("<6>" GUEST_LOG_PREFIX, format, arguments);
  va_end(arguments);
}

void fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_log_record("<2>" GUEST_LOG_PREFIX GUEST_LOG_ERROR, format, arguments);
  va_end(arguments);
  reboot(RB_AUTOBOOT);  // QEMU exits instead of rebooting
  _exit(1);
}

char* format_string(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text = NULL;
  if (vasprintf(&text, format, arguments) < 0) abort();
  va_end(arguments);
  return text;
}

char** read_string_list(const char* path) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  const size_t size = fd >= 0 && fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
  // There is at most one string for each byte. The text follows the pointers.
  char** const list = (char**)calloc(size + 1, sizeof(char*) + 1);
  if (list == NULL) abort();
  char* const text = (char*)(list + size + 1);
  if (!read_exactly(fd, text, size)) abort();
  char** next = list;
  for (size_t offset = 0; offset < size; offset += strlen(text + offset) + 1) *next++ = text + offset;
  if (fd >= 0) close(fd);
  return list;
}

bool read_exactly(int fd, void* bytes, size_t size) {
  for (size_t offset = 0; offset < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd, (char*)bytes + offset, size - offset));
    if (count <= 0) return false;
    offset += (size_t)count;
  }
  return true;
}

bool write_exactly(int fd, const void* bytes, size_t size) {
  for (size_t offset = 0; offset < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, (const char*)bytes + offset, size - offset));
    if (count <= 0) return false;
    offset += (size_t)count;
  }
  return true;
}
