#include <algorithm>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/qemu/guest/cpio_archive.h>
#include <wave64/platform/qemu/guest/init/protocol.h>
#include <wave64/platform/qemu/guest/initramfs.h>
#include <wave64/platform/qemu/guest/terminal.h>

extern "C" const char wave64_guest_init[];
extern "C" const unsigned long wave64_guest_init_size;

namespace wave64::qemu {
namespace {

using string_list = std::vector<std::string>;

std::string serialize_list(const string_list& strings) {
  std::string bytes;
  for (const std::string& text : strings) bytes.append(text).push_back('\0');
  return bytes;
}

std::string get_variable(const string_list& environment, const std::string& name, const std::string& default_value) {
  const auto entry = std::ranges::find_if(environment, [&](const auto& text) { return text.starts_with(name + '='); });
  return entry == environment.end() || entry->size() == name.size() + 1 ? default_value
                                                                        : entry->substr(name.size() + 1);
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& directory) {
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

/// The guest has its own /dev, /proc and /sys.
bool is_hidden_from_guest(const std::filesystem::path& path) {
  return is_within(path, "/proc") || is_within(path, "/sys") ||
         (is_within(path, "/dev") && !is_within(path, "/dev/shm"));
}

std::filesystem::path get_working_directory() {
  std::error_code error;
  std::filesystem::path path = std::filesystem::current_path(error);
  if (error) throw input_error("cannot find the working directory: {}", error.message());
  if (is_hidden_from_guest(path))
    throw input_error("the working directory is {}, but the guest has its own /dev, /proc and /sys", path.string());
  return path;
}

/// The directories for temporary files, apart from those that are writable anyway.
string_list get_private_directories(const string_list& environment) {
  string_list directories;
  for (const std::string& name : string_list{"/tmp", "/var/tmp", get_variable(environment, "TMPDIR", "/tmp")}) {
    std::error_code error;
    const std::filesystem::path path = std::filesystem::canonical(name, error);
    if (!std::filesystem::is_directory(path, error) || path == "/") continue;
    if (is_hidden_from_guest(path) || is_within(path, "/dev")) continue;
    if (is_working_directory_writable() && is_within(path, get_working_directory())) continue;
    if (std::ranges::none_of(directories, [&](const std::string& other) { return is_within(path, other); }))
      directories.push_back(path);
  }
  return directories;
}

bool is_same_file(int first_fd, int second_fd) {
  struct stat first{};
  struct stat second{};
  return ::fstat(first_fd, &first) == 0 && ::fstat(second_fd, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// `umask` can only read the mask by changing it, which would affect other threads.
u32 read_umask() {
  const std::string status = read_file("/proc/self/status");
  const std::string_view label = "\nUmask:";
  const std::size_t offset = status.find(label);
  return offset == std::string::npos ? 022 : static_cast<u32>(std::stoul(status.substr(offset + label.size()), {}, 8));
}

guest_settings get_settings(const guest_config& config) {
  guest_settings settings{.flags = 0, .umask = read_umask()};
  if (config.loads_amdgpu) settings.flags |= guest_flag_expects_gpu;
  if (is_working_directory_writable()) settings.flags |= guest_flag_writable_working_directory;
  if (is_interactive(config)) settings.flags |= guest_flag_interactive;
  if (is_same_file(config.stream_fds[1], config.stream_fds[2])) settings.flags |= guest_flag_merged_output;
  if (::isatty(config.stream_fds[1])) settings.flags |= guest_flag_terminal_stdout;
  if (::isatty(config.stream_fds[2])) settings.flags |= guest_flag_terminal_stderr;
  return settings;
}

void add_program(cpio_archive& archive, const guest_config& config) {
  string_list environment = merge_environment(config.environment);
  const std::string search_path = get_variable(environment, "PATH", "/usr/local/bin:/usr/bin:/bin");
  std::erase_if(environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
  environment.push_back("PATH=" GUEST_TOOL_DIRECTORY ":" + search_path);
  const string_list shell{get_variable(environment, "SHELL", "/bin/sh")};
  const guest_settings settings = get_settings(config);

  archive.add_file(GUEST_ARGUMENTS_FILE, serialize_list(config.program.empty() ? shell : config.program));
  archive.add_file(GUEST_ENVIRONMENT_FILE, serialize_list(environment));
  archive.add_file(GUEST_WORKING_DIRECTORY_FILE, serialize_list({get_working_directory()}));
  archive.add_file(GUEST_PRIVATE_DIRECTORIES_FILE, serialize_list(get_private_directories(environment)));
  archive.add_file(GUEST_SETTINGS_FILE, {reinterpret_cast<const char*>(&settings), sizeof settings});
}

void add_modules(cpio_archive& archive, const guest_config& config, module_set& modules) {
  const auto add_load_list = [&](const char* path, string_list names) {
    std::erase_if(names, [&](const std::string& name) { return !modules.require(name); });
    archive.add_file(path, serialize_list(names));
  };
  add_load_list(GUEST_BOOT_MODULES_FILE, {"virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay"});
  string_list driver_names = modules.get_user_module_names();
  if (config.loads_amdgpu) driver_names.insert(driver_names.begin(), "amdgpu");
  add_load_list(GUEST_DRIVER_MODULES_FILE, driver_names);

  for (const auto& [name, module] : modules.get_required()) {
    const std::string stem = GUEST_MODULE_DIRECTORY "/" + name;
    const bool is_untraced = name == "amdgpu" && !config.keeps_amdgpu_traceable &&
                             std::ranges::count(modules.get_user_module_names(), name) == 0;
    archive.add_file(stem + ".ko", is_untraced ? remove_ftrace_call_sites(module.bytes) : module.bytes);
    archive.add_file(stem + ".depends", serialize_list(module.dependencies));
    if (name == "amdgpu") archive.add_file(stem + ".options", serialize_list({config.amdgpu_options}));
  }
}

}  // namespace

bool is_working_directory_writable() { return get_working_directory() != "/"; }

std::string create_initramfs(const guest_config& config, module_set& modules) {
  cpio_archive archive;
  archive.add_character_device("/dev/console", 5, 1);
  archive.add_file(GUEST_TOOL_DIRECTORY "/modprobe", {wave64_guest_init, wave64_guest_init_size}, 0755);
  archive.add_symlink("/init", GUEST_TOOL_DIRECTORY "/modprobe");
  add_program(archive, config);
  add_modules(archive, config, modules);
  for (const auto& [path, bytes] : config.firmware) archive.add_file("/lib/firmware/" + path, bytes);
  return std::move(archive).finish();
}

}  // namespace wave64::qemu
