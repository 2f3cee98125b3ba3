#include <unistd.h>

#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/qemu/guest/binary_reader.h>
#include <wave64/platform/qemu/guest/decompression.h>
#include <wave64/platform/qemu/guest/kernel_image.h>

namespace wave64::qemu {
namespace {

/// File offsets of the fields of the x86 boot protocol's header.
namespace setup_header {
constexpr u64 setup_sector_count = 0x1f1;
constexpr u64 magic = 0x202;
constexpr u64 version_pointer = 0x20e;
constexpr u64 payload_offset = 0x248;
constexpr u64 payload_size = 0x24c;
constexpr u64 end = 0x250;
}  // namespace setup_header

constexpr u64 sector_bytes = 512;

std::string_view get_payload(std::string_view bytes) {
  const u64 setup_bytes = (read_value<u8>(bytes, setup_header::setup_sector_count) + u64{1}) * sector_bytes;
  return get_byte_range(bytes, setup_bytes + read_value<u32>(bytes, setup_header::payload_offset),
                        read_value<u32>(bytes, setup_header::payload_size));
}

bool has_pvh_entry(std::string_view elf_bytes) {
  constexpr u32 xen_phys32_entry = 18;
  const std::string_view notes = find_elf_section(elf_bytes, ".notes");
  const auto pad = [](u64 size) { return (size + 3) / 4 * 4; };
  for (u64 offset = 0; offset < notes.size();) {
    const auto note = read_value<Elf64_Nhdr>(notes, offset);
    if (note.n_type == xen_phys32_entry && read_c_string(notes, offset + sizeof note) == "Xen") return true;
    offset += sizeof note + pad(note.n_namesz) + pad(note.n_descsz);
  }
  return false;
}

/// Decompression takes about a second, so the results for the last few kernels are cached.
std::string decompress_payload(std::string_view payload) {
  constexpr std::size_t max_cached_kernel_count = 3;
  const std::filesystem::path directory = get_cache_root() / "decompressed-kernels";
  const std::filesystem::path path = directory / fmt::format("{:016x}", std::hash<std::string_view>{}(payload));
  std::error_code error;
  if (std::filesystem::exists(path, error)) return read_file(path);

  // The build appends the decompressed size, except to gzip data, which already ends with it.
  if (!payload.starts_with("\x1f\x8b")) payload = payload.substr(0, payload.size() - sizeof(u32));
  std::string bytes = decompress_if_compressed(std::string(payload));
  reserve_cache_entry(directory, max_cached_kernel_count);
  if (::access(directory.c_str(), W_OK) == 0) write_file(path, bytes);
  return bytes;
}

bool is_build_tree_of(const std::filesystem::path& directory, const std::string& release) {
  const std::filesystem::path release_file = directory / "include/config/kernel.release";
  std::error_code error;
  return std::filesystem::exists(release_file, error) && read_file(release_file) == release + '\n';
}

}  // namespace

std::filesystem::path find_default_kernel(const std::string& series) {
  std::filesystem::path path = get_cache_root() / "kernels" / series / "vmlinuz";
  std::error_code error;
  if (std::filesystem::exists(path, error)) return path;
  throw input_error("there is no guest kernel at {}; `./dev kernel{}` fetches Debian's, or --kernel names your own",
                    path.string(), series == "default" ? "" : " " + series);
}

kernel_image read_kernel_image(const std::filesystem::path& path) {
  kernel_image kernel;
  kernel.bytes = read_file(path);
  std::error_code error;
  kernel.path = std::filesystem::canonical(path, error);
  with_error_context(path.string(), [&] {
    if (kernel.bytes.size() < setup_header::end || kernel.bytes.compare(setup_header::magic, 4, "HdrS") != 0)
      throw input_error("it is not a bzImage; expected a vmlinuz file, or a build's arch/x86/boot/bzImage");
    get_payload(kernel.bytes);  // Rejects a truncated file
    const u16 version_pointer = read_value<u16>(kernel.bytes, setup_header::version_pointer);
    const std::string_view version = read_c_string(kernel.bytes, sector_bytes + version_pointer);
    kernel.release = version.substr(0, version.find(' '));
    if (version_pointer == 0 || kernel.release.empty()) throw input_error("the bzImage has no version string");
  });
  return kernel;
}

std::vector<std::filesystem::path> get_module_directory_candidates(const kernel_image& kernel) {
  const std::filesystem::path directory = kernel.path.parent_path();
  const std::filesystem::path build_tree = directory.parent_path().parent_path().parent_path();
  if (is_build_tree_of(build_tree, kernel.release)) return {build_tree};

  const std::filesystem::path suffix = "lib/modules/" + kernel.release;
  std::vector candidates{directory / suffix, directory.parent_path() / suffix,
                         directory.parent_path() / "usr" / suffix};
  std::error_code error;
  if (const std::optional<std::filesystem::path> cache = find_cache_root()) {
    for (const auto& package : std::filesystem::directory_iterator(*cache / "kernels", error))
      candidates.push_back(package.path() / suffix);
  }
  candidates.push_back("/" / suffix);
  return candidates;
}

std::optional<std::string> extract_pvh_kernel(const kernel_image& kernel) {
  try {
    std::string elf_bytes = decompress_payload(get_payload(kernel.bytes));
    if (has_pvh_entry(elf_bytes)) return elf_bytes;
    return std::nullopt;
  } catch (const input_error&) {
    return std::nullopt;  // The bzImage's own decompressor handles every format
  }
}

}  // namespace wave64::qemu
