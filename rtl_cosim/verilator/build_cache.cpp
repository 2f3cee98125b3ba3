#include <fcntl.h>
#include <sys/file.h>

#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/build_cache.h>

namespace wave64::cosim {

std::filesystem::path get_cache_directory() { return get_cache_root() / "rtl"; }

std::string make_cache_key(std::string_view stem, std::string_view inputs, std::string_view extension) {
  return fmt::format("{}-{:016x}{}", stem, std::hash<std::string_view>{}(inputs), extension);
}

std::filesystem::path get_or_build(const std::string& name,
                                   const std::function<void(const std::filesystem::path&)>& build) {
  const std::filesystem::path directory = get_cache_directory();
  std::filesystem::path path = directory / name;
  std::error_code error;
  if (std::filesystem::exists(path, error)) return path;

  std::filesystem::create_directories(directory, error);
  const file_descriptor lock(open((directory / (name + ".lock")).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644));
  if (lock.fd() < 0 || flock(lock.fd(), LOCK_EX) != 0) {
    with_error_context("the RTL cache (WAVE64_CACHE_DIR overrides its location)",
                       [&] { throw_file_error("write", directory); });
  }
  if (std::filesystem::exists(path)) return path;

  const std::filesystem::path staging_path = directory / ("unfinished-" + name);
  std::filesystem::remove_all(staging_path);
  build(staging_path);
  std::filesystem::rename(staging_path, path);
  return path;
}

}  // namespace wave64::cosim
