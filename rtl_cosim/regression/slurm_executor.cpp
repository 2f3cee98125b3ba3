#include <algorithm>
#include <chrono>
#include <thread>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/os/process.h>
#include <wave64/rtl_cosim/json_text.h>
#include <wave64/rtl_cosim/regression/executor.h>
#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/rtl_cosim/verilator/build_cache.h>

namespace wave64::cosim {
namespace {

using namespace std::chrono_literals;

/// Slurm's default MaxArraySize is 1001. With more seeds, each task runs several.
constexpr std::size_t max_task_count = 1000;
/// How many consecutive times `squeue` may fail, as it does while the controller restarts.
constexpr unsigned max_query_failures = 30;

process_result run_slurm_command(const std::vector<std::string>& command) {
  return with_error_context("--executor slurm needs Slurm's commands", [&] { return run_program(command); });
}

/// Its name depends on its contents, so the tasks of an earlier submission keep their own.
std::filesystem::path write_task_file(const seed_job& job, std::span<const u64> seeds, std::size_t task_count) {
  const std::string text =
      fmt::format("{{\"command\": {},\n \"timeout_seconds\": {}, \"task_count\": {},\n \"seeds\": {}}}\n",
                  format_json_lines("[]", job.command, 2, quote_json), job.timeout_seconds, task_count,
                  format_json_lines("[]", seeds, 2, [](u64 seed) { return std::to_string(seed); }));
  std::filesystem::path path = job.directory / make_cache_key("tasks", text, ".json");
  write_file(path, text);
  return path;
}

/// Slurm expands % in the name of an output file, unless the name has a backslash.
std::string escape_filename_pattern(const std::string& path) {
  if (path.find('\\') != std::string::npos)
    throw input_error("Slurm cannot write to a path with a backslash: {}", path);
  std::string pattern;
  for (const char c : path) pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

/// Returns the job's ID.
std::string submit_job_array(const seed_job& job, std::span<const u64> seeds, std::size_t task_count,
                             const executor_options& options) {
  std::filesystem::path script = write_task_file(job, seeds, task_count);
  std::vector<std::string> task_command = options.task_command;
  task_command.push_back(script);
  script.replace_extension(".sh");
  write_file(script, fmt::format("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", format_shell_command(task_command)));

  std::vector<std::string> command{"sbatch", "--job-name=wave64-regress",
                                   "--output=" + escape_filename_pattern(job.directory) + "/slurm-%A_%a.log"};
  command.insert(command.end(), options.sbatch_options.begin(), options.sbatch_options.end());
  const std::string throttle = options.job_count == 0 ? "" : fmt::format("%{}", options.job_count);
  command.insert(command.end(), {"--parsable", fmt::format("--array=0-{}{}", task_count - 1, throttle), script});
  const process_result run = run_slurm_command(command);
  std::string job_id = run.output.substr(0, run.output.find_first_not_of("0123456789"));
  if (run.status != 0 || job_id.empty()) throw input_error("sbatch did not submit the job:\n{}", run.errors);
  return job_id;
}

void wait_for_job(const std::string& job_id, std::size_t task_count, const executor_options& options) {
  // The interval grows, to spare a shared controller.
  std::chrono::milliseconds interval = 200ms;
  for (unsigned failure_count = 0;; interval = std::min(interval * 9 / 8, 10000ms)) {
    for (auto waited = 0ms; waited < interval && !options.is_cancelled(); waited += 50ms)
      std::this_thread::sleep_for(50ms);
    if (options.is_cancelled()) {
      if (run_slurm_command({"scancel", job_id}).status != 0) options.notify("scancel did not cancel job " + job_id);
      return;
    }
    const process_result run =
        run_slurm_command({"squeue", "--noheader", "--array", "--format=%K", "--jobs=" + job_id});
    // Slurm purges a job some minutes after its end.
    if (run.status == 0 ? run.output.empty() : run.errors.find("Invalid job id") != std::string::npos) return;
    failure_count = run.status == 0 ? 0 : failure_count + 1;
    if (failure_count == max_query_failures)
      throw input_error("squeue fails for job {}; repeat the command to resume:\n{}", job_id, run.errors);
    if (run.status == 0)
      options.show_progress(1 - static_cast<double>(std::ranges::count(run.output, '\n')) /
                                    static_cast<double>(task_count));
  }
}

}  // namespace

void run_seeds_with_slurm(const seed_job& job, std::span<const u64> seeds, const executor_options& options) {
  if (seeds.empty()) return;
  const std::size_t task_count = std::min(seeds.size(), max_task_count);
  const std::string job_id = submit_job_array(job, seeds, task_count, options);
  options.notify(fmt::format("submitted Slurm job {}, whose logs go to {}", job_id, job.directory.string()));
  wait_for_job(job_id, task_count, options);
}

void run_slurm_task(const std::filesystem::path& task_file, u64 task_index) {
  const document file = document::from_json_file(task_file);
  seed_job job{{}, std::filesystem::absolute(task_file).parent_path(), file.at("timeout_seconds").as_unsigned()};
  for (const document& argument : file.at("command").get_elements()) job.command.push_back(argument.as_string());
  const std::vector<document> seeds = file.at("seeds").get_elements();
  const u64 task_count = file.at("task_count").as_unsigned(1);
  for (u64 index = task_index; index < seeds.size(); index += task_count) run_seed(job, seeds[index].as_unsigned());
}

}  // namespace wave64::cosim
