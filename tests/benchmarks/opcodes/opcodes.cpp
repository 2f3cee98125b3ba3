// Times every executable opcode, plain and with SDWA and DPP. Prints the median and the slowest of each kind.
// Arguments: a vector path, and a mnemonic substring whose matches are listed in full.
#include <algorithm>
#include <ctime>
#include <map>

#include <fmt/core.h>

#include <wave64/models/isa/table.h>
#include <wave64/tests/benchmarks/opcodes/kinds.h>
#include <wave64/tests/benchmarks/opcodes/sample_code.h>
#include <wave64/tests/support/shader_fixture.h>

namespace wave64::test {
namespace {

using isa::vector_form;

double get_thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

/// Returns the second smallest of several samples: host load only increases a time, but a virtual machine's clock
/// occasionally under-reports one.
template <class Work>
double measure_nanoseconds(Work work) {
  std::array<double, 5> times{};
  for (double& time : times) {
    const double start = get_thread_nanoseconds();
    work();
    time = get_thread_nanoseconds() - start;
  }
  std::ranges::sort(times);
  return times[1];
}

struct alignas(64) float_register : std::array<float, wave_size> {};

/// Unrolled, since the time of such a short loop depends on its code alignment.
[[gnu::target_clones("avx512f", "avx2", "default")]] void add_native(float* __restrict to, const float* a,
                                                                     const float* b) {
#pragma GCC unroll 16
  for (unsigned lane = 0; lane < wave_size; ++lane) to[lane] = a[lane] + b[lane];
}

double measure_native_loop() {
  constexpr unsigned count = copies_in_loop * loop_iteration_count;
  std::vector<float_register> registers(6);
  return measure_nanoseconds([&] {
           for (unsigned n = 0; n < count; ++n)
             add_native(registers[2 + n % 4].data(), registers[0].data(), registers[1].data());
         }) /
         count;
}

class opcode_timer {
public:
  explicit opcode_timer(vector_path path) {
    for (const isa::target t : isa::all_targets) {
      auto bench = std::make_unique<shader_fixture>(std::string(to_string(t)).c_str(),
                                                    cu_config{.target = t, .host_vectors = path});
      bench->launch.group_segment_size = 8192;
      bench->launch.private_segment_size = 64;
      machines_.push_back({std::move(bench), assemble(t, generate_prologue(t))});
    }
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }

  /// Nanoseconds per instruction. Empty if there is no such form, or if it exits the loop, as s_endpgm does.
  std::optional<double> measure_opcode(const isa::instruction_definition& definition, isa::target t,
                                       vector_form form = vector_form::plain) {
    const machine& context = machines_.at(static_cast<std::size_t>(t));
    std::vector<u32> code = context.prologue;
    for (unsigned copy = 0; copy < copies_in_loop; ++copy)
      std::ranges::copy(encode_sample(definition, t, form, copy), std::back_inserter(code));
    if (code.size() == context.prologue.size()) return std::nullopt;
    std::ranges::copy(encode_epilogue(code.size() - context.prologue.size()), std::back_inserter(code));
    context.bench->load_code(code);

    constexpr u64 count = u64{copies_in_loop} * (loop_iteration_count + 1);
    bool stays_in_loop = true;
    const double total = measure_nanoseconds([&] {
      context.bench->start();
      stays_in_loop = stays_in_loop && context.bench->run(2 * count) == dispatch_state::done &&
                      context.bench->active_dispatch->get_counts().wave_instructions > count;
    });
    return stays_in_loop ? std::optional(total / count) : std::nullopt;
  }

  double measure_opcode(std::string_view mnemonic) {
    return measure_opcode(
               *std::ranges::find(isa::get_all_definitions(), mnemonic, &isa::instruction_definition::mnemonic),
               isa::target::gfx900)
        .value();
  }

private:
  struct machine {
    std::unique_ptr<shader_fixture> bench;
    std::vector<u32> prologue;
  };
  std::vector<machine> machines_;
};

/// One form of an opcode on one target, and the minimum times measured for it and for its baseline.
struct timing {
  const isa::instruction_definition* definition;
  isa::target machine;
  vector_form form;
  double nanoseconds = 1e18;
  double baseline_nanoseconds = 1e18;

  std::string_view get_kind() const { return classify_opcode(*definition, form); }
  double get_cost() const { return nanoseconds / baseline_nanoseconds; }

  std::string get_name() const {
    if (definition->matrix.size != 0) return fmt::format("{} ({})", definition->mnemonic, to_string(machine));
    return definition->mnemonic + (form == vector_form::sdwa ? "_sdwa" : form == vector_form::dpp ? "_dpp" : "");
  }

  /// The baseline is timed together with the opcode, since the host's speed drifts. False if there is nothing to time.
  bool measure(opcode_timer& timer) {
    const auto opcode_nanoseconds = timer.measure_opcode(*definition, machine, form);
    if (!opcode_nanoseconds) return false;
    const isa::matrix_shape shape = definition->matrix;
    const double baseline = shape.size == 0 ? timer.measure_opcode("v_add_f32")
                                            : timer.measure_opcode("v_fma_f32") * shape.size * shape.size *
                                                  shape.depth * shape.block_count / wave_size;
    nanoseconds = std::min(nanoseconds, *opcode_nanoseconds);
    baseline_nanoseconds = std::min(baseline_nanoseconds, baseline);
    return true;
  }
};

/// gfx900 if it has the instruction, and otherwise the first target that does. An MFMA's arithmetic depends on the
/// target, so it is timed on all of them.
std::vector<isa::target> get_targets_to_time(const isa::instruction_definition& definition) {
  const auto is_supported = [&](isa::target t) { return definition.codes.supports_target(t); };
  if (is_supported(isa::target::gfx900)) return {isa::target::gfx900};
  std::vector<isa::target> targets;
  std::ranges::copy_if(isa::all_targets, std::back_inserter(targets), is_supported);
  if (definition.matrix.size == 0 && !targets.empty()) targets.resize(1);
  return targets;
}

/// Load on the host can distort any one measurement, so each opcode is timed in two more passes.
void remeasure(std::vector<timing>& timings, opcode_timer& timer) {
  for (int pass = 0; pass < 2; ++pass) {
    for (timing& entry : timings) entry.measure(timer);
  }
}

void print_timings(const std::vector<timing>& timings) {
  for (const timing& entry : timings)
    fmt::print("  {:<44} {:>7.1f} ns {:>6.1f}  {}\n", entry.get_name(), entry.nanoseconds, entry.get_cost(),
               entry.get_kind());
}

/// `timings` is sorted, with the slowest first.
void print_kinds(const std::vector<timing>& timings) {
  std::map<std::string_view, std::vector<timing>> kinds;
  for (const timing& entry : timings) kinds[entry.get_kind()].push_back(entry);
  fmt::print("{:<22} {:>5} {:>6}  {}\n", "Kind", "Forms", "Median", "Slowest");
  for (const auto& [name, kind_timings] : kinds) {
    fmt::print("{:<22} {:>5} {:>6.1f}", name, kind_timings.size(), kind_timings[kind_timings.size() / 2].get_cost());
    for (const timing& entry : std::span(kind_timings).first(std::min<std::size_t>(kind_timings.size(), 3)))
      fmt::print("  {} {:.1f}", entry.get_name(), entry.get_cost());
    fmt::print("\n");
  }
}

void print_baselines(vector_path path, opcode_timer& timer) {
  double add = 1e18, fma = 1e18, native = 1e18;
  for (int pass = 0; pass < 20; ++pass) {
    add = std::min(add, timer.measure_opcode("v_add_f32"));
    fma = std::min(fma, timer.measure_opcode("v_fma_f32"));
    native = std::min(native, measure_native_loop());
  }
  fmt::print("{}: v_add_f32 takes {:.2f} ns, {:.2f} times a bare vector loop. v_fma_f32 takes {:.2f} ns.\n",
             to_string(path), add, add / native, fma);
  fmt::print("Costs are multiples of v_add_f32's. For MFMA, they compare a multiply-add with v_fma_f32's.\n\n");
}

void run_sweep(vector_path path, std::string_view mnemonic_filter) {
  opcode_timer timer(path);
  std::vector<timing> timings;
  std::string untimed;
  for (const isa::instruction_definition& definition : isa::get_all_definitions()) {
    if (definition.has(isa::excluded) || definition.mnemonic.find(mnemonic_filter) == std::string::npos) continue;
    for (const isa::target t : get_targets_to_time(definition)) {
      for (const vector_form form : {vector_form::plain, vector_form::sdwa, vector_form::dpp}) {
        if (timing entry{&definition, t, form}; entry.measure(timer)) {
          timings.push_back(entry);
        } else if (form == vector_form::plain) {
          untimed += " " + definition.mnemonic;
        }
      }
    }
  }
  remeasure(timings, timer);
  std::ranges::sort(timings, std::greater{}, &timing::get_cost);

  print_baselines(path, timer);
  mnemonic_filter.empty() ? print_kinds(timings) : print_timings(timings);
  if (!untimed.empty()) fmt::print("\nNot timed, since they exit the loop:{}\n", untimed);
}

}  // namespace
}  // namespace wave64::test

int sc_main(int argc, char** argv) {
  wave64::vector_path path = wave64::get_best_vector_path();
  for (const wave64::vector_path other : wave64::get_host_vector_paths()) {
    if (argc > 1 && to_string(other) == argv[1]) path = other;
  }
  wave64::test::run_sweep(path, argc > 2 ? argv[2] : "");
  return 0;
}
