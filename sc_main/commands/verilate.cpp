#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/options/rtl_options.h>

namespace wave64 {

command define_verilate(CLI::App& app) {
  const auto options = std::make_shared<rtl_options>();
  const auto library = std::make_shared<std::string>();
  app.add_option("FILE", options->sources.files,
                 "Your SystemVerilog, which replaces the built-in modules of the same names");
  app.add_option("-o,--output", *library, "The library, for --rtl")->type_name("FILE.so")->required();
  options->add_build_options(app);
  const auto waves = std::make_shared<bool>();
  app.add_flag("--waves", *waves, "Enable waveform tracing");
  return [=] {
    if (!library->ends_with(".so")) throw input_error("--output is {}; expected a name that ends in .so", *library);
    with_error_context("--output", [&] { check_writable(*library); });
    cosim::rtl_build build = options->get_build_config();
    build.waves = *waves;
    build.operations = options->get_operations();
    write_file(*library, read_file(cosim::build_rtl_library(build)));
    return success;
  };
}

}  // namespace wave64
