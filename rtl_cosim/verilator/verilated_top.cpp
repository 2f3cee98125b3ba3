#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/verilator/build_cache.h>
#include <wave64/rtl_cosim/verilator/verilated_top.h>

namespace wave64::cosim {
namespace {

constexpr const char* missing_parameters_file = "missing_parameters.txt";
constexpr const char* dependency_hash_file = "dependency_hash.txt";

string_list split_words(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

/// Covers every file that Verilator read, including the modules that it found in a search directory. It lists each on a
/// line that starts with S and ends with the quoted path.
std::string hash_dependencies(const std::filesystem::path& directory, const std::string& class_name) {
  std::istringstream lines(read_file(directory / (class_name + "__verFiles.dat")));
  std::string hashes;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("S ") || !line.ends_with('"')) continue;
    line.pop_back();
    const std::filesystem::path path = line.substr(line.rfind(" \"") + 2);
    std::error_code ignored;
    if (is_regular_file(path, ignored) && !path.filename().string().starts_with("verilator_bin"))
      hashes += make_cache_key("", read_file(path));
  }
  return make_cache_key("", hashes);
}

void generate_sources(const verilation& request, const std::string& class_name,
                      const std::filesystem::path& directory) {
  string_list missing_parameters;
  const auto try_verilation = [&] {
    string_list arguments{"--top-module", request.top, "--prefix", class_name, "--Mdir", directory};
    for (const std::string& parameter : request.parameters) {
      if (std::ranges::count(missing_parameters, get_parameter_name(parameter)) == 0)
        arguments.push_back("-G" + parameter);
    }
    append(arguments, request.arguments);
    return try_verilator(arguments);
  };
  process_result run = try_verilation();
  constexpr std::string_view marker = "Parameters from the command line were not found in the design:";
  if (const std::size_t offset = run.errors.find(marker); offset != std::string::npos) {
    const std::size_t start = offset + marker.size();
    const std::string names = run.errors.substr(start, run.errors.find('\n', start) - start);
    missing_parameters = split_words(names);
    run = try_verilation();
  }
  check_verilator_result(run);
  std::string names;
  for (const std::string& name : missing_parameters) names += name + '\n';
  write_file(directory / missing_parameters_file, names);
  write_file(directory / dependency_hash_file, hash_dependencies(directory, class_name));
}

}  // namespace

std::string get_parameter_name(const std::string& assignment) { return assignment.substr(0, assignment.find('=')); }

std::string verilated_top::read_header() const { return read_file(directory / (class_name + ".h")); }

verilated_top verilate_top(const verilation& request) {
  // The usual name, since DPI sources include VTOP__Dpi.h.
  std::string class_name = "V" + request.top;
  std::ranges::replace_if(class_name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  std::string inputs = join_arguments({request.top, request.version, join_arguments(request.arguments),
                                       join_arguments(request.parameters), request.preprocessed_text});
  // The dependencies are known only after a run. If they have changed since, their new hash selects another entry.
  for (;;) {
    const std::filesystem::path directory =
        get_or_build(make_cache_key("verilated", inputs),
                     [&](const std::filesystem::path& path) { generate_sources(request, class_name, path); });
    const std::string hash = hash_dependencies(directory, class_name);
    if (hash == read_file(directory / dependency_hash_file))
      return {directory, class_name, split_words(read_file(directory / missing_parameters_file))};
    inputs += hash;
  }
}

}  // namespace wave64::cosim
