#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <systemc>

#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/commands/commands.h>

namespace wave64 {
namespace {

struct subcommand {
  const char* name;
  const char* summary;
  const char* example;
  command (*define)(CLI::App&);
};

constexpr std::array subcommands{
    subcommand{"run", "Run a job's kernels, and check or save their results", "job.json --gpu mi210 --stats stats.json",
               define_run},
    subcommand{"exec", "Run an unmodified ROCm program on the model", "--gpu gfx90a -- ./my_hip_program 1024",
               define_exec},
    subcommand{"vm", "Run a program in a Linux guest, whose amdgpu driver controls the model",
               "--gpu gfx90a -- ./my_hip_program 1024", define_vm},
    subcommand{"serve", "Serve the PCI device to your own QEMU", "--vfio-user gpu.sock --gpu gfx90a", define_serve},
    subcommand{"guest-files", "Write the firmware files and module options that your own guest needs",
               "guest_root --gpu gfx90a", define_guest_files},
    subcommand{"disasm", "Print a code object's instructions as llvm-objdump does", "saxpy.cl --gpu gfx90a",
               define_disasm},
    subcommand{"info", "Print a code object's target, kernels, arguments and resources", "saxpy.hsaco", define_info},
    subcommand{"cosim", "Check RTL atomic units against the model, with random traffic", "--unit l2 --rtl my_unit.sv",
               define_cosim},
    subcommand{"regress", "Run cosim for a range of seeds, and merge their coverage into reports",
               "--seeds 1-2 --output-directory results --no-code-coverage --transactions 500 --rtl my_unit.sv",
               define_regress},
    subcommand{"verilate", "Build RTL atomic units into a library for --rtl", "my_unit.sv -o units.so",
               define_verilate},
    subcommand{"registers", "Print the GPU's register map", "--systemrdl", define_registers},
};

int run_command_line(int argc, char** argv) {
  using std::string_view_literals::operator""sv;
  CLI::App app("A SystemC/TLM-2.0 model of an AMD GCN/CDNA GPU", "wave64");
  app.set_version_flag("--version", "wave64 " WAVE64_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(36);
  app.footer("Exit status: 0 done, 1 wrong result, 2 bad input, 3 the GPU faulted or was stopped.");
  std::vector<std::pair<CLI::App*, command>> actions;
  for (const subcommand& entry : subcommands) {
    CLI::App* const parser = app.add_subcommand(entry.name, entry.summary);
    parser->footer(fmt::format("Example:\n  wave64 {} {}", entry.name, entry.example));
    actions.emplace_back(parser, entry.define(*parser));
  }
  // The parser would find options and lists among the program's arguments, so those bypass it.
  char** const end = argv + argc;
  const bool takes_program = argc > 1 && (argv[1] == "exec"sv || argv[1] == "vm"sv);
  char** const program = takes_program ? std::find(argv, end, "--"sv) : end;
  try {
    app.parse(static_cast<int>(program - argv), argv);
    if (program != end)
      app.get_subcommand(argv[1])->get_option("PROGRAM")->add_result(std::vector<std::string>(program + 1, end));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto selected = app.get_subcommands();
    throw input_error("{}\nSee wave64 {}--help", error.what(), selected.empty() ? "" : selected[0]->get_name() + " ");
  }
  for (const auto& [parser, action] : actions) {
    if (parser->parsed()) return action();
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

}  // namespace
}  // namespace wave64

int sc_main(int argc, char** argv) { return wave64::run_and_report(wave64::run_command_line, argc, argv); }

// sc_elab_and_sim would print a banner, and the variable that suppresses it would be inherited by child programs.
int main(int argc, char** argv) { return sc_main(argc, argv); }
