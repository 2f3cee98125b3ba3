#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/options/code_options.h>

namespace wave64 {
namespace {

void print_resources(const kernel& kernel_info) {
  if (kernel_info.has_metadata) {
    const std::string agprs =
        kernel_info.agpr_count > 0 ? fmt::format(" ({} of them AGPRs)", kernel_info.agpr_count) : "";
    fmt::print("  registers   {} SGPRs, {} VGPRs{}\n", kernel_info.sgpr_count, kernel_info.vgpr_count, agprs);
  }
  fmt::print("  LDS         {} bytes\n", kernel_info.descriptor.group_segment_fixed_size);
  fmt::print("  scratch     {} bytes a work-item{}\n", kernel_info.descriptor.private_segment_fixed_size,
             kernel_info.dynamic_stack ? ", and a dynamic stack" : "");
  if (const auto size = kernel_info.required_workgroup) {
    fmt::print("  work-group  exactly {} x {} x {}\n", (*size)[0], (*size)[1], (*size)[2]);
  } else {
    fmt::print("  work-group  at most {}\n", kernel_info.max_workgroup);
  }
}

void print_parameters(const kernel& kernel_info) {
  fmt::print("  arguments   {} bytes{}\n", kernel_info.kernarg_size,
             kernel_info.has_metadata ? "" : ", not described by metadata");
  if (!kernel_info.parameters.empty()) fmt::print("    offset  size  kind\n");
  for (const kernel_parameter& parameter : kernel_info.parameters) {
    std::string line = fmt::format("    {:6}  {:4}  {:24}{} {}", parameter.offset, parameter.size, parameter.kind,
                                   parameter.type_name, parameter.name);
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{}\n", escape_control_chars(line));
  }
}

void print_code_object(const code_object& code) {
  fmt::print("{}, code object v{}, {} bytes when loaded\n", code.elf().id.to_string(), code.elf().version,
             code.image_size());
  for (const kernel& kernel_info : code.kernels()) {
    fmt::print("\nkernel {}\n", escape_control_chars(kernel_info.name));
    if (const std::string source = demangle(kernel_info.name); source != kernel_info.name) {
      fmt::print("  source      {}\n", escape_control_chars(source));
    }
    fmt::print("  entry       {:#x}\n", kernel_info.get_entry_offset());
    print_resources(kernel_info);
    print_parameters(kernel_info);
  }
}

int print_info(const code_options& options) {
  const std::vector<code_object> objects = create_code_objects(options.read_elf(), options.get_path());
  for (std::size_t index = 0; index < objects.size(); ++index) {
    if (objects.size() > 1) fmt::print("{}Code object {}: ", index == 0 ? "" : "\n", index);
    print_code_object(objects[index]);
  }
  return success;
}

}  // namespace

command define_info(CLI::App& app) {
  return [options = std::make_shared<code_options>(app)] { return print_info(*options); };
}

}  // namespace wave64
