// The file that receives the guest's serial console.
#pragma once

#include <wave64/platform/os/files.h>
#include <wave64/platform/qemu/guest/log_summary.h>

namespace wave64::qemu {

/// QEMU appends to the file itself, so the log is complete even if this process crashes.
class kernel_log {
public:
  static constexpr std::size_t max_cached_log_count = 20;

  /// An empty `path` selects a new file in the cache, where only the newest logs are kept.
  explicit kernel_log(std::filesystem::path path);

  const std::filesystem::path& get_path() const { return path_; }
  int get_fd() const { return file_.fd(); }
  u64 get_size() const { return size_; }
  const log_summary& get_summary() const { return summary_; }

  /// Reads what QEMU has appended since the last call.
  void update();

private:
  std::filesystem::path path_;
  file_descriptor file_;
  file_descriptor stream_;  ///< If `path_` is a stream, `file_` is in memory and is copied to this
  u64 size_ = 0;
  log_summary summary_;
};

}  // namespace wave64::qemu
