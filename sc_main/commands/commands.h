// The subcommands of `wave64`. Each declares its options, and returns the action to run after parsing.
#pragma once

#include <functional>

#include <CLI/App.hpp>

#include <wave64/sc_main/output/report.h>

namespace wave64 {

/// Returns the exit status. It may throw an input_error, which results in `bad_input`.
using command = std::function<int()>;

command define_registers(CLI::App& app);
command define_run(CLI::App& app);
command define_exec(CLI::App& app);
command define_vm(CLI::App& app);
command define_serve(CLI::App& app);
command define_guest_files(CLI::App& app);
command define_disasm(CLI::App& app);
command define_info(CLI::App& app);
command define_cosim(CLI::App& app);
command define_regress(CLI::App& app);
command define_verilate(CLI::App& app);

}  // namespace wave64
