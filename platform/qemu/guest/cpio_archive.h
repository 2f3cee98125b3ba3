// Writes the "newc" cpio format, which Linux unpacks as its initramfs.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64::qemu {

/// Paths are absolute. Parent directories are added as needed, and root owns everything.
class cpio_archive {
public:
  void add_file(const std::filesystem::path& path, std::string_view contents, u32 permissions = 0644);
  void add_symlink(const std::filesystem::path& path, std::string_view target);
  void add_character_device(const std::filesystem::path& path, u32 major, u32 minor);
  std::string finish() &&;

private:
  void add_entry(const std::filesystem::path& path, u32 mode, std::string_view contents, u32 major = 0, u32 minor = 0);

  std::string bytes_;
  std::set<std::filesystem::path> directories_;
  u32 entry_count_ = 0;
};

}  // namespace wave64::qemu
