#include <sstream>

#include <CLI/App.hpp>

#include <wave64/models/cu/cu_config.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/options/debug_options.h>
#include <wave64/sc_main/options/parse_unsigned.h>

namespace wave64 {
namespace {

u32 parse_bounded_u32(u32 max, std::string_view option, const std::string& text) {
  const u64 number = parse_unsigned(option, text, 0);
  if (number > max) throw input_error("{} is {}; expected at most {}", option, number, max);
  return static_cast<u32>(number);
}

std::array<u32, 3> parse_workgroup_id(const std::string& text) {
  std::array<u32, 3> id{};
  std::istringstream fields(text + ",");
  std::string field;
  for (std::size_t axis = 0; std::getline(fields, field, ','); ++axis) {
    if (axis == id.size()) throw input_error("--trace-workgroup: \"{}\" has more than three numbers", text);
    id.at(axis) = parse_bounded_u32(~u32{0}, "--trace-workgroup", field);
  }
  return id;
}

}  // namespace

void debug_options::add_options(CLI::App& app) {
  constexpr u32 max_wave_index = max_workgroup_size / wave_size - 1;
  CLI::Option* const trace_option = app.get_option("--trace");
  app.add_flag("--trace-instructions", trace_all, "Also log each instruction, and what it wrote")->needs(trace_option);
  app.add_option("--trace-kernel", kernel, "Log the instructions of this kernel")
      ->type_name("NAME")
      ->needs(trace_option);
  app.add_option_function<std::string>(
         "--trace-workgroup", [this](const std::string& text) { workgroup = parse_workgroup_id(text); },
         "Log the instructions of this work-group")
      ->type_name("X[,Y[,Z]]")
      ->needs(trace_option);
  app.add_option_function<std::string>(
         "--trace-wave",
         [this](const std::string& text) { wave = parse_bounded_u32(max_wave_index, "--trace-wave", text); },
         "Log the instructions of the wave with this number in its work-group")
      ->type_name("N")
      ->needs(trace_option);
  app.add_flag("--check", check, "Look for bugs in the kernels: see docs/debugging.md");
}

void debug_options::reject_if_enabled(std::string_view conflicting_option) const {
  if (check || traces_instructions())
    throw input_error("{} cannot be used with {}", check ? "--check" : "a trace of instructions", conflicting_option);
}

}  // namespace wave64
