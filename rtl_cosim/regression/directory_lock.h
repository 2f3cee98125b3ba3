#pragma once

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>

namespace wave64::cosim {

/// Creates `directory`, and locks it for as long as the result lives. Without `waits`, a lock that is held is an error.
inline file_descriptor lock_directory(const std::filesystem::path& directory, bool waits) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) throw input_error("cannot create {}: {}", directory.string(), error.message());
  file_descriptor lock(open((directory / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644));
  if (lock.fd() < 0) throw_file_error("write", directory);
  // Some cluster file systems have no locks, which must not stop a regression.
  if (flock(lock.fd(), LOCK_EX | (waits ? 0 : LOCK_NB)) != 0 && errno == EWOULDBLOCK)
    throw input_error("another regression is running in {}", directory.string());
  return lock;
}

}  // namespace wave64::cosim
