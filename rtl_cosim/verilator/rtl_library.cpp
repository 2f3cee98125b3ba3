#include <algorithm>
#include <future>
#include <set>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/verilator/build_cache.h>
#include <wave64/rtl_cosim/verilator/embedded_sources.h>
#include <wave64/rtl_cosim/verilator/rtl_library.h>
#include <wave64/rtl_cosim/verilator/unit_selection.h>

namespace wave64::cosim {
namespace {

namespace fs = std::filesystem;

rtl_project read_project(const rtl_build& build) {
  rtl_project project;
  for (const std::string& directory : build.include_directories) project.add_include_directory(directory);
  for (const std::string& list : build.file_lists) project.add_file_list(list);
  if (!build.file_lists.empty() && project.rtl_files.empty() && build.files.empty())
    throw input_error("{} lists no RTL file", build.file_lists.front());
  for (const std::string& file : build.files) project.add_file(file);
  project.add_verilator_options(build.verilator_options);
  // The command line overrides the lists.
  append(project.defines, build.defines);
  append(project.parameters, build.parameters);
  if (!build.tops.empty()) project.tops = build.tops;
  return project;
}

fs::path extract_embedded_sources() {
  std::string text;
  for (const embedded_source& embedded : get_embedded_sources()) text += embedded.text;
  return get_or_build(make_cache_key("sources", text), [](const fs::path& directory) {
    fs::create_directory(directory);
    for (const embedded_source& embedded : get_embedded_sources()) write_file(directory / embedded.name, embedded.text);
  });
}

class library_builder {
public:
  explicit library_builder(const rtl_build& build) : build_(build) {}

  fs::path build_library() {
    std::string inputs = toolchain_key_ + join_arguments(project_.linker_options) + std::to_string(build_.operations);
    for (const auto& [kind, unit] : units_) inputs += get_unit_key(unit);
    for (const std::string& source : project_.dpi_sources) inputs += get_dpi_key(source);
    for (const std::string& file : project_.link_inputs) inputs += file + read_file(file);
    return get_or_build(make_cache_key("units", inputs, ".so"),
                        [&](const fs::path& output_path) { link(output_path); });
  }

private:
  static std::string get_unit_key(const verilated_unit_sources& unit) {
    return unit.top.directory.string() + unit.port_macros;
  }

  /// The preprocessed text covers the headers that the source includes.
  std::string get_dpi_key(const std::string& source) {
    string_list arguments = get_dpi_arguments(source);
    arguments.emplace_back("-E");
    return join_arguments(arguments) + run_compiler(arguments);
  }

  const fs::path& get_verilator_root() {
    if (verilator_root_.empty()) {
      const std::string root = run_verilator({"--getenv", "VERILATOR_ROOT"});
      verilator_root_ = root.substr(0, root.find('\n'));
    }
    return verilator_root_;
  }

  string_list get_common_arguments() {
    const fs::path include_directory = get_verilator_root() / "include";
    return {"-w", "-fmax-errors=10", "-fPIC", "-fvisibility=hidden",
            "-I", include_directory, "-I",    include_directory / "vltstd"};
  }

  string_list get_dpi_arguments(const std::string& source) {
    string_list arguments = get_common_arguments();
    arguments.emplace_back("-O2");
    for (const auto& [kind, unit] : units_) append(arguments, {"-I", unit.top.directory});
    append(arguments, project_.include_directories, "-I");
    append(arguments, source.ends_with(".c") ? string_list{"-x", "c"} : string_list{"-std=c++17", "-x", "c++"});
    append(arguments, project_.compiler_options);
    arguments.push_back(source);
    return arguments;
  }

  void compile_glue(const fs::path& source, const fs::path& object, const string_list& extra_arguments) {
    string_list arguments = get_common_arguments();
    append(arguments, {"-std=c++17", "-I", sources_, "-c", source, "-o", object});
    append(arguments, extra_arguments);
    run_compiler(arguments);
  }

  /// One translation unit holds the generated code and the glue, so that the model's `eval` can be inlined.
  void compile_unit(const verilated_unit_sources& unit, const fs::path& object) {
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(unit.top.directory)) {
      if (entry.path().extension() == ".cpp") names.insert(entry.path().filename());
    }
    std::string text = unit.port_macros + fmt::format("#define WAVE64_CLASS {}\n", unit.top.class_name);
    for (const std::string& name : names) text += fmt::format("#include \"{}\"\n", name);
    const temporary_directory directory;
    write_file(directory / "unity.cc", text + "#include \"unit.cpp\"\n");
    // Toggle points multiply the size of the code, and so the time to optimise it.
    const char* const optimization = build_.toggle_coverage ? "-O1" : "-O2";
    compile_glue(directory / "unity.cc", object,
                 {"-I", unit.top.directory, optimization, fmt::format("-DVM_TRACE={:d}", build_.waves),
                  fmt::format("-DVM_COVERAGE={:d}", build_.line_coverage || build_.toggle_coverage)});
  }

  fs::path build_object(const std::string& stem, const std::string& inputs,
                        const std::function<void(const fs::path&)>& compile) const {
    return get_or_build(make_cache_key(stem, toolchain_key_ + inputs, ".o"), compile);
  }

  fs::path build_operations_object() {
    return build_object("operations", std::to_string(build_.operations), [&](const fs::path& object) {
      compile_glue(sources_ / "operations.cpp", object, {fmt::format("-DWAVE64_OPERATIONS={}", build_.operations)});
    });
  }

  void link(const fs::path& output_path) {
    build_.notify("building the RTL with Verilator; later runs find it in " + get_cache_directory().string());
    // Later versions of Verilator write FST with the system's LZ4, which a build without waves should not need.
    const bool has_bundled_lz4 = fs::exists(get_verilator_root() / "include/gtkwave/lz4.c");
    const std::string fst_option = fmt::format("-DWAVE64_FST={:d}", has_bundled_lz4 || build_.waves);
    std::future<fs::path> context = std::async(std::launch::async, [&] {
      return build_object("context", fst_option, [&](const fs::path& object) {
        compile_glue(sources_ / "context.cpp", object, {"-O1", fst_option});
      });
    });
    string_list arguments{"-shared", "-Wl,--no-undefined", "-o", output_path};
    for (const auto& entry : units_) {
      arguments.push_back(build_object(name_of(entry.first), get_unit_key(entry.second),
                                       [&](const fs::path& object) { compile_unit(entry.second, object); }));
    }
    for (const std::string& source : project_.dpi_sources) {
      arguments.push_back(build_object("dpi", get_dpi_key(source), [&](const fs::path& object) {
        string_list compiler_arguments = get_dpi_arguments(source);
        append(compiler_arguments, {"-c", "-o", object});
        run_compiler(compiler_arguments);
      }));
    }
    if (build_.operations != all_operations) arguments.push_back(build_operations_object());
    for (const fs::path file : project_.link_inputs)
      append(arguments, {file, "-Xlinker", "-rpath", "-Xlinker", file.parent_path()});
    append(arguments, {context.get(), "-lz"});
    if (build_.waves && !has_bundled_lz4) arguments.emplace_back("-llz4");
    append(arguments, project_.linker_options);
    run_compiler(arguments);
  }

  const rtl_build& build_;
  const rtl_project project_ = read_project(build_);
  const std::string version_ = run_verilator({"--version"});
  const fs::path sources_ = extract_embedded_sources();
  const std::string toolchain_key_ = join_arguments({version_, get_compiler_name(), sources_.filename()});
  const std::map<atomic_unit_kind, verilated_unit_sources> units_ =
      verilate_units(build_, project_, sources_, version_);
  fs::path verilator_root_;
};

}  // namespace

std::filesystem::path build_rtl_library(const rtl_build& build) {
  if (!build.is_prebuilt()) return library_builder(build).build_library();
  if (build.has_source_options() || build.line_coverage) {
    throw input_error("{} is already built: parameters, line coverage and Verilator's options need the RTL's sources",
                      build.files[0]);
  }
  return std::filesystem::absolute(build.files[0]);
}

}  // namespace wave64::cosim
