#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/regression/directory_lock.h>
#include <wave64/rtl_cosim/regression/executor.h>
#include <wave64/rtl_cosim/regression/quoting.h>
#include <wave64/rtl_cosim/regression/regression_summary.h>
#include <wave64/rtl_cosim/verilator/build_cache.h>
#include <wave64/rtl_cosim/verilator/toolchain.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/options/parse_unsigned.h>
#include <wave64/sc_main/options/rtl_options.h>
#include <wave64/sc_main/options/traffic_options.h>
#include <wave64/sc_main/output/format_plural.h>
#include <wave64/sc_main/output/progress_bar.h>

namespace wave64 {
namespace {

constexpr u64 max_seed_count = 100000;
constexpr std::array report_names{"junit.xml", "coverage.json", "report.html"};

void print_regression_summary(const cosim::regression_summary& summary) {
  constexpr std::size_t max_printed_groups = 10;
  const auto groups = summary.group_failures();
  std::string text;
  for (const auto& group : std::span(groups).first(std::min(groups.size(), max_printed_groups))) {
    const cosim::test_case& first = *group.front();
    text += fmt::format("{}: {}, in {}. For seed {}:\n  {}\n", first.unit.empty() ? "no verdict" : first.unit,
                        first.signature, format_plural(group.size(), "seed"), first.seed, first.command);
  }
  for (const cosim::coverage_goal& goal : summary.goals) {
    const std::string shortfall = goal.is_short() ? fmt::format(", BELOW {}%", *goal.min_percent) : "";
    text += format_coverage_total(fmt::format("{} {} coverage{}", goal.unit, goal.kind, shortfall), goal.total);
  }
  for (const cosim::exclusion& entry : summary.request.exclusions) {
    if (entry.excluded_bins.empty()) report(fmt::format("the exclusion \"{}\" matches no hole", entry.pattern));
  }
  fmt::print("{}", escape_control_chars(text));
}

class regress_command {
public:
  explicit regress_command(CLI::App& app) : app_(app) {
    app.add_option("--seeds", seeds_, "The seeds to run")->type_name("FIRST-LAST");
    app.add_option("--output-directory", directory_name_,
                   "For the reports. Seeds that have a verdict there are not run again")
        ->type_name("DIRECTORY");
    app.add_option("--jobs", executor_.job_count, "Seeds at once; the default is one for each core, or Slurm's limit")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
    app.add_option("--executor", executor_name_, "Where the seeds run; the default is local")
        ->transform(CLI::IsMember({"local", "slurm"}, CLI::ignore_case));
    app.add_option("--sbatch-option", executor_.sbatch_options, "Pass it to sbatch, as in --sbatch-option=--time=10")
        ->type_name("OPTION")
        ->allow_extra_args(false);
    app.add_option("--timeout", timeout_, "Kill a seed after this long; the default is no limit")->type_name("SECONDS");
    for (const std::string kind : cosim::coverage_kinds) add_minimum_option(app, kind);
    app.add_flag("--no-code-coverage", skips_code_coverage_,
                 "Build without line and toggle coverage, which runs faster");
    app.add_option("--exclusions", exclusions_, "JSON with the holes to accept, and the reasons")->type_name("FILE");
    traffic_.add_options(app);
    rtl_.add_options(app);
    app.get_option("--waves")->group("");
    app.add_option("--task", task_)->expected(2)->group("");
  }

  int run() {
    if (!task_.empty()) {
      cosim::run_slurm_task(task_[0], parse_unsigned("--task", task_[1], 0));
      return success;
    }
    read_request();
    const deferred_signal_guard signal_guard;
    const std::filesystem::path library = build_library();
    const std::filesystem::path directory = directory_name_;
    const file_descriptor lock = cosim::lock_directory(directory, false);
    const cosim::seed_job job = prepare_job(library);
    // If this process is killed, the reports of an earlier regression must not pass for its own.
    for (const char* name : report_names) std::filesystem::remove(directory / name);
    run_pending_seeds(job);

    const cosim::regression_summary summary = summarize_regression(job, request_);
    output_files reports;
    reports.add(directory / report_names[0], format_junit_report(summary));
    reports.add(directory / report_names[1], serialize_coverage_file(summary.merged));
    reports.add(directory / report_names[2], format_html_report(summary));
    reports.commit();
    print_regression_summary(summary);
    fmt::print("{}, {}: {}; see {}\n", summary.has_passed() ? "ok" : "FAILED",
               format_plural(request_.seed_count, "seed"), summary.format_seed_counts(),
               escape_control_chars((directory / report_names[2]).string()));
    if (deferred_signal_guard::is_pending()) report("interrupted; the same command resumes");
    return summary.has_passed() ? success : wrong_result;
  }

private:
  void add_minimum_option(CLI::App& app, const std::string& kind) {
    const std::string name = kind == "functional" ? "--min-coverage" : fmt::format("--min-{}-coverage", kind);
    const auto store = [this, kind, name](double percent) {
      if (percent != std::clamp(percent, 0.0, 100.0))
        throw input_error("{} is {}; expected a number from 0 to 100", name, percent);
      request_.min_percent_by_kind[kind] = percent;
    };
    app.add_option_function<double>(name, store, fmt::format("Fail if a unit's {} coverage is lower", kind))
        ->type_name("PERCENT");
  }

  void read_request() {
    if (seeds_.empty() || directory_name_.empty())
      throw input_error("give --seeds FIRST-LAST and --output-directory DIRECTORY");
    if (!rtl_.waves.empty()) throw input_error("--waves: add it to the command that the report gives for a failure");
    if (executor_name_ != "slurm" && !executor_.sbatch_options.empty())
      throw input_error("--sbatch-option needs --executor slurm");
    const std::size_t dash = seeds_.find('-');
    request_.first_seed = parse_unsigned("--seeds", seeds_.substr(0, dash), 0);
    const u64 last_seed = dash == std::string::npos
                              ? request_.first_seed
                              : parse_unsigned("--seeds", seeds_.substr(dash + 1), request_.first_seed);
    if (last_seed - request_.first_seed >= max_seed_count)
      throw input_error("--seeds is {}; expected at most {} seeds", seeds_, max_seed_count);
    request_.seed_count = last_seed - request_.first_seed + 1;
    timeout_seconds_ = timeout_.empty() ? 0 : parse_unsigned("--timeout", timeout_, 1);
    if (!exclusions_.empty()) request_.exclusions = cosim::read_exclusions(exclusions_);
  }

  /// Also rejects what would otherwise end every seed with status 2.
  std::filesystem::path build_library() {
    cosim::rtl_build build = rtl_.get_build_config();
    build.units = traffic_.units;
    has_code_coverage_ = build.line_coverage = build.toggle_coverage = !skips_code_coverage_ && !build.is_prebuilt();
    for (const auto& [kind, percent] : request_.min_percent_by_kind) {
      if (kind != "functional" && !has_code_coverage_)
        throw input_error("--min-{}-coverage needs the RTL's sources, and no --no-code-coverage", kind);
    }
    const cosim::rtl_run run = rtl_.build_run(build);
    cosim::rtl_design design(run);
    for (const atomic_unit_kind kind : cosim::all_unit_kinds) {
      if (traffic_.units.empty() ? design.has(kind) : kind == traffic_.units[0]) design.get_operations(kind);
    }
    return run.library;
  }

  /// The options for which `is_selected` holds, as the user gave them.
  cosim::string_list get_arguments(const std::function<bool(const CLI::Option&)>& is_selected) const {
    cosim::string_list arguments;
    for (const CLI::Option* option : app_.get_options()) {
      if (is_selected(*option)) cosim::append(arguments, option->results(), option->get_name() + "=");
    }
    return arguments;
  }

  cosim::seed_job prepare_job(const std::filesystem::path& library) {
    const std::string program = std::filesystem::read_symlink("/proc/self/exe");
    const cosim::string_list traffic_arguments =
        get_arguments([](const CLI::Option& option) { return option.get_group() == traffic_options::group; });
    cosim::string_list arguments = get_arguments(
        [](const CLI::Option& option) { return option.check_name("--plusarg") || option.check_name("--operations"); });

    cosim::string_list command{program, "cosim"};
    cosim::append(command, get_arguments(rtl_options::is_build_option));
    cosim::append(command, arguments);
    // Instrumentation adds variables, and so changes the power-up values of the others.
    if (has_code_coverage_) command.emplace_back("--coverage=/dev/null");
    const std::string change_directory = cosim::format_shell_command({"cd", std::filesystem::current_path()}) + " && ";
    request_.replay_command = change_directory + cosim::format_shell_command(command);
    cosim::append(command, traffic_arguments);
    request_.seed_command = change_directory + cosim::format_shell_command(command);

    cosim::append(arguments, traffic_arguments);
    const std::string library_bytes = read_file(library);
    const std::string inputs = read_file("/proc/self/exe") + library_bytes + cosim::join_arguments(arguments);
    const std::filesystem::path directory =
        std::filesystem::canonical(directory_name_) / cosim::make_cache_key("run", inputs);
    std::filesystem::create_directories(directory);
    // Other hosts may not share the cache.
    write_file(directory / "units.so", library_bytes);
    arguments.insert(arguments.begin(), {program, "cosim", "--rtl=" + (directory / "units.so").string()});
    executor_.task_command = {program, "regress", "--task"};
    return {arguments, directory, timeout_seconds_};
  }

  void run_pending_seeds(const cosim::seed_job& job) {
    std::vector<u64> seeds;
    for (u64 index = 0; index < request_.seed_count; ++index) {
      if (!has_verdict(job, request_.first_seed + index)) seeds.push_back(request_.first_seed + index);
    }
    if (seeds.size() != request_.seed_count)
      report(fmt::format("resuming: {} of {} have a verdict", request_.seed_count - seeds.size(),
                         format_plural(request_.seed_count, "seed")));
    progress_bar bar;
    cosim::executor_options options = executor_;
    options.is_cancelled = deferred_signal_guard::is_pending;
    options.show_progress = [&](double fraction) { bar.show(fraction); };
    options.notify = report;
    (executor_name_ == "slurm" ? cosim::run_seeds_with_slurm : cosim::run_seeds_locally)(job, seeds, options);
  }

  const CLI::App& app_;
  std::string seeds_;
  std::string directory_name_;
  std::string executor_name_;
  std::string timeout_;
  std::string exclusions_;
  bool skips_code_coverage_ = false;
  std::vector<std::string> task_;  ///< The task file and the index, in an element of a Slurm job array
  traffic_options traffic_;
  rtl_options rtl_;

  cosim::executor_options executor_;
  cosim::regression_request request_;
  u64 timeout_seconds_ = 0;
  bool has_code_coverage_ = false;
};

}  // namespace

command define_regress(CLI::App& app) {
  return [self = std::make_shared<regress_command>(app)] { return self->run(); };
}

}  // namespace wave64
