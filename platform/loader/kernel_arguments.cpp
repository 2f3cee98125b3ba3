#include <algorithm>

#include <wave64/platform/driver/launch.h>
#include <wave64/platform/loader/kernel_arguments.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {
namespace {

static_assert(default_group_aperture >> 32 == WAVE64_GROUP_APERTURE_HIGH &&
              default_scratch_aperture >> 32 == WAVE64_SCRATCH_APERTURE_HIGH);

std::string format_parameter(const kernel_parameter& parameter) {
  std::string text = parameter.type_name.empty() ? parameter.kind : parameter.type_name;
  return parameter.name.empty() ? text : text + " " + parameter.name;
}

[[noreturn]] void throw_partial_workgroup_error(const kernel& code, const launch_geometry& geometry) {
  std::array<u32, 3> uniform_grid{};
  for (std::size_t d = 0; d < 3; ++d) {
    const u64 size = geometry.workgroup.at(d);
    const u64 rounded_up = (geometry.grid.at(d) + size - 1) / size * size;
    uniform_grid.at(d) = static_cast<u32>(rounded_up > ~u32{0} ? rounded_up - size : rounded_up);
  }
  const auto format_extent = [&](const std::array<u32, 3>& extent) {
    return format_list(std::span(extent).first(geometry.dimension_count),
                       [](u32 size) { return std::to_string(size); });
  };
  throw input_error(
      "grid [{}] is not a multiple of workgroup [{}], and {} is not known to support a partial work-group; use "
      R"("grid": [{}] if the kernel checks its bounds, or set "allow_partial_workgroup": true)",
      format_extent(geometry.grid), format_extent(geometry.workgroup), code.name, format_extent(uniform_grid));
}

std::string describe_argument_error(wave64_result result, const wave64_parameter& parameter,
                                    const wave64_argument& argument) {
  const std::string_view kind = to_string_view(parameter.kind);
  if (result == WAVE64_UNSUPPORTED_ARGUMENT) return fmt::format("arguments of the kind \"{}\" are not modelled", kind);
  if (result == WAVE64_WRONG_ARGUMENT_SIZE)
    return fmt::format("its size is {} bytes, and {} were given", parameter.size, argument.bytes);
  if (kind == "dynamic_shared_pointer") return "it points to LDS; expected {\"local\": BYTES}";
  if (argument.kind == WAVE64_ARGUMENT_LDS) return "it does not point to LDS";
  return fmt::format("it is a value of {} bytes, not a pointer", parameter.size);
}

[[noreturn]] void throw_launch_error(wave64_result result, const kernel& code, const launch_geometry& geometry,
                                     std::span<const wave64_argument> arguments, const wave64_launch_layout& layout) {
  const auto [x, y, z] = geometry.workgroup;
  const wave64_kernel& limits = code.driver_kernel;
  switch (result) {
  case WAVE64_MISALIGNED_ENTRY:
    throw input_error("the entry point of {} is at {:#x}; expected it to be aligned to 256 bytes (.p2align 8)",
                      code.name, code.get_entry_offset());
  case WAVE64_BAD_GEOMETRY:
    if (x == 0 || y == 0 || z == 0) throw input_error("the work-group is {} x {} x {}; expected sizes >= 1", x, y, z);
    break;
  case WAVE64_WORKGROUP_TOO_LARGE:
    throw input_error("a work-group of {} x {} x {} is too large: the limit is {} work-items {}", x, y, z,
                      limits.max_workgroup,
                      limits.max_workgroup == max_workgroup_size
                          ? "on this GPU"
                          : "for kernel " + code.name + "; the attribute amdgpu_flat_work_group_size raises it");
  case WAVE64_WRONG_WORKGROUP:
    throw input_error("{} requires a work-group of {} x {} x {}", code.name, limits.required_workgroup[0],
                      limits.required_workgroup[1], limits.required_workgroup[2]);
  case WAVE64_PARTIAL_WORKGROUP: throw_partial_workgroup_error(code, geometry);
  case WAVE64_KERNARG_TOO_LARGE: throw input_error("the arguments are over the limit of {} bytes", max_kernarg_bytes);
  case WAVE64_WRONG_ARGUMENT_COUNT: {
    std::vector<kernel_parameter> parameters = code.parameters;
    std::erase_if(parameters, [](const kernel_parameter& parameter) { return parameter.is_hidden(); });
    throw input_error("{} takes {} arguments ({}), and {} were given", code.name, parameters.size(),
                      format_list(parameters, format_parameter), arguments.size());
  }
  case WAVE64_UNSUPPORTED_ARGUMENT:
  case WAVE64_WRONG_ARGUMENT_KIND:
  case WAVE64_WRONG_ARGUMENT_SIZE: {
    const wave64_parameter& parameter = layout.error_parameter;
    const kernel_parameter names{std::string(to_string_view(parameter.kind)),
                                 std::string(to_string_view(parameter.name)),
                                 std::string(to_string_view(parameter.type_name))};
    throw input_error("argument {} of {} ({}): {}", layout.error_index, code.name, format_parameter(names),
                      describe_argument_error(result, parameter, arguments[layout.error_index]));
  }
  default: break;
  }
  throw input_error("{}", wave64_describe_result(result));
}

wave64_argument to_driver_argument(const kernel_argument& argument) {
  if (const auto* pointer = std::get_if<pointer_argument>(&argument)) return wave64_buffer_argument(pointer->address);
  if (const auto* lds = std::get_if<lds_argument>(&argument)) return wave64_lds_argument(lds->bytes);
  const auto& value = std::get<value_argument>(argument);
  wave64_argument result = wave64_value_argument(value.bytes.data(), value.bytes.size());
  result.element_bytes = value.element_size;
  return result;
}

}  // namespace

bool launch_geometry::has_partial_workgroups() const {
  return !std::ranges::equal(grid, workgroup,
                             [](u32 grid_size, u32 group_size) { return grid_size % group_size == 0; });
}

packed_launch pack_launch(const kernel& code, const launch_geometry& geometry,
                          const std::vector<kernel_argument>& arguments, u64 queue_address) {
  std::vector<wave64_argument> driver_arguments(arguments.size());
  std::ranges::transform(arguments, driver_arguments.begin(), to_driver_argument);
  wave64_launch_config config{};
  config.dimensions = geometry.dimension_count;
  std::ranges::copy(geometry.grid, config.grid);
  std::ranges::copy(geometry.workgroup, config.workgroup);
  std::ranges::copy(geometry.offset, config.global_offset);
  config.arguments = driver_arguments.data();
  config.argument_count = static_cast<u32>(arguments.size());
  config.dynamic_lds_bytes = geometry.dynamic_lds;
  config.flags = WAVE64_ALLOW_NULL_SERVICES | WAVE64_ALLOW_INFERRED_LAYOUT;
  if (geometry.allow_partial_workgroup) config.flags |= WAVE64_ALLOW_PARTIAL_WORKGROUP;

  wave64_kernel kernel_at_zero = code.driver_kernel;
  kernel_at_zero.is_loaded = true;
  wave64_launch_layout layout;
  packed_launch launch;
  wave64_result result = wave64_check_launch(&kernel_at_zero, &config, &layout);
  if (result == WAVE64_OK) {
    launch.kernarg.resize(layout.kernarg_bytes);
    config.kernarg.pointer = launch.kernarg.data();
    config.kernarg_capacity = launch.kernarg.size();
    result = wave64_prepare_launch(&kernel_at_zero, &config, queue_address, &launch.packet);
  }
  if (result != WAVE64_OK) throw_launch_error(result, code, geometry, driver_arguments, layout);
  return launch;
}

}  // namespace wave64
