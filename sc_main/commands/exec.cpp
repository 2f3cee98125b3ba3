#include <cstdlib>
#include <unistd.h>

#include <wave64/platform/kfd/topology.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/os/supervisor.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/exec_request.h>
#include <wave64/sc_main/commands/preload.h>
#include <wave64/sc_main/options/simulation_options.h>

namespace wave64 {
namespace {

/// ROCr advertises 128 queues regardless of what the driver reports.
void limit_advertised_queues(const gpu_config& config) {
  // For ROCr's internal kernels: one queue for utilities, and one for each direction of copy when DMA is off.
  constexpr u32 rocr_queue_count = 3;
  const u32 queue_count = std::max(kfd::get_compute_queue_count(config), rocr_queue_count + 1) - rocr_queue_count;
  setenv("HSA_MAX_QUEUES", std::to_string(queue_count).c_str(), 0);
}

/// Files get absolute names, since the program may change its working directory. RTL is built now, and once for all
/// processes.
std::vector<std::string> serialize_options(const CLI::App& app, const simulation_options& options) {
  std::vector<std::string> arguments;
  if (options.uses_rtl())
    arguments.push_back("--rtl=" + options.rtl.build_run(options.rtl.get_build_config()).library.string());
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name();
    if (option->get_positional() || rtl_options::is_build_option(*option)) continue;
    const bool is_file = option->get_type_name().starts_with("FILE");
    for (const std::string& value : option->results()) {
      arguments.push_back(fmt::format("{}={}", name, is_file ? std::filesystem::absolute(value).string() : value));
    }
  }
  return arguments;
}

/// Replaces this process, so the program receives signals, owns the terminal and sets the exit status directly.
[[noreturn]] void exec_program(const std::vector<std::string>& program, const std::vector<std::string>& options,
                               const std::string& failure_marker) {
  std::vector<std::string> settings = get_preload_environment(WAVE64_PRELOAD_FILE);
  for (std::string& setting : settings) putenv(setting.data());
  const std::string request =
      fmt::format(R"({{"pid": {}, "failure_marker": {}, "options": [{}]}})", getpid(), quote_json(failure_marker),
                  options.empty() ? "" : format_list(options, quote_json));
  setenv(exec_request_variable, request.c_str(), 1);
  execvp(program[0].c_str(), make_argv(program).data());
  throw_file_error("start", program[0]);
}

/// Runs the program as a child, so that a mismatch or finding in its descendants fails the run even if it exits with 0.
int supervise(const std::vector<std::string>& program, const std::vector<std::string>& options) {
  std::optional<temporary_directory> directory(std::in_place);
  const std::filesystem::path failure_marker = std::filesystem::absolute(*directory / "failure");
  const std::optional<int> status = fork_and_supervise();
  if (!status) exec_program(program, options, failure_marker);
  if (*status == 0 && std::filesystem::exists(failure_marker)) return wrong_result;
  directory.reset();
  return exit_with_wait_status(*status);
}

int execute(const CLI::App& app, const simulation_options& options) {
  const std::vector<std::string>& program = app.get_option("PROGRAM")->results();
  if (program.empty()) throw input_error("give the program to run, after --");
  limit_advertised_queues(options.configure(options.get_requested_gpu().value_or(gpu_for(default_target))));
  if (options.uses_rtl() || options.debug.check) return supervise(program, serialize_options(app, options));
  exec_program(program, serialize_options(app, options), "");
}

}  // namespace

command define_exec(CLI::App& app) {
  const auto options = std::make_shared<simulation_options>();
  app.add_option("PROGRAM", "After --, with its arguments: see docs/rocm.md");
  options->add_options(app);
  return [=, &app] { return execute(app, *options); };
}

}  // namespace wave64
