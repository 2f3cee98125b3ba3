#include <algorithm>

#include <wave64/models/gpu_config.h>
#include <wave64/models/isa/device_lookup.h>
#include <wave64/platform/loader/target_id.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/text.h>

namespace wave64 {
namespace {

// From LLVM's AMDGPUUsage, "AMDGPU EF_AMDGPU_MACH Values": what follows "gfx". An empty string is a reserved value.
constexpr u32 first_machine_number = 0x20;
// clang-format off
constexpr std::array<std::string_view, 64> processor_suffixes{
    "600",  "601",        "700",          "701",          "702",        "703",  "704",  "",
    "801",  "802",        "803",          "810",          "900",        "902",  "904",  "906",
    "908",  "909",        "90c",          "1010",         "1011",       "1012", "1030", "1031",
    "1032", "1033",       "602",          "705",          "805",        "1035", "1034", "90a",
    "940",  "1100",       "1013",         "1150",         "1103",       "1036", "1101", "1102",
    "1200", "1250",       "1151",         "941",          "942",        "",     "1201", "950",
    "1310", "9-generic",  "10-1-generic", "10-3-generic", "11-generic", "1152", "",     "1154",
    "1153", "12-generic", "1251",         "12-5-generic", "1172",       "1170", "1171", "9-4-generic"};
// clang-format on

bool are_compatible(feature_setting first, feature_setting second) {
  return !is_specified(first) || !is_specified(second) || first == second;
}

std::string format_feature(std::string_view feature, feature_setting setting) {
  return is_specified(setting) ? fmt::format(":{}{}", feature, setting == feature_setting::on ? '+' : '-') : "";
}

}  // namespace

std::string gpu_request::to_string() const {
  if (!target) return "a target that is modelled" + format_feature("sramecc", sram_ecc);
  return code_target{std::string(isa::to_string(*target)),
                     has_feature(*target, feature::sram_ecc) ? sram_ecc : feature_setting::any, xnack}
      .to_string();
}

std::string code_target::to_string() const {
  return processor + format_feature("sramecc", sram_ecc) + format_feature("xnack", xnack);
}

std::optional<isa::target> code_target::find_compatible_target(const gpu_request& gpu) const {
  if (!are_compatible(sram_ecc, gpu.sram_ecc) || !are_compatible(xnack, gpu.xnack)) return std::nullopt;
  for (const isa::target target : isa::all_targets) {
    if (target != gpu.target.value_or(target)) continue;
    const device_description& device = isa::get_device(target);
    if (processor == device.target_name || (!processor.empty() && processor == device.generic_target_name))
      return target;
  }
  return std::nullopt;
}

std::optional<code_target> parse_target_id(std::string_view text) {
  code_target result{std::string(text.substr(0, text.find(':')))};
  for (text.remove_prefix(result.processor.size()); !text.empty();) {
    const std::string_view feature = text.substr(0, text.find(':', 1));
    text.remove_prefix(feature.size());
    const std::string_view name = feature.substr(0, feature.size() - 1);
    feature_setting* const setting = name == ":sramecc" ? &result.sram_ecc : name == ":xnack" ? &result.xnack : nullptr;
    if (setting == nullptr || is_specified(*setting) || (feature.back() != '+' && feature.back() != '-')) {
      return std::nullopt;
    }
    *setting = to_feature_setting(feature.back() == '+');
  }
  return result;
}

gpu_request parse_gpu_name(std::string_view name) {
  // rocminfo prints a target ID after the triple.
  constexpr std::string_view triple = "amdgcn-amd-amdhsa--";
  const std::string text = to_lower_case(name);
  const std::optional<code_target> id = parse_target_id(text.substr(text.starts_with(triple) ? triple.size() : 0));
  if (!id) {
    throw input_error(R"(GPU "{}" has invalid features; expected :sramecc and :xnack at most once, each with + or -)",
                      name);
  }
  const std::vector<std::string_view> names = gpu_names();
  if (std::ranges::count(names, id->processor) == 0) {
    throw input_error("unknown GPU \"{}\"; the GPUs are {}", name, format_list(names, std::identity{}));
  }
  const isa::target target = gpu_named(id->processor).value().cu.target;
  const auto check_feature = [&](std::string_view feature_name, feature_setting setting, bool is_supported) {
    if (is_specified(setting) && !is_supported) {
      throw input_error("GPU \"{}\": {} has no feature {}", name, isa::to_string(target), feature_name);
    }
    return setting;
  };
  gpu_request result(target);
  result.sram_ecc = check_feature("sramecc", id->sram_ecc, has_feature(target, feature::sram_ecc));
  result.xnack = check_feature("xnack", id->xnack, has_feature(target, feature::xnack));
  return result;
}

std::string get_processor_name(u32 machine_number) {
  const u32 index = machine_number - first_machine_number;
  if (index >= processor_suffixes.size() || processor_suffixes.at(index).empty()) {
    return fmt::format("an unknown processor (EF_AMDGPU_MACH {:#x})", machine_number);
  }
  return fmt::format("gfx{}", processor_suffixes.at(index));
}

}  // namespace wave64
