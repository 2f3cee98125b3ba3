#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/pci_simulation.h>

namespace wave64 {
namespace {

/// A card's real firmware has the same names, so only identical files, or those that wave64 generated, are replaced.
void check_replaceable(const std::filesystem::path& path, const std::string& contents) {
  if (std::filesystem::exists(path) && path.extension() == ".bin" && std::filesystem::file_size(path) != contents.size())
    throw input_error("{} exists and is not wave64's; move it, or choose another directory", path.string());
}

int write_guest_files(const std::filesystem::path& directory, const simulation_options& options) {
  const linux_driver_files driver = get_linux_driver_files(configure_pci_gpu(options));
  std::map<std::filesystem::path, std::string> contents_by_path{
      {directory / "etc/modprobe.d/wave64.conf", fmt::format("options amdgpu {}\n", driver.module_options)}};
  for (const auto& [name, contents] : driver.firmware) contents_by_path[directory / "lib/firmware" / name] = contents;

  for (const auto& [path, contents] : contents_by_path) check_replaceable(path, contents);
  output_files files;
  for (const auto& [path, contents] : contents_by_path) {
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) throw input_error("cannot create {}: {}", path.parent_path().string(), error.message());
    files.add(path, contents);
  }
  files.commit();
  for (const auto& entry : contents_by_path) fmt::print("{}\n", entry.first.string());
  return success;
}

}  // namespace

command define_guest_files(CLI::App& app) {
  const auto directory = std::make_shared<std::string>();
  const auto options = std::make_shared<simulation_options>();
  app.add_option("DIRECTORY", *directory, "Receives lib/firmware and etc/modprobe.d, to copy into the guest's root")->required();
  options->add_card_options(app);
  return [=] { return write_guest_files(*directory, *options); };
}

}  // namespace wave64
