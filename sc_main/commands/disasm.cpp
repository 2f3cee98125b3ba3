#include <fmt/core.h>

#include <wave64/platform/loader/listing.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/options/code_options.h>
#include <wave64/sc_main/output/standard_streams.h>

namespace wave64 {

command define_disasm(CLI::App& app) {
  return [options = std::make_shared<code_options>(app)] {
    exit_on_broken_pipe();
    const std::vector<elf_file> files = options->read_elf();
    for (std::size_t index = 0; index < files.size(); ++index) {
      if (files.size() > 1) fmt::print("\nCode object {}: {}\n", index, files[index].id.to_string());
      print_listing(stdout, files[index]);
    }
    return success;
  };
}

}  // namespace wave64
