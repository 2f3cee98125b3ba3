#include <algorithm>
#include <charconv>
#include <cxxabi.h>
#include <set>

#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/loader/metadata.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {
namespace {

[[noreturn]] void throw_open_error(wave64_result result, const wave64_code& code) {
  switch (result) {
  case WAVE64_UNSUPPORTED_VERSION:
    if (code.version == 0) throw input_error("the code object is not for HSA; compile with -target amdgcn-amd-amdhsa");
    throw input_error("code object v{} is not supported; compile with -mcode-object-version=4 or 5", code.version);
  case WAVE64_NOT_LINKED: throw input_error("the code object is not linked; link it with ld.lld -shared");
  case WAVE64_BAD_SEGMENTS:
    throw input_error("the code object is damaged: its segments overlap, or there are more than 256");
  case WAVE64_UNSUPPORTED_RELOCATION:
    throw input_error("relocation type {} is not a supported dynamic relocation", code.error_value);
  case WAVE64_BAD_RELOCATION:
    throw input_error("the code object is damaged: the relocation at {:#x} is outside the image, or has no symbol",
                      code.error_value);
  case WAVE64_UNDEFINED_SYMBOL:
    throw input_error("the code object uses \"{}\", which it does not define", to_string_view(code.error_symbol));
  default: throw input_error("{}", wave64_describe_result(result));
  }
}

using kernel_map = std::map<std::string_view, kernel>;

void store_driver_kernel(void* context, wave64_bytes /*name*/, const wave64_kernel* driver_kernel) {
  kernel_map& by_symbol = *static_cast<kernel_map*>(context);
  const auto found = by_symbol.find(to_string_view(driver_kernel->symbol));
  if (found != by_symbol.end()) found->second.driver_kernel = *driver_kernel;
}

void check_driver_result(wave64_result result) {
  if (result != WAVE64_OK) throw input_error("{}", wave64_describe_result(result));
}

/// True for a function that is `static` or in an anonymous namespace.
bool has_internal_linkage(std::string_view mangled_name) {
  if (mangled_name.starts_with("_ZL") || mangled_name.find("_GLOBAL__N_") != std::string_view::npos) return true;
  if (!mangled_name.starts_with("_ZN")) return false;
  // Each enclosing namespace is a length and a name. An L precedes a static function's.
  for (std::string_view rest = mangled_name.substr(3);;) {
    std::size_t length = 0;
    const char* const name = std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr;
    if (length == 0) return rest.starts_with('L');
    rest.remove_prefix(static_cast<std::size_t>(name - rest.data()));
    rest.remove_prefix(std::min(length, rest.size()));
  }
}

template <class Predicate>
std::vector<kernel_location> find_matching_kernels(std::span<const code_object> objects, Predicate matches) {
  std::vector<kernel_location> locations;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    for (const kernel& candidate : objects[index].kernels()) {
      if (matches(candidate.name)) locations.push_back({index, &candidate});
    }
  }
  return locations;
}

std::set<std::string_view> get_distinct_names(const std::vector<kernel_location>& locations) {
  std::set<std::string_view> names;
  for (const kernel_location& location : locations) names.insert(location.definition->name);
  return names;
}

}  // namespace

code_object::code_object(elf_file file) : elf_(std::move(file)) {
  const wave64_result result = wave64_code_open(&code_, elf_.storage->data(), elf_.storage->size());
  if (result != WAVE64_OK) throw_open_error(result, code_);
  find_kernels();
}

kernel_descriptor code_object::read_descriptor(const elf_symbol& symbol) const {
  const auto next_segment = std::ranges::upper_bound(elf_.segments, symbol.address, {}, &elf_segment::address);
  if (next_segment != elf_.segments.begin()) {
    const elf_segment& segment = *std::prev(next_segment);
    const u64 offset = symbol.address - segment.address;
    if (offset < segment.bytes.size() && sizeof(kernel_descriptor) <= segment.bytes.size() - offset) {
      std::array<char, sizeof(kernel_descriptor)> bytes{};
      segment.bytes.copy(bytes.data(), bytes.size(), offset);
      return std::bit_cast<kernel_descriptor>(bytes);
    }
  }
  throw input_error("the code object is damaged: the descriptor \"{}\" is outside the image", symbol.name);
}

void code_object::find_kernels() {
  constexpr std::string_view suffix = ".kd";
  kernel_map by_symbol;
  for (const elf_symbol& symbol : elf_.symbols) {
    if (!symbol.name.ends_with(suffix)) continue;
    kernel& entry = by_symbol[symbol.name];
    entry.name = symbol.name.substr(0, symbol.name.size() - suffix.size());
    entry.descriptor = read_descriptor(symbol);
    entry.descriptor_offset = symbol.address;
    entry.kernarg_size = entry.descriptor.kernarg_size;
  }
  for (const std::string_view note : elf_.metadata) apply_metadata(note, by_symbol);
  check_driver_result(wave64_code_visit_kernels(&code_, store_driver_kernel, &by_symbol));
  for (auto& [symbol, entry] : by_symbol) {
    check_driver_result(wave64_code_read_descriptor(&code_, entry.descriptor_offset, &entry.driver_kernel));
    entry.driver_kernel.supports_partial_workgroups |= elf_.compiled_for_partial_workgroups;
    kernels_.push_back(std::move(entry));
  }
  std::ranges::sort(kernels_, {}, &kernel::name);
}

void code_object::load(std::span<std::byte> memory, u64 base) const {
  wave64_code_write_image(&code_, {memory.data(), base});
}

std::vector<code_object> create_code_objects(std::vector<elf_file> files, std::string_view file_name) {
  std::vector<code_object> objects;
  for (elf_file& file : files) with_error_context(file_name, [&] { objects.emplace_back(std::move(file)); });
  return objects;
}

kernel_location find_kernel(std::span<const code_object> objects, std::string_view name) {
  auto matches = find_matching_kernels(objects, [&](const std::string& candidate) { return candidate == name; });
  if (matches.empty()) {
    matches = find_matching_kernels(objects, [&](const std::string& candidate) {
      const std::string source = demangle(candidate);
      return source.starts_with(fmt::format("{}(", name)) || source.starts_with(fmt::format("void {}(", name));
    });
  }
  if (get_distinct_names(matches).size() != 1) {
    const auto all_kernels = find_matching_kernels(objects, [](const std::string& /*candidate*/) { return true; });
    throw input_error("there is no kernel \"{}\"; the kernels are {}", name,
                      format_list(get_distinct_names(all_kernels), std::identity{}));
  }
  // With external linkage, as of a template instantiation, all definitions are equivalent.
  if (matches.size() > 1 && has_internal_linkage(matches.front().definition->name)) {
    throw input_error(R"(kernel "{}" is defined in code objects {}; select one with "code_object" in the dispatch)",
                      name, format_list(matches, [](const auto& match) { return std::to_string(match.object_index); }));
  }
  return matches.front();
}

std::string demangle(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : name;
}

}  // namespace wave64
