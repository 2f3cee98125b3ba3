#include <fmt/core.h>

#include <wave64/models/control/registers/register_documents.h>
#include <wave64/models/control/registers/register_fields.h>

namespace wave64 {
namespace {

std::string_view format_access(register_access access) {
  return std::array{"r", "w", "rw"}.at(static_cast<std::size_t>(access));
}

std::string format_markdown_table(bool per_queue) {
  std::string text = "| Offset | Name | Bits | Access | Description |\n|---|---|---|---|---|\n";
  for (const register_info& info : get_registers()) {
    if (info.per_queue != per_queue) continue;
    text += fmt::format("| {:#04x} | **{}** | {} | {} | {} |\n", info.offset, info.name, info.bits,
                        format_access(info.access), info.description);
    for (const declared_field& field : get_fields(info)) {
      const std::string high_bit_prefix = field.bits > 1 ? fmt::format("{}:", field.shift + field.bits - 1) : "";
      text += fmt::format("| | {} | {}{} | | {} |\n", field.name, high_bit_prefix, field.shift, field.description);
      for (const declared_value& value : field.values) {
        text += fmt::format("| | | | | {} `{}`: {} |\n", value.value, value.name, value.description);
      }
    }
  }
  return text;
}

std::string format_systemrdl_register(const register_info& info, std::string_view indent) {
  std::string text;
  const auto append_line = [&](const std::string& content) { text += fmt::format("{}{}\n", indent, content); };
  append_line("reg {");
  append_line(fmt::format("  desc = \"{}\";", info.description));
  append_line(fmt::format("  regwidth = {};", info.bits));
  append_line(fmt::format("  default sw = {};", format_access(info.access)));
  append_line(fmt::format("  default hw = {};", info.access == register_access::read_only ? "w" : "r"));
  const std::vector<declared_field> fields = get_fields(info);
  // A writable field must not span two accesses.
  if (fields.empty())
    append_line(info.bits == 32 ? "  field {} VALUE[31:0];" : "  field {} LOW[31:0]; field {} HIGH[63:32];");
  for (const declared_field& field : fields) {
    std::string encoding;
    if (!field.values.empty()) {
      append_line(fmt::format("  enum {}_e {{", field.name));
      for (const declared_value& value : field.values) {
        append_line(fmt::format("    {} = {} {{ desc = \"{}\"; }};", value.name, value.value, value.description));
      }
      append_line("  };");
      encoding = fmt::format(" encode = {}_e;", field.name);
    }
    append_line(fmt::format("  field {{ desc = \"{}\";{} }} {}[{}:{}];", field.description, encoding, field.name,
                            field.shift + field.bits - 1, field.shift));
  }
  append_line(fmt::format("}} {} @ {:#x};", info.name, info.offset));
  return text;
}

}  // namespace

std::string format_registers_markdown() {
  return fmt::format(
      "### Common registers\n\n{}\n### Queue registers\n\nQueue n's block starts at {:#x} + n × {:#x}.\n\n{}",
      format_markdown_table(false), u32{WAVE64_QUEUE_BLOCKS}, u32{WAVE64_QUEUE_BLOCK_BYTES},
      format_markdown_table(true));
}

std::string format_registers_systemrdl() {
  std::string common;
  std::string queue;
  for (const register_info& info : get_registers()) {
    (info.per_queue ? queue : common) += format_systemrdl_register(info, info.per_queue ? "    " : "  ");
  }
  return fmt::format(
      "// Printed by `wave64 registers --systemrdl`.\naddrmap wave64 {{\n  default accesswidth = 32;\n{}"
      "  regfile {{\n{}  }} QUEUE[{}] @ {:#x} += {:#x};\n}};\n",
      common, queue, u32{WAVE64_MAX_QUEUES}, u32{WAVE64_QUEUE_BLOCKS}, u32{WAVE64_QUEUE_BLOCK_BYTES});
}

}  // namespace wave64
