#include <wave64/platform/job/comparison.h>
#include <wave64/platform/job/job_runner.h>
#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/escape_control_chars.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/machine_simulation.h>
#include <wave64/sc_main/output/format_plural.h>
#include <wave64/sc_main/output/progress_bar.h>
#include <wave64/sc_main/output/standard_streams.h>

namespace wave64 {
namespace {

struct interrupted_run : std::exception {};

class dispatch_printer : public gpu_observer {
public:
  dispatch_printer(const job& job_spec, progress_bar& bar) : job_(job_spec), bar_(bar) {}

  void dispatch_ended(const dispatch_record& record) override {
    bar_.clear();
    const execution_counts& counts = record.counts;
    fmt::print("{}: {}, {}, {}, {}, {:.3f} us{}\n",
               escape_control_chars(job_.dispatches.at(record.packet_index).kernel),
               format_plural(counts.waves, "wave"), format_plural(counts.wave_instructions, "instruction"),
               format_plural(counts.lane_transactions, "lane transaction"), format_plural(counts.cycles, "cycle"),
               (record.end - record.start).to_seconds() * 1e6,
               record.timing ? ", bound by " + format_bottleneck(*record.timing, counts.cycles) : "");
  }

private:
  const job& job_;
  progress_bar& bar_;
};

std::vector<code_object> read_job_code(const job& job_spec, const gpu_request& gpu) {
  const auto sizes = job_spec.has_partial_workgroups() ? workgroup_sizes::partial : workgroup_sizes::uniform;
  return with_error_context(job_spec.path.string() + ": code", [&] {
    return create_code_objects(read_code_objects(job_spec.code, gpu, job_spec.compile_options, sizes),
                               job_spec.code.string());
  });
}

/// SRAM ECC is a mode of the card, so it follows the code. The code is compatible with the options.
gpu_config select_gpu_config(const std::vector<code_object>& objects, const simulation_options& options) {
  gpu_config card = options.get_requested_gpu().value_or(gpu_for(objects.front().target()));
  for (const code_object& code : objects) {
    const feature_setting sram_ecc = code.elf().id.sram_ecc;
    if (is_specified(sram_ecc)) card.cu.sram_ecc = sram_ecc == feature_setting::on;
  }
  return options.configure(card);
}

void print_elements(const job_buffer& buffer, std::span<const std::byte> bytes) {
  fmt::print("{} = [", escape_control_chars(buffer.name));
  for (u64 i = 0; i < buffer.print_count; ++i) {
    fmt::print("{}{}", i == 0 ? "" : ", ", buffer.type->format(&bytes[i * buffer.type->size]));
  }
  fmt::print("{}]\n", buffer.print_count < buffer.count ? ", ..." : "");
}

bool check_expected_contents(const job_buffer& buffer, std::span<const std::byte> bytes) {
  const comparison_result outcome = compare_with_expected(buffer, bytes);
  const std::string criterion = buffer.tolerance ? fmt::format("within {}", *buffer.tolerance) : "bit for bit";
  if (outcome.mismatch_count == 0) {
    fmt::print("{}: ok, {} as expected, {}\n", escape_control_chars(buffer.name),
               format_plural(buffer.count, "element"), criterion);
    return true;
  }
  fmt::print("{}: FAILED, {} of {} not as expected, {}\n", escape_control_chars(buffer.name), outcome.mismatch_count,
             format_plural(buffer.count, "element"), criterion);
  report(fmt::format("buffer \"{}\" differs from its \"expect\": {}", buffer.name, outcome.first_mismatch));
  return false;
}

int run_job(const std::string& path, const simulation_options& options) {
  const gpu_request gpu = options.get_gpu_request();
  job job_spec = read_job(path);
  output_registry registry = options.register_outputs();
  for (const job_buffer& buffer : job_spec.buffers)
    registry.add(fmt::format("{}: buffers.{}.save", path, buffer.name), buffer.save_path.value_or(""));
  if (registry.empty()) exit_on_broken_pipe();
  // Line tables change no instruction.
  if (options.debug.check) job_spec.compile_options.insert(job_spec.compile_options.begin(), "-gline-tables-only");
  const deferred_signal_guard signal_guard;
  const std::vector<code_object> code = read_job_code(job_spec, gpu);

  progress_bar bar;
  dispatch_printer printer(job_spec, bar);
  machine_simulation model(options, select_gpu_config(code, options));
  model.get_machine().gpu.add_observer(printer);
  job_runner runner(model.get_machine(), job_spec, code);
  runner.set_instruction_limit(options.max_instructions);
  model.get_debugger().find_code = [&](u64 address) { return runner.find_code(address); };
  for (std::size_t index = 0; index < job_spec.buffers.size(); ++index) {
    const job_buffer& buffer = job_spec.buffers[index];
    model.get_debugger().add_buffer(runner.get_buffer_address(index), buffer.size_bytes(),
                                    fmt::format("buffer \"{}\"", buffer.name));
  }
  try {
    runner.run([&](double fraction) {
      if (deferred_signal_guard::is_pending()) throw interrupted_run();
      bar.show(fraction);
    });
  } catch (const interrupted_run&) {
    bar.clear();
    return model.finish_after_interrupt();
  } catch (const gpu_stopped_error& stop) {
    bar.clear();
    report(stop.what());
    return model.finish_after_stop();
  }
  bar.clear();

  bool passed = true;
  output_files results;
  for (std::size_t index = 0; index < job_spec.buffers.size(); ++index) {
    const job_buffer& buffer = job_spec.buffers[index];
    if (buffer.print_count > 0) print_elements(buffer, runner.get_buffer_bytes(index));
    if (buffer.expected) passed &= check_expected_contents(buffer, runner.get_buffer_bytes(index));
    if (buffer.save_path)
      results.add(*buffer.save_path, {std::as_bytes(std::span(buffer.save_header)), runner.get_buffer_bytes(index)});
  }
  const exit_status status = model.finish(results);
  return passed ? status : wrong_result;
}

}  // namespace

command define_run(CLI::App& app) {
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<simulation_options>();
  app.add_option("JOB", *path, "A JSON file of code, buffers and dispatches: see docs/jobs.md")->required();
  options->add_options(app);
  return [=] { return run_job(*path, *options); };
}

}  // namespace wave64
