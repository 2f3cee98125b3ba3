// ELF files and offload bundles, through all processing by `disasm`, `info` and `run` before a launch. The
// C driver also gets each input directly, without the checks that libelf makes first.
#include <wave64/platform/loader/code_object.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/loader/kernel_arguments.h>
#include <wave64/platform/loader/listing.h>
#include <wave64/platform/loader/loaded_code.h>
#include <wave64/tests/fuzz/harness.h>
#include <wave64/tests/support/driver_loader.h>

namespace wave64::test {
namespace {

std::vector<kernel_argument> make_arguments(const kernel& code) {
  std::vector<kernel_argument> arguments;
  for (const kernel_parameter& parameter : code.parameters) {
    if (parameter.kind == "global_buffer") arguments.emplace_back(pointer_argument{64});
    if (parameter.kind == "dynamic_shared_pointer") arguments.emplace_back(lds_argument{16});
    if (parameter.kind == "by_value") arguments.emplace_back(value_argument{std::vector<std::byte>(parameter.size)});
  }
  return arguments;
}

}  // namespace

void fuzz(std::string_view input) {
  load_with_driver(input, "k");
  static std::FILE* const null_file = std::fopen("/dev/null", "w");
  elf_file file = parse_code_objects(std::string(input), {}).front();
  print_listing(null_file, file);
  const code_object code(std::move(file));
  // A larger image is legal, and would only cost time.
  if (code.image_size() < 1 << 20) {
    std::vector<std::byte> image(code.image_size());
    code.load(image, 0x10000);
  }
  const loaded_code loaded{&code.elf(), 0};
  for (const kernel& entry : code.kernels()) {
    loaded.get_kernel_name(entry.descriptor_offset);
    loaded.format_location(entry.get_entry_offset());
    loaded.read_instruction_words(entry.get_entry_offset());
  }
  for (const kernel& entry : code.kernels()) pack_launch(entry, {}, make_arguments(entry));
  find_kernel({&code, 1}, "add<int>");
}

}  // namespace wave64::test
