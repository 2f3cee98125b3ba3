#include <algorithm>
#include <sstream>

#include <wave64/platform/os/files.h>
#include <wave64/platform/qemu/guest/binary_reader.h>
#include <wave64/platform/qemu/guest/decompression.h>
#include <wave64/platform/qemu/guest/kernel_modules.h>

namespace wave64::qemu {
namespace {

std::vector<std::string> split_fields(std::string_view text, char separator) {
  std::vector<std::string> fields;
  std::istringstream stream{std::string(text)};
  for (std::string field; std::getline(stream, field, separator);) {
    if (!field.empty()) fields.push_back(field);
  }
  return fields;
}

/// `gpu_sched` for `gpu-sched` or `drm/gpu-sched.ko.xz`.
std::string get_module_name(const std::filesystem::path& path) {
  std::string name = path.filename().string();
  name = name.substr(0, name.find('.'));
  std::ranges::replace(name, '-', '_');
  return name;
}

bool is_module_file(const std::filesystem::path& path) {
  return std::ranges::any_of(std::array{".ko", ".ko.xz", ".ko.zst", ".ko.gz"},
                             [&](const char* suffix) { return path.native().ends_with(suffix); });
}

std::string find_modinfo_value(const std::vector<std::string>& modinfo, const std::string& key) {
  const auto entry = std::ranges::find_if(modinfo, [&](const auto& text) { return text.starts_with(key + '='); });
  return entry == modinfo.end() ? "" : entry->substr(key.size() + 1);
}

}  // namespace

std::string remove_ftrace_call_sites(std::string module_bytes) {
  const std::optional<u64> header_offset = find_elf_section_header(module_bytes, "__mcount_loc");
  if (!header_offset) return module_bytes;
  auto section = read_value<Elf64_Shdr>(module_bytes, *header_offset);
  section.sh_flags &= ~u64{SHF_ALLOC};  // The loader then ignores the section and its relocations
  std::memcpy(&module_bytes[*header_offset], &section, sizeof section);
  // The kernel accepts a module with no signature, but not one with a wrong signature.
  const std::string_view signature_marker = "~Module signature appended~\n";
  if (module_bytes.ends_with(signature_marker)) module_bytes.resize(module_bytes.size() - signature_marker.size());
  return module_bytes;
}

module_set::module_set(std::string release, const std::vector<std::filesystem::path>& directory_candidates,
                       const std::vector<std::filesystem::path>& user_modules)
    : release_(std::move(release)) {
  const auto directory = std::ranges::find_if(directory_candidates, [](const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::is_directory(path, error);
  });
  if (directory != directory_candidates.end()) {
    directory_ = *directory;
    index_directory();
  }
  for (const std::filesystem::path& path : user_modules) {
    kernel_module module = read_module(path);
    const std::string name = module.name;
    if (builtin_names_.contains(name))
      throw input_error("{}: {} is built into the kernel, so no module can replace it", path.string(), name);
    if (!user_modules_.emplace(name, std::move(module)).second)
      throw input_error("{}: the module {} is given twice", path.string(), name);
    user_module_names_.push_back(name);
  }
}

void module_set::index_directory() {
  // An unpacked package has no modules.dep, because depmod runs at installation.
  using iterator = std::filesystem::recursive_directory_iterator;
  std::error_code error;
  for (iterator entry(directory_, std::filesystem::directory_options::skip_permission_denied, error);
       entry != iterator(); entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    if (!is_module_file(path)) continue;
    std::filesystem::path& indexed_path = path_by_name_[get_module_name(path)];
    // As for depmod, `updates` overrides the kernel's own modules.
    if (indexed_path.empty() || path.native().starts_with((directory_ / "updates/").native())) indexed_path = path;
  }
  if (!std::filesystem::exists(directory_ / "modules.builtin", error)) return;
  for (const std::string& line : split_fields(read_file(directory_ / "modules.builtin"), '\n'))
    builtin_names_.insert(get_module_name(line));
}

kernel_module module_set::read_module(const std::filesystem::path& path) const {
  std::string file_bytes = read_file(path);
  return with_error_context(path.string(), [&] {
    kernel_module module;
    module.bytes = decompress_if_compressed(std::move(file_bytes));
    const std::vector<std::string> modinfo = split_fields(find_elf_section(module.bytes, ".modinfo"), '\0');
    module.name = get_module_name(find_modinfo_value(modinfo, "name"));
    if (module.name.empty()) throw input_error("it is not a kernel module: there is no name in a .modinfo section");
    const std::string vermagic = find_modinfo_value(modinfo, "vermagic");
    const std::string module_release = vermagic.substr(0, vermagic.find(' '));
    if (module_release != release_)
      throw input_error("its vermagic is for Linux {}; expected the guest kernel's release, {}", module_release,
                        release_);
    for (const std::string& dependency : split_fields(find_modinfo_value(modinfo, "depends"), ','))
      module.dependencies.push_back(get_module_name(dependency));
    return module;
  });
}

bool module_set::require(const std::string& name) { return require(name, {}); }

bool module_set::require(const std::string& name, std::vector<std::string> dependents) {
  if (required_.contains(name)) return true;
  if (std::ranges::count(dependents, name) != 0)
    throw input_error("the module {} depends on itself, through {}", name, dependents.back());

  kernel_module module;
  if (const auto user_module = user_modules_.find(name); user_module != user_modules_.end()) {
    module = std::move(user_module->second);
  } else if (builtin_names_.contains(name) || !has_directory()) {
    return false;
  } else if (const auto path = path_by_name_.find(name); path != path_by_name_.end()) {
    module = read_module(path->second);
  } else {
    throw input_error("{} needs the module {}, which is neither in {} nor built into the kernel",
                      dependents.empty() ? "the guest" : dependents.back(), name, directory_.string());
  }
  dependents.push_back(name);
  std::erase_if(module.dependencies, [&](const std::string& dependency) { return !require(dependency, dependents); });
  required_.emplace(name, std::move(module));
  return true;
}

}  // namespace wave64::qemu
