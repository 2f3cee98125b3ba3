#include <algorithm>
#include <cctype>
#include <sstream>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/embedded_sources.h>
#include <wave64/rtl_cosim/verilator/user_rtl.h>

namespace wave64::cosim {
namespace {

constexpr u64 max_rtl_file_bytes = u64{256} << 20;

/// The names that follow `keyword`.
std::set<std::string> find_declared_names(std::string text, std::string_view keyword) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::set<std::string> names;
  std::istringstream words(text);
  bool name_is_next = false;
  for (std::string word; words >> word;) {
    if (name_is_next && (word == "automatic" || word == "static")) continue;
    if (name_is_next) names.insert(word);
    name_is_next = word == keyword;
  }
  return names;
}

}  // namespace

user_rtl::user_rtl(const rtl_project& project) : files_(project.rtl_files) {
  append(options_, project.include_directories, "-I");
  append(options_, project.defines, "-D");
  append(options_, project.verilator_options);
  if (files_.empty()) return;
  // Regardless of the argument order, a copy of wave64_alu_pkg must precede the modules that use it.
  std::ranges::stable_partition(files_, [](const std::string& file) {
    return find_declared_names(read_file(file, max_rtl_file_bytes), "package").contains("wave64_alu_pkg");
  });

  string_list arguments{"-E", "-Wno-fatal", "--relative-includes"};
  append(arguments, options_);
  append(arguments, files_);
  preprocessed_text_ = run_verilator(arguments);
  defined_names_ = find_declared_names(preprocessed_text_, "module");
  defined_names_.merge(find_declared_names(preprocessed_text_, "package"));
  if (project.tops.empty() &&
      std::ranges::none_of(all_unit_kinds, [&](atomic_unit_kind kind) { return overrides_unit(kind); })) {
    throw input_error(
        "the RTL defines neither {} nor {}, nor any of their submodules; it defines: {}. --top selects a module of "
        "another name",
        get_top_module(atomic_unit_kind::lds), get_top_module(atomic_unit_kind::l2),
        format_list(defined_names_, std::identity{}));
  }
}

bool user_rtl::overrides_file(std::string_view embedded_file) const {
  return embedded_file.ends_with(".sv") && defined_names_.contains(std::filesystem::path(embedded_file).stem());
}

bool user_rtl::overrides_unit(atomic_unit_kind kind) const {
  const std::string other_unit_prefix = kind == atomic_unit_kind::lds ? "wave64_l2_" : "wave64_lds_";
  return std::ranges::any_of(get_embedded_sources(), [&](const embedded_source& embedded) {
    return overrides_file(embedded.name) && !embedded.name.starts_with(other_unit_prefix);
  });
}

}  // namespace wave64::cosim
