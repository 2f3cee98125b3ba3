#include <sys/stat.h>

#include <fmt/core.h>

#include <wave64/platform/qemu/guest/cpio_archive.h>

namespace wave64::qemu {

void cpio_archive::add_file(const std::filesystem::path& path, std::string_view contents, u32 permissions) {
  add_entry(path, S_IFREG | permissions, contents);
}

void cpio_archive::add_symlink(const std::filesystem::path& path, std::string_view target) {
  add_entry(path, S_IFLNK | 0777, target);
}

void cpio_archive::add_character_device(const std::filesystem::path& path, u32 major, u32 minor) {
  add_entry(path, S_IFCHR | 0600, "", major, minor);
}

std::string cpio_archive::finish() && {
  add_entry("/TRAILER!!!", 0, "");
  return std::move(bytes_);
}

void cpio_archive::add_entry(const std::filesystem::path& path, u32 mode, std::string_view contents, u32 major,
                             u32 minor) {
  const std::filesystem::path parent = path.parent_path();
  if (parent.has_relative_path() && directories_.insert(parent).second) add_entry(parent, S_IFDIR | 0755, "");

  const std::string name = path.relative_path().string() + '\0';
  const auto append_padded = [&](std::string_view text) {
    bytes_ += text;
    bytes_.append(-bytes_.size() % 4, '\0');
  };
  bytes_ += "070701";
  // The inode, mode, owner, group, link count, time, size, containing device, this device, name size and checksum.
  for (const u64 field : std::initializer_list<u64>{++entry_count_, mode, 0, 0, 1, 0, contents.size(), 0, 0, major,
                                                    minor, name.size(), 0})
    bytes_ += fmt::format("{:08x}", field);
  append_padded(name);
  append_padded(contents);
}

}  // namespace wave64::qemu
