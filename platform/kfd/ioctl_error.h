#pragma once

#include <cerrno>

namespace wave64::kfd {

/// Fails an ioctl with `error_code` as its errno.
struct ioctl_error {
  int error_code;
};

inline void require(bool condition, int error_code = EINVAL) {
  if (!condition) throw ioctl_error{error_code};
}

}  // namespace wave64::kfd
