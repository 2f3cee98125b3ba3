#include <algorithm>
#include <csignal>
#include <cstring>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/os/process.h>
#include <wave64/rtl_cosim/regression/directory_lock.h>
#include <wave64/rtl_cosim/regression/seed_runner.h>

namespace wave64::cosim {
namespace {

constexpr const char* status_file_name = "status.json";
constexpr const char* coverage_file_name = "coverage.json";

/// A verdict needs the file too, since a DPI function can exit with any status.
std::string find_seed_error(const seed_job& job, const process_result& run,
                            const std::filesystem::path& coverage_path) {
  if (run.status > 1 && job.timeout_seconds != 0 && run.wall_seconds >= static_cast<double>(job.timeout_seconds))
    return fmt::format("it exceeded the timeout of {} s", job.timeout_seconds);
  if (run.status > 128 && run.status - 128 < NSIG)
    return fmt::format("it was killed by signal {} ({})", run.status - 128, strsignal(run.status - 128));
  if (run.status > 1 || !std::filesystem::exists(coverage_path))
    return fmt::format("it ended with status {} and no result", run.status);
  return "";
}

}  // namespace

std::filesystem::path seed_job::get_seed_directory(u64 seed) const { return directory / fmt::format("seed-{}", seed); }

bool has_verdict(const seed_job& job, u64 seed) { return read_seed_result(job, seed).error.empty(); }

void run_seed(const seed_job& job, u64 seed) {
  const std::filesystem::path directory = job.get_seed_directory(seed);
  const file_descriptor lock = lock_directory(directory, true);
  if (has_verdict(job, seed)) return;
  const std::filesystem::path coverage_path = directory / coverage_file_name;
  std::filesystem::remove(coverage_path);
  // This stays if the worker itself dies.
  write_file(directory / status_file_name, R"({"error": "its task ended while it ran", "seconds": 0, "log_tail": ""})");

  std::vector<std::string> command = job.command;
  if (job.timeout_seconds != 0)
    command.insert(command.begin(), {"timeout", "--foreground", "--signal=KILL", std::to_string(job.timeout_seconds)});
  command.insert(command.end(), {fmt::format("--seed={}", seed), "--coverage=" + coverage_path.string(),
                                 "--save-replay=" + (directory / fmt::format("seed-{}.replay.json", seed)).string()});
  const process_result run = run_program(command);
  constexpr std::size_t tail_bytes = 2000;
  const std::string tail = run.errors.substr(run.errors.size() - std::min(run.errors.size(), tail_bytes));
  write_file(directory / "log.txt", run.errors + run.output);
  write_file(directory / status_file_name,
             fmt::format("{{\"error\": {}, \"seconds\": {:.3f}, \"log_tail\": {}}}\n",
                         quote_json(find_seed_error(job, run, coverage_path)), run.wall_seconds, quote_json(tail)));
}

seed_result read_seed_result(const seed_job& job, u64 seed) try {
  const std::filesystem::path directory = job.get_seed_directory(seed);
  if (!std::filesystem::exists(directory / status_file_name)) return {"it never started"};
  const document status = document::from_json_file(directory / status_file_name);
  seed_result result{status.at("error").as_string(), status.at("log_tail").as_string(),
                     status.at("seconds").as_double()};
  if (result.error.empty()) result.contents = read_coverage_file(directory / coverage_file_name);
  if (result.error.empty() && result.contents.outcomes.empty()) result.error = "it tested no unit";
  return result;
} catch (const input_error& error) {
  return {"its result cannot be read", error.what()};
}

}  // namespace wave64::cosim
