#include <algorithm>
#include <dlfcn.h>
#include <fstream>
#include <link.h>

#include <wave64/platform/kfd/loaded_objects.h>
#include <wave64/platform/kfd/simulator_interface.h>
#include <wave64/platform/os/input_error.h>

namespace wave64::kfd {
namespace {

const link_map* get_first_loaded_object() {
  void* const runtime = dlopen(WAVE64_ROCM_RUNTIME, RTLD_LAZY | RTLD_NOLOAD);
  const auto* const list = static_cast<const r_debug*>(dlsym(runtime, "_amdgpu_r_debug"));
  return list != nullptr ? list->r_map : nullptr;
}

std::string percent_decode(std::string text) {
  for (std::size_t position = 0; (position = text.find('%', position)) != std::string::npos; ++position)
    text.replace(position, 3, 1, static_cast<char>(std::strtoul(text.substr(position + 1, 2).c_str(), nullptr, 16)));
  return text;
}

/// `uri` is `file://PATH` or `memory://PID`, optionally followed by `#offset=N&size=N`.
std::optional<elf_file> read_object(const std::string& uri) {
  constexpr std::string_view file_scheme = "file://";
  const auto parse_uri_field = [&](std::string_view key) -> u64 {
    const std::size_t position = uri.find(key);
    return position == std::string::npos ? 0 : std::strtoull(&uri[position + key.size()], nullptr, 0);
  };
  // Through /proc/self/mem, memory that the program has since unmapped causes a read error instead of a crash.
  const std::string path = uri.starts_with(file_scheme)
                               ? percent_decode(uri.substr(0, uri.find('#')).substr(file_scheme.size()))
                               : "/proc/self/mem";
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(parse_uri_field("&size="), '\0');
  stream.seekg(static_cast<std::streamoff>(parse_uri_field("#offset=")));
  stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (bytes.empty()) bytes.assign(std::istreambuf_iterator<char>(stream), {});
  try {
    return elf_file(std::move(bytes));
  } catch (const input_error&) {
    return std::nullopt;
  }
}

}  // namespace

loaded_code loaded_objects::find(u64 address) {
  const link_map* nearest = nullptr;
  for (const link_map* candidate = get_first_loaded_object(); candidate != nullptr; candidate = candidate->l_next) {
    if (candidate->l_addr <= address && (nearest == nullptr || candidate->l_addr > nearest->l_addr))
      nearest = candidate;
  }
  if (nearest == nullptr) return {};
  const auto [entry, is_new] = files_.try_emplace({nearest->l_addr, nearest->l_name});
  std::optional<elf_file>& file = entry->second;
  if (is_new) file = read_object(nearest->l_name);
  const auto contains_address = [&](const elf_segment& candidate) {
    return address - nearest->l_addr - candidate.address < candidate.size;
  };
  return file && std::ranges::any_of(file->segments, contains_address) ? loaded_code{&*file, nearest->l_addr}
                                                                       : loaded_code{};
}

}  // namespace wave64::kfd
