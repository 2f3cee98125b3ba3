#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/coverage/coverage_file.h>
#include <wave64/rtl_cosim/stimulus/replay_test.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/options/parse_unsigned.h>
#include <wave64/sc_main/options/rtl_options.h>
#include <wave64/sc_main/options/traffic_options.h>
#include <wave64/sc_main/output/format_plural.h>

namespace wave64 {
namespace {

/// The test of one unit, and how to present it.
struct unit_report {
  atomic_unit_kind kind;
  cosim::test_run run;
  std::string pass_summary;
  std::string failure_summary;
  bool shrinks = true;
};

class cosim_command {
public:
  explicit cosim_command(CLI::App& app) {
    app.add_option("--seed", seed_, "Seeds the traffic and the power-up values")->type_name("N")->capture_default_str();
    traffic_.add_options(app);
    rtl_.add_options(app);
    app.add_option("--save-replay", save_replay_,
                   "The output file for a failure; the default is UNIT-seed-N.replay.json")
        ->type_name("FILE");
    app.add_option("--replay", replay_, "Play a saved failure or recorded atomics instead of random traffic")
        ->type_name("FILE")
        ->excludes("--transactions", "--long-run", "--reset-percent");
    app.add_option("--coverage", coverage_, "Write functional, line and toggle coverage as JSON")->type_name("FILE");
    app.add_option("--line-coverage", line_coverage_, "Write the RTL's line coverage, for verilator_coverage")
        ->type_name("FILE");
  }

  int run() {
    output_registry registry;
    registry.add("--waves", rtl_.waves);
    registry.add("--save-replay", save_replay_);
    registry.add("--coverage", coverage_);
    registry.add("--line-coverage", line_coverage_);
    traffic_.test.seed = parse_unsigned("--seed", seed_, 0);
    traffic_.test.is_cancelled = deferred_signal_guard::is_pending;
    const deferred_signal_guard signal_guard;
    replay_.empty() ? run_random() : run_replay_file();

    // Failures come first, since a coverage table would bury them.
    for (unit_report& unit : reports_) {
      if (unit.run.result.failure) report_failure(unit);
    }
    for (const unit_report& unit : reports_) {
      if (!unit.run.result.failure) report_pass(unit);
    }
    if (!coverage_.empty() && !deferred_signal_guard::is_pending())
      outputs_.add(coverage_, serialize_coverage_file(results_));
    outputs_.commit();
    return failure_count_ == 0 ? success : wrong_result;
  }

private:
  void build_rtl(std::vector<atomic_unit_kind> units, u64 power_up_seed) {
    cosim::rtl_build build = rtl_.get_build_config();
    build.units = std::move(units);
    build.toggle_coverage = !coverage_.empty() && !build.is_prebuilt();
    build.line_coverage = !line_coverage_.empty() || build.toggle_coverage;
    run_ = rtl_.build_run(build);
    run_.power_up_seed = power_up_seed;
    if (build.waves) run_.waves = outputs_.stage(rtl_.waves);
  }

  bool is_selected(const cosim::rtl_design& design, atomic_unit_kind kind) const {
    return traffic_.units.empty() ? design.has(kind) : kind == traffic_.units[0];
  }

  void run_random() {
    const cosim::random_test& test = traffic_.test;
    build_rtl(traffic_.units, test.seed);
    cosim::rtl_design design(run_);
    for (const atomic_unit_kind kind : cosim::all_unit_kinds) {
      if (!is_selected(design, kind)) continue;
      const cosim::test_run run = run_random_test(design, kind, test);
      const std::string count = format_plural(run.result.transaction_count, "transaction");
      reports_.push_back(
          {kind, run,
           fmt::format("RTL and model agree on {} ({}, {}), seed {}\n{}", count,
                       format_plural(run.result.lane_count, "lane"), format_plural(run.result.cycle_count, "cycle"),
                       test.seed,
                       format_functional_coverage(run.result.coverage.get_groups(kind, design.get_operations(kind)))),
           fmt::format("{}, seed {}", count, test.seed)});
    }
    collect_rtl_outputs(design);
  }

  void run_replay_file() {
    std::vector<cosim::replay> replays = cosim::read_replay(replay_);
    if (replays.size() == 1) {
      if (!traffic_.units.empty() && traffic_.units[0] != replays[0].unit)
        throw input_error("{} is for --unit {}", replay_, cosim::name_of(replays[0].unit));
      traffic_.units = {replays[0].unit};
    }
    build_rtl(traffic_.units, replays[0].power_up_seed);
    cosim::rtl_design design(run_);
    u64 played_count = 0, skipped_count = 0;
    for (cosim::replay& traffic : replays) {
      const atomic_unit_kind kind = traffic.unit;
      if (!is_selected(design, kind)) continue;
      const cosim::replay_run replayed = run_replay_test(design, std::move(traffic), traffic_.test);
      reports_.push_back(describe_replay(kind, replayed));
      played_count += replayed.transaction_count;
      skipped_count += replayed.skipped_count;
    }
    if (played_count == 0 && skipped_count != 0)
      throw input_error("{}: the RTL implements the operation of none of its {}", replay_,
                        format_plural(skipped_count, "transaction"));
    collect_rtl_outputs(design);
  }

  unit_report describe_replay(atomic_unit_kind kind, const cosim::replay_run& replayed) const {
    const u64 completed_count = replayed.run.result.transaction_count;
    const u64 total_count = replayed.transaction_count * replayed.pass_count;
    std::string details;
    if (replayed.has_drawn_timing) details += fmt::format(" with random timing, seed {}", traffic_.test.seed);
    if (replayed.skipped_count != 0)
      details += fmt::format("; {} skipped, whose operations the RTL lacks", replayed.skipped_count);
    const std::string aborted =
        completed_count == total_count ? "" : fmt::format("; a reset aborted {}", total_count - completed_count);
    return {
        kind, replayed.run,
        fmt::format("{} replayed{}{}{}\n", format_plural(replayed.transaction_count, "transaction"),
                    replayed.pass_count == 1 ? "" : fmt::format(" {} times", replayed.pass_count), details, aborted),
        fmt::format("{} of {} replayed{}", completed_count, format_plural(total_count, "transaction"), details),
        replayed.has_drawn_timing || !save_replay_.empty()};
  }

  void collect_rtl_outputs(cosim::rtl_design& design) {
    if (!design.close_waves()) throw_file_error("write", rtl_.waves);
    if (!line_coverage_.empty() && !design.write_line_coverage(outputs_.stage(line_coverage_)))
      throw_file_error("write", line_coverage_);
    if (coverage_.empty()) return;
    cosim::coverage_database code_coverage = design.get_code_coverage();
    for (const unit_report& unit : reports_) {
      auto& groups_by_kind = results_.coverage[cosim::name_of(unit.kind)] = code_coverage[cosim::name_of(unit.kind)];
      groups_by_kind["functional"] = unit.run.result.coverage.get_groups(unit.kind, design.get_operations(unit.kind));
    }
  }

  /// The first failure gets `path`, and a second one gets `bug.l2.fst` for `bug.fst`.
  std::string get_output_path(const std::string& path, const std::string& unit_name) const {
    if (failure_count_ == 0 || is_stream(path)) return path;
    std::filesystem::path renamed = path;
    return renamed.replace_extension(unit_name + renamed.extension().string());
  }

  /// The message and the waves are those of the shrunk traffic.
  void report_failure(unit_report& unit) {
    const std::string name = cosim::name_of(unit.kind);
    std::optional<cosim::bench_failure>& failure = unit.run.result.failure;
    std::string path, text;
    if (unit.shrinks) {
      cosim::rtl_run run = run_;
      if (failure_count_ != 0 && !run.waves.empty()) run.waves = outputs_.stage(get_output_path(rtl_.waves, name));
      const cosim::shrunk_failure shrunk = shrink_failure(run, unit.run.history);
      if (shrunk.failure) failure = shrunk.failure;
      path = save_replay_.empty() ? fmt::format("{}-seed-{}.replay.json", name, traffic_.test.seed)
                                  : get_output_path(save_replay_, name);
      text = serialize_replay(shrunk.traffic);
      unit.failure_summary +=
          fmt::format("; {} {} in {}{}", shrunk.failure ? "shrunk to" : "it does not repeat with the",
                      format_plural(shrunk.traffic.count_transactions(), "transaction"), escape_control_chars(path),
                      text.size() > cosim::max_replay_bytes ? ", which is too large to replay: use the seed" : "");
    }
    report(failure->message);
    fmt::print("{}: FAILED after {}\n", name, unit.failure_summary);
    ++failure_count_;
    results_.outcomes.push_back(
        {name, traffic_.test.seed, unit.run.result.transaction_count, failure, unit.shrinks ? path : replay_});
    if (unit.shrinks) outputs_.add(path, text);
  }

  void report_pass(const unit_report& unit) {
    const std::string name = cosim::name_of(unit.kind);
    const cosim::unit_test_result& result = unit.run.result;
    if (!result.reached_final_blocks)
      return report(
          fmt::format("{}: interrupted after {}", name, format_plural(result.transaction_count, "transaction")));
    fmt::print("{}: ok, {}", name, unit.pass_summary);
    for (const auto& [kind, groups] : results_.coverage[name]) {
      if (kind != "functional") fmt::print("{}", format_coverage_total(kind + " coverage", sum_coverage(groups)));
    }
    results_.outcomes.push_back({name, traffic_.test.seed, result.transaction_count});
  }

  std::string seed_ = "1";
  std::string replay_;
  std::string save_replay_;
  std::string coverage_;
  std::string line_coverage_;
  traffic_options traffic_;
  rtl_options rtl_;

  cosim::rtl_run run_;
  std::vector<unit_report> reports_;
  unsigned failure_count_ = 0;
  cosim::coverage_file results_;
  output_files outputs_;
};

}  // namespace

command define_cosim(CLI::App& app) {
  return [self = std::make_shared<cosim_command>(app)] { return self->run(); };
}

}  // namespace wave64
