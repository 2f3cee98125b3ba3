#include <algorithm>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/embedded_sources.h>
#include <wave64/rtl_cosim/verilator/ports.h>
#include <wave64/rtl_cosim/verilator/unit_selection.h>
#include <wave64/rtl_cosim/verilator/user_rtl.h>

namespace wave64::cosim {
namespace {

class unit_selector {
public:
  unit_selector(const rtl_build& build, const rtl_project& project, const std::filesystem::path& embedded_directory,
                const std::string& version)
      : build_(build), project_(project), embedded_directory_(embedded_directory), version_(version) {
    for (const std::string& name : project.tops) {
      verilated_top top = verilate(name, true);
      const atomic_unit_kind kind = infer_unit_kind(build.bus, top.read_header());
      if (!user_tops_.emplace(kind, name).second) {
        throw input_error("the top modules {} and {} both have the ports of the {} unit", user_tops_[kind], name,
                          name_of(kind));
      }
      verilated_tops_.emplace(kind, std::move(top));
    }
  }

  std::map<atomic_unit_kind, verilated_unit_sources> verilate_selected_units() {
    std::map<atomic_unit_kind, verilated_unit_sources> units;
    for (const atomic_unit_kind kind : select_units()) {
      const verilated_top& top = get_verilated_top(kind);
      units[kind] = {top, with_error_context(get_top_name(kind), [&] {
                       return generate_port_macros(kind, build_.bus, get_top_name(kind), top.read_header());
                     })};
    }
    if (build_.bus == bus_protocol::axi5 && build_.units.empty() && !units.contains(atomic_unit_kind::l2))
      throw input_error("--bus axi5 applies to the L2 unit, and the RTL has none");
    for (const std::string& parameter : project_.parameters) check_parameter(get_parameter_name(parameter));
    return units;
  }

private:
  bool is_changed(atomic_unit_kind kind) const { return user_tops_.contains(kind) || sources_.overrides_unit(kind); }

  std::string get_top_name(atomic_unit_kind kind) const {
    return user_tops_.contains(kind) ? user_tops_.at(kind) : get_top_module(kind);
  }

  std::vector<atomic_unit_kind> select_units() const {
    const auto is_requested = [&](atomic_unit_kind kind) {
      return user_tops_.empty() ? sources_.files().empty() || is_changed(kind) : user_tops_.contains(kind);
    };
    std::vector<atomic_unit_kind> units = build_.units;
    if (units.empty()) std::ranges::copy_if(all_unit_kinds, std::back_inserter(units), is_requested);
    if (std::ranges::any_of(units, is_requested)) return units;
    if (user_tops_.empty())
      throw input_error("the RTL defines neither {} nor any of its submodules", get_top_module(units.front()));
    const auto& [kind, name] = *user_tops_.begin();
    throw input_error("{} has the ports of the {} unit; expected those of the {} unit", name, name_of(kind),
                      name_of(units.front()));
  }

  /// A parameter of a unit that is not selected is valid too, so that one command line serves both.
  void check_parameter(const std::string& name) {
    const auto has_parameter = [&](const verilated_top& top) {
      return std::ranges::count(top.missing_parameters, name) == 0;
    };
    if (std::ranges::any_of(verilated_tops_, [&](const auto& entry) { return has_parameter(entry.second); })) return;
    for (const atomic_unit_kind kind : all_unit_kinds) {
      if ((sources_.files().empty() || is_changed(kind)) && has_parameter(get_verilated_top(kind))) return;
    }
    throw input_error("the parameter {} is in none of the top modules: {}", name,
                      format_list(verilated_tops_, [&](const auto& entry) { return get_top_name(entry.first); }));
  }

  const verilated_top& get_verilated_top(atomic_unit_kind kind) {
    if (!verilated_tops_.contains(kind))
      verilated_tops_.emplace(kind, verilate(get_top_module(kind), is_changed(kind) || sources_.files().empty()));
    return verilated_tops_.at(kind);
  }

  verilated_top verilate(const std::string& top, bool uses_project) const {
    // clang-format off
    string_list arguments{"--cc", "-O3", "--assert", "--no-timing", "--timescale-override", "1ns/1ns",
                          "--x-initial", "unique", "--relative-includes", "-Wno-fatal", "-Wno-lint", "-Wno-style"};
    // clang-format on
    if (build_.waves) append(arguments, {"--trace-fst", "--trace-structs"});
    if (build_.line_coverage) arguments.emplace_back("--coverage-line");
    if (build_.toggle_coverage) arguments.emplace_back("--coverage-toggle");
    if (uses_project) append(arguments, sources_.get_verilator_options());

    string_list modules;
    for (const embedded_source& embedded : get_embedded_sources()) {
      if (!embedded.name.ends_with(".sv") || (uses_project && sources_.overrides_file(embedded.name))) continue;
      (embedded.name.ends_with("_pkg.sv") ? arguments : modules).push_back(embedded_directory_ / embedded.name);
    }
    if (uses_project) append(arguments, sources_.files());
    append(arguments, modules);
    return verilate_top(
        {top, arguments, project_.parameters, version_, uses_project ? sources_.get_preprocessed_text() : ""});
  }

  const rtl_build& build_;
  const rtl_project& project_;
  const std::filesystem::path& embedded_directory_;
  const std::string& version_;
  user_rtl sources_{project_};
  std::map<atomic_unit_kind, std::string> user_tops_;
  std::map<atomic_unit_kind, verilated_top> verilated_tops_;
};

}  // namespace

std::map<atomic_unit_kind, verilated_unit_sources> verilate_units(const rtl_build& build, const rtl_project& project,
                                                                  const std::filesystem::path& embedded_directory,
                                                                  const std::string& verilator_version) {
  return unit_selector(build, project, embedded_directory, verilator_version).verilate_selected_units();
}

}  // namespace wave64::cosim
