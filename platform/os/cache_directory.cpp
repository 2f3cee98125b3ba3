#include <cstdlib>
#include <map>

#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {

std::optional<std::filesystem::path> find_cache_root() {
  for (const auto& [variable, suffix] : {std::pair{"WAVE64_CACHE_DIR", ""}, std::pair{"XDG_CACHE_HOME", "/wave64"},
                                         std::pair{"HOME", "/.cache/wave64"}}) {
    const char* const value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::absolute(std::string(value) + suffix);
  }
  return std::nullopt;
}

std::filesystem::path get_cache_root() {
  if (std::optional<std::filesystem::path> root = find_cache_root()) return *std::move(root);
  throw input_error("there is no cache directory: WAVE64_CACHE_DIR, XDG_CACHE_HOME and HOME are all unset");
}

void reserve_cache_entry(const std::filesystem::path& directory, std::size_t max_file_count) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  std::multimap<std::filesystem::file_time_type, std::filesystem::path> path_by_time;
  for (const auto& entry : std::filesystem::directory_iterator(directory, error))
    path_by_time.emplace(entry.last_write_time(error), entry.path());
  for (; !path_by_time.empty() && path_by_time.size() >= max_file_count; path_by_time.erase(path_by_time.begin()))
    std::filesystem::remove(path_by_time.begin()->second, error);
}

}  // namespace wave64
