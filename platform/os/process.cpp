#include <algorithm>
#include <chrono>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/process.h>

namespace wave64 {
namespace {

double to_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

}  // namespace

std::vector<std::string> merge_environment(const std::vector<std::string>& overrides) {
  std::vector<std::string> environment = overrides;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    if (std::ranges::none_of(overrides, [&](const std::string& setting) { return setting.starts_with(name); })) {
      environment.emplace_back(inherited);
    }
  }
  return environment;
}

std::vector<char*> make_argv(const std::vector<std::string>& arguments) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](const auto& argument) { return const_cast<char*>(argument.c_str()); });
  return pointers;
}

process_result run_program(const std::vector<std::string>& command, const process_options& options) {
  const memory_file input(options.input);
  const memory_file output;
  const memory_file errors;
  const std::vector<std::string> environment = merge_environment(options.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get_fd(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get_fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.get_fd(), STDERR_FILENO);
  if (!options.working_directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, options.working_directory.c_str());

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int spawn_error = posix_spawnp(&child, command.at(0).c_str(), &actions, nullptr, make_argv(command).data(),
                                       make_argv(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (spawn_error != 0) {
    errno = spawn_error;
    throw_file_error("start", command[0]);
  }

  int status = 0;
  rusage usage{};
  if (TEMP_FAILURE_RETRY(::wait4(child, &status, 0, &usage)) < 0) throw_file_error("wait for", command[0]);
  const std::chrono::duration<double> wall_time = std::chrono::steady_clock::now() - start;
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = output.read_text(),
          .errors = errors.read_text(),
          .wall_seconds = wall_time.count(),
          .cpu_seconds = to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime),
          .peak_bytes = static_cast<u64>(usage.ru_maxrss) * 1024};
}

}  // namespace wave64
