#include <algorithm>
#include <cstdlib>

#include <wave64/models/isa/device_lookup.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/loader/offload_bundle.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/os/text.h>

namespace wave64 {
namespace {

using string_list = std::vector<std::string>;

constexpr u64 max_code_file_bytes = u64{1} << 31;

std::string getenv_or(const char* variable, const char* default_value) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : default_value;
}

bool has_option(const string_list& options, std::string_view option) { return std::ranges::count(options, option) > 0; }

/// The value of the last option that starts with `prefix`, which is the one that clang uses. Empty if there is none.
std::string get_option_value(const string_list& options, std::string_view prefix) {
  std::string value;
  for (const std::string& option : options) {
    if (option.starts_with(prefix)) value = to_lower_case(option.substr(prefix.size()));
  }
  return value;
}

bool is_opencl_source(const std::filesystem::path& path) { return to_lower_case(path.extension().string()) == ".cl"; }

/// The libraries are listed explicitly because Debian's have no gfx942, whose constants are those of gfx940.
string_list get_device_library_flags(isa::target target, const string_list& options) {
  const std::filesystem::path directory = getenv_or("WAVE64_DEVICE_LIBRARIES", WAVE64_DEVICE_LIBRARIES);
  const bool relaxed = has_option(options, "-cl-fast-relaxed-math");
  const auto select_control_library = [&](std::string_view library, std::string_view option, bool implied = false) {
    return fmt::format("oclc_{}_{}", library, implied || has_option(options, option) ? "on" : "off");
  };
  const string_list names{
      "opencl",
      "ocml",
      "ockl",
      select_control_library("daz_opt", "-cl-denorms-are-zero"),
      select_control_library("unsafe_math", "-cl-unsafe-math-optimizations", relaxed),
      select_control_library("finite_only", "-cl-finite-math-only", relaxed),
      select_control_library("correctly_rounded_sqrt", "-cl-fp32-correctly-rounded-divide-sqrt"),
      "oclc_wavefrontsize64_on",
      get_option_value(options, "-mcode-object-version=") == "4" ? "oclc_abi_version_400" : "oclc_abi_version_500",
      fmt::format("oclc_isa_version_{}", isa::get_device(target).ids.device_library_version)};
  string_list flags;
  for (const std::string& name : names) {
    const std::filesystem::path library = directory / (name + ".bc");
    if (!std::filesystem::exists(library)) {
      throw input_error("{} is missing; install rocm-device-libs, or set WAVE64_DEVICE_LIBRARIES", library.string());
    }
    flags.insert(flags.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library.string()});
  }
  return flags;
}

string_list get_opencl_options(gpu_request gpu, string_list options) {
  const isa::target target = gpu.target.value_or(default_target);
  gpu.target = target;
  // Before gfx9, clang 19 converts pointers to the generic address space wrongly in a v5 function that is not inlined.
  if (!has_feature(target, feature::aperture_registers)) options.insert(options.begin(), "-mcode-object-version=4");
  string_list result = get_device_library_flags(target, options);
  result.insert(result.end(), {"-x", "cl", "-mcpu=" + gpu.to_string(), "-O2", "-I."});
  result.insert(result.end(), options.begin(), options.end());
  return result;
}

/// The target IDs in the `.amdgcn_target` directives that are not commented out.
std::vector<code_target> find_assembly_targets(std::string_view text) {
  constexpr std::string_view triple = "\"amdgcn-amd-amdhsa--";
  std::vector<code_target> ids;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::size_t start = line.find(triple);
    if (start >= std::min(line.find("//"), line.find(';'))) continue;
    line.remove_prefix(start + triple.size());
    if (auto id = parse_target_id(line.substr(0, line.find('"')))) ids.push_back(*std::move(id));
  }
  return ids;
}

/// The assembler requires that `-mcpu` repeats the directive, features included. Conditional assembly may have several.
string_list get_assembly_options(std::string_view text, gpu_request gpu, string_list options) {
  const std::vector<code_target> ids = find_assembly_targets(text);
  const auto id = std::ranges::find_if(ids, [&](const code_target& candidate) {
    return !gpu.target || candidate.find_compatible_target(gpu).has_value();
  });
  gpu.target = gpu.target.value_or(default_target);
  options.insert(options.begin(), "-mcpu=" + (id != ids.end() ? id->to_string() : gpu.to_string()));
  if (id != ids.end() && id->is_generic()) options.insert(options.begin(), "-mcode-object-version=6");
  return options;
}

/// Clang reads `input`, which is `source` or a copy of it, and its messages name `source`.
std::string run_clang(const std::filesystem::path& source, const std::filesystem::path& input,
                      const string_list& options) {
  const std::filesystem::path source_path = std::filesystem::absolute(source);
  const std::string input_path = std::filesystem::absolute(input);
  const temporary_directory output_directory;
  string_list command{getenv_or("WAVE64_CLANG", WAVE64_CLANG), "-target", "amdgcn-amd-amdhsa", "-nogpulib", "-w"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {input_path, "-o", std::filesystem::absolute(output_directory / "code")});

  process_result clang = run_program(command, {.working_directory = source_path.parent_path()});
  if (clang.status == 0) return read_file(output_directory / "code");
  if (clang.errors.ends_with('\n')) clang.errors.pop_back();
  std::string messages;
  std::string_view rest = clang.errors;
  for (std::size_t index = 0; (index = rest.find(input_path)) != std::string_view::npos;) {
    messages.append(rest.substr(0, index)).append(source_path.native());
    rest.remove_prefix(index + input_path.size());
  }
  throw input_error("{} does not compile:\n{}{}", source.string(), messages, rest);
}

std::string assemble(const std::filesystem::path& source, const gpu_request& gpu, string_list options) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string text = read_file(source);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw input_error("{} has a UTF-16 byte order mark; expected UTF-8", source.string());
  }
  options = get_assembly_options(text, gpu, std::move(options));
  // Only the preprocessor, which reads `.S`, accepts a byte order mark.
  if (source.extension() == ".S" || !text.starts_with(byte_order_mark)) return run_clang(source, source, options);
  const temporary_directory copy_directory;
  const std::filesystem::path copy = std::filesystem::absolute(copy_directory / source.filename());
  write_file(copy, std::string_view(text).substr(byte_order_mark.size()));
  options.push_back(fmt::format("-fdebug-prefix-map={}={}", copy.parent_path().string(),
                                std::filesystem::absolute(source).parent_path().string()));
  return run_clang(source, copy, options);
}

/// Compiles OpenCL C whose `options` select no version, so that it supports partial work-groups.
std::string compile_for_partial_workgroups(const std::filesystem::path& source, const gpu_request& gpu,
                                           string_list options) {
  try {
    // Clang makes work-groups uniform in OpenCL C 1.2, and only this attribute overrides that.
    string_list extended = options;
    extended.insert(extended.end(), {"-Xclang", "-default-function-attr", "-Xclang", "uniform-work-group-size=false"});
    return compile(source, gpu, extended);
  } catch (const input_error&) {
    // The built-in functions for partial work-groups, such as get_enqueued_local_size, exist only from 2.0.
    options.emplace_back("-cl-std=CL2.0");
    return compile(source, gpu, options);
  }
}

}  // namespace

std::string compile(const std::filesystem::path& source, const gpu_request& gpu, const string_list& options) {
  if (is_opencl_source(source)) return run_clang(source, source, get_opencl_options(gpu, options));
  if (source.extension() == ".s" || source.extension() == ".S") return assemble(source, gpu, options);
  throw input_error("{} is not a code object, OpenCL C (.cl) or assembly (.s)", source.string());
}

std::vector<elf_file> parse_code_objects(std::string bytes, gpu_request gpu) {
  std::vector<elf_file> files;
  if (const auto bundles = is_offload_bundle(bytes) ? std::string_view(bytes) : find_hip_bundles(bytes)) {
    for (std::string& object : extract_code_objects(*bundles, gpu)) files.emplace_back(std::move(object));
  } else {
    files.emplace_back(std::move(bytes));
  }
  for (elf_file& file : files) {
    const std::optional<isa::target> target = file.id.find_compatible_target(gpu);
    if (!target) throw input_error("the code is for {}, and the GPU is {}", file.id.to_string(), gpu.to_string());
    file.target = *target;
  }
  return files;
}

std::vector<elf_file> read_code_objects(const std::filesystem::path& path, const gpu_request& gpu,
                                        const string_list& options, workgroup_sizes sizes) {
  input_file file(path);
  if (file.size() > max_code_file_bytes) {
    throw input_error("{} is over the limit of {} GiB", path.string(), max_code_file_bytes >> 30);
  }
  std::string bytes = file.read_to_end(max_code_file_bytes);
  bool supports_partial = false;
  if (!elf_file::has_elf_magic(bytes) && !is_offload_bundle(bytes)) {
    const std::string standard = get_option_value(options, "-cl-std=");
    supports_partial = sizes == workgroup_sizes::partial && is_opencl_source(path) &&
                       !has_option(options, "-cl-uniform-work-group-size") &&
                       (standard.empty() || standard == "cl2.0" || standard == "cl3.0");
    bytes = supports_partial && standard.empty() ? compile_for_partial_workgroups(path, gpu, options)
                                                 : compile(path, gpu, options);
  }
  std::vector<elf_file> files =
      with_error_context(path.string(), [&] { return parse_code_objects(std::move(bytes), gpu); });
  files.front().compiled_for_partial_workgroups = supports_partial;
  return files;
}

}  // namespace wave64
