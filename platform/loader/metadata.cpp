#include <wave64/platform/loader/kernel_arguments.h>
#include <wave64/platform/loader/metadata.h>
#include <wave64/platform/os/document.h>

namespace wave64 {
namespace {

u32 read_u32_or(const document& object, std::string_view key, u32 default_value) {
  const auto value = object.find(key);
  return value ? static_cast<u32>(value->as_unsigned(0, std::numeric_limits<u32>::max())) : default_value;
}

std::string read_string_or_empty(const document& object, std::string_view key) {
  const auto value = object.find(key);
  return value ? value->as_string() : "";
}

/// LLVM writes some flags as booleans and some as numbers.
bool read_flag(const document& object, std::string_view key) {
  const auto value = object.find(key);
  return value && (value->type() == document::kind::boolean ? value->as_bool() : value->as_unsigned() != 0);
}

kernel_parameter read_parameter(const document& entry) {
  return {.kind = entry.at(".value_kind").as_string(),
          .name = read_string_or_empty(entry, ".name"),
          .type_name = read_string_or_empty(entry, ".type_name"),
          .offset = static_cast<u32>(entry.at(".offset").as_unsigned(0, max_kernarg_bytes)),
          .size = static_cast<u32>(entry.at(".size").as_unsigned(0, max_kernarg_bytes))};
}

void read_kernel(const document& entry, kernel& result) {
  result.has_metadata = true;
  result.name = entry.at(".name").as_string();
  result.kernarg_size = static_cast<u32>(entry.at(".kernarg_segment_size").as_unsigned(0, max_kernarg_bytes));
  result.max_workgroup = read_u32_or(entry, ".max_flat_workgroup_size", max_workgroup_size);
  result.dynamic_stack = read_flag(entry, ".uses_dynamic_stack");
  result.sgpr_count = read_u32_or(entry, ".sgpr_count", 0);
  result.vgpr_count = read_u32_or(entry, ".vgpr_count", 0);
  result.agpr_count = read_u32_or(entry, ".agpr_count", 0);
  if (const auto required = entry.find(".reqd_workgroup_size")) {
    const std::vector<document> sizes = required->get_elements();
    if (sizes.size() != 3) required->fail("expected 3 sizes, found {}", sizes.size());
    std::array<u32, 3> workgroup{};
    for (std::size_t d = 0; d < 3; ++d) workgroup.at(d) = static_cast<u32>(sizes[d].as_unsigned(0, 1 << 16));
    if (workgroup != std::array<u32, 3>{}) result.required_workgroup = workgroup;
  }
  if (const auto parameters = entry.find(".args")) {
    for (const document& parameter : parameters->get_elements()) result.parameters.push_back(read_parameter(parameter));
  }
}

}  // namespace

void apply_metadata(std::string_view note, std::map<std::string_view, kernel>& kernels) {
  for (const document& entry : document::from_msgpack(note, "metadata").at("amdhsa.kernels").get_elements()) {
    const document symbol = entry.at(".symbol");
    const auto found = kernels.find(symbol.as_string());
    if (found == kernels.end()) symbol.fail("there is no kernel descriptor \"{}\"", symbol.as_string());
    read_kernel(entry, found->second);
  }
}

}  // namespace wave64
