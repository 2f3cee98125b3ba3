#include <algorithm>
#include <charconv>
#include <map>

#include <wave64/platform/job/job.h>

namespace wave64 {
namespace {

using buffer_index_map = std::map<std::string, std::size_t, std::less<>>;

constexpr u64 max_u32 = std::numeric_limits<u32>::max();

/// Allows only code generation options: an untrusted job must not make clang load a plug-in or write a file.
std::string read_compile_option(const document& entry) {
  constexpr std::array<std::string_view, 6> prefixes{"-D", "-U", "-I", "-O", "-cl-", "-mcode-object-version="};
  const std::string& option = entry.as_string();
  const auto has_prefix = [&](std::string_view prefix) { return option.starts_with(prefix) && option != prefix; };
  if (std::ranges::none_of(prefixes, has_prefix) || option.find('\0') != std::string::npos) {
    entry.fail("\"{}\" is not allowed; an option is one word that starts with {}", option,
               format_list(prefixes, std::identity{}));
  }
  return option;
}

std::vector<std::byte> read_hex(const document& entry) {
  const std::string& digits = entry.as_string();
  std::vector<std::byte> bytes;
  if (digits.size() % 2 != 0) entry.fail("expected two digits for each byte, found {} digits", digits.size());
  for (const char* pair = digits.data(); pair != digits.data() + digits.size(); pair += 2) {
    u8 byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      entry.fail("\"{}\" is not a hexadecimal byte", std::string_view(pair, 2));
    }
    bytes.push_back(std::byte{byte});
  }
  return bytes;
}

std::variant<buffer_reference, kernel_argument> read_argument(const document& entry, const buffer_index_map& buffers) {
  if (entry.type() == document::kind::null) return pointer_argument{};
  if (entry.type() == document::kind::string) {
    const auto found = buffers.find(entry.as_string());
    if (found != buffers.end()) return buffer_reference{found->second};
    entry.fail("there is no buffer \"{}\"; the buffers are {}", entry.as_string(),
               format_list(buffers, [](const auto& buffer) { return buffer.first; }));
  }
  if (entry.type() != document::kind::object || entry.get_members().size() != 1) {
    entry.fail(R"(expected a buffer's name, null, or an object with one key such as {{"u32": 1}})");
  }
  const document value = entry.get_members().front();
  if (value.key() == "local") return lds_argument{static_cast<u32>(value.as_unsigned(0, max_u32))};
  if (value.key() == "hex") return value_argument{read_hex(value)};
  const element_type* const type = find_element_type(value.key());
  if (type == nullptr)
    entry.fail("unknown key \"{}\"; expected one of {}, hex, local", value.key(), format_element_type_names());
  return value_argument{type->pack_values(value), type->size};
}

template <class T>
void read_extent(const document& entry, unsigned dimension_count, u64 min, std::array<T, 3>& extent) {
  const std::vector<document> sizes = entry.get_elements();
  if (sizes.size() != dimension_count)
    entry.fail("it has {} dimensions; expected {}, as in the grid", sizes.size(), dimension_count);
  for (std::size_t d = 0; d < dimension_count; ++d) {
    extent.at(d) = static_cast<T>(sizes[d].as_unsigned(min, std::numeric_limits<T>::max()));
  }
}

job_dispatch read_dispatch(const document& entry, const buffer_index_map& buffers) {
  entry.check_allowed_keys(
      {"kernel", "grid", "workgroup", "offset", "args", "dynamic_lds", "allow_partial_workgroup", "code_object"});
  job_dispatch dispatch;
  dispatch.kernel = entry.at("kernel").as_string();
  if (const auto index = entry.find("code_object")) dispatch.code_object_index = index->as_unsigned(0, max_u32);

  launch_geometry& geometry = dispatch.geometry;
  const document grid = entry.at("grid");
  const std::size_t dimension_count = grid.get_elements().size();
  if (dimension_count < 1 || dimension_count > 3)
    grid.fail("expected one to three dimensions, found {}", dimension_count);
  geometry.dimension_count = static_cast<unsigned>(dimension_count);
  read_extent(grid, geometry.dimension_count, 1, geometry.grid);
  read_extent(entry.at("workgroup"), geometry.dimension_count, 1, geometry.workgroup);
  if (const auto offset = entry.find("offset")) read_extent(*offset, geometry.dimension_count, 0, geometry.offset);
  if (const auto lds = entry.find("dynamic_lds")) geometry.dynamic_lds = static_cast<u32>(lds->as_unsigned(0, max_u32));
  if (const auto allow = entry.find("allow_partial_workgroup")) geometry.allow_partial_workgroup = allow->as_bool();

  if (const auto arguments = entry.find("args")) {
    for (const document& argument : arguments->get_elements())
      dispatch.arguments.push_back(read_argument(argument, buffers));
  }
  return dispatch;
}

buffer_index_map read_buffers(const document& entries, job& parsed) {
  buffer_index_map names;
  std::map<std::filesystem::path, std::string> buffer_by_save_path;
  for (const document& entry : entries.get_members()) {
    names[entry.key()] = parsed.buffers.size();
    const job_buffer& buffer = parsed.buffers.emplace_back(read_buffer(entry, parsed.path.parent_path()));
    if (!buffer.save_path) continue;
    const auto [existing, inserted] =
        buffer_by_save_path.emplace(std::filesystem::absolute(*buffer.save_path).lexically_normal(), buffer.name);
    if (!inserted) entry.at("save").fail("buffer \"{}\" is saved to the same file", existing->second);
  }
  return names;
}

}  // namespace

bool job::has_partial_workgroups() const {
  return std::ranges::any_of(dispatches,
                             [](const job_dispatch& each) { return each.geometry.has_partial_workgroups(); });
}

std::string job::get_dispatch_json_path(std::size_t index) const {
  return fmt::format("{}: dispatches[{}]", path.string(), index);
}

job read_job(const std::filesystem::path& path) {
  const document root = document::from_json_file(path);
  root.check_allowed_keys({"code", "options", "buffers", "dispatches"});
  job parsed;
  parsed.path = path;
  parsed.code = read_path(root.at("code"), path.parent_path());
  if (const auto options = root.find("options")) {
    for (const document& option : options->get_elements())
      parsed.compile_options.push_back(read_compile_option(option));
  }
  const auto buffers = root.find("buffers");
  const buffer_index_map names = buffers ? read_buffers(*buffers, parsed) : buffer_index_map{};
  for (const document& entry : root.at("dispatches").get_elements())
    parsed.dispatches.push_back(read_dispatch(entry, names));
  return parsed;
}

}  // namespace wave64
