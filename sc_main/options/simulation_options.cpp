#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <wave64/platform/job/config_file.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/options/parse_unsigned.h>
#include <wave64/sc_main/options/simulation_options.h>

namespace wave64 {
namespace {

vector_path find_host_vector_path(std::string_view name) {
  const auto get_path_name = [](vector_path path) { return to_string(path); };
  const std::vector<vector_path> paths = get_host_vector_paths();
  const auto found = std::ranges::find(paths, name, get_path_name);
  if (found == paths.end()) {
    throw input_error("--host-vectors: this host has no \"{}\"; it has {}", name, format_list(paths, get_path_name));
  }
  return *found;
}

}  // namespace

void simulation_options::add_card_options(CLI::App& app) {
  app.add_option(
         "--gpu", gpu,
         "One of " + format_list(gpu_names(), std::identity{}) + "; :sramecc+, :sramecc- and :xnack- may follow")
      ->type_name("NAME");
  app.add_option("--config", config, "JSON that overrides the card's parameters")->type_name("FILE");
}

void simulation_options::add_options(CLI::App& app) {
  add_card_options(app);
  app.add_option("--timing", timing, "Loosely timed, the default, or approximately timed")
      ->check(CLI::IsMember({"lt", "at"}));
  app.add_option("--host-vectors", host_vectors, "avx512, avx2 or portable; the default is the host's fastest")
      ->type_name("PATH");
  app.add_option_function<std::string>(
         "--max-instructions",
         [this](const std::string& text) { max_instructions = parse_unsigned("--max-instructions", text, 1); },
         "Stop with status 3 after this many wave instructions")
      ->type_name("N");
  app.add_option("--threads", thread_count, "Distribute the compute units over this many host threads")
      ->type_name("N")
      ->check(CLI::Range(1, 1024));
  app.add_option("--stats", stats, "Write counts and times as JSON")->type_name("FILE");
  app.add_option("--trace", trace, "Log register accesses, packets and interrupts")->type_name("FILE");
  app.add_option("--timeline", timeline, "Write queues, waves and transactions for Perfetto")->type_name("FILE");
  debug.add_options(app);
  app.add_option("--atomics", atomics, "What executes atomics; the default is model, or lockstep with an RTL option")
      ->check(CLI::IsMember({"model", "rtl", "lockstep"}));
  rtl.add_kernel_options(app);
}

const document& simulation_options::get_config_document() const {
  if (!config_document_) config_document_ = document::from_json_file(config);
  return *config_document_;
}

gpu_request simulation_options::get_gpu_request() const {
  gpu_request request = gpu.empty() ? gpu_request{} : parse_gpu_name(gpu);
  if (request.xnack == feature_setting::on) throw input_error("--gpu {}: xnack+ is not modelled; use xnack-", gpu);
  if (const auto sram_ecc = config.empty() ? std::nullopt : get_config_document().find("sram_ecc")) {
    const feature_setting setting = to_feature_setting(sram_ecc->as_bool());
    if (is_specified(request.sram_ecc) && request.sram_ecc != setting) {
      sram_ecc->fail("{} conflicts with --gpu {}", sram_ecc->as_bool(), gpu);
    }
    request.sram_ecc = setting;
  }
  return request;
}

std::optional<gpu_config> simulation_options::get_requested_gpu() const {
  const std::optional<isa::target> target = get_gpu_request().target;
  return target ? std::optional(gpu_for(*target)) : std::nullopt;
}

bool simulation_options::uses_rtl() const {
  if (!atomics.empty()) return atomics != "model";
  return rtl.has_rtl_options() || (!rtl.waves.empty() && !(timing == "at" && rtl.waves.ends_with(".vcd")));
}

std::string simulation_options::get_model_waveform_path() const {
  if (timing != "at" || rtl.waves.empty()) return {};
  return uses_rtl() ? rtl.waves + ".vcd" : rtl.waves;
}

output_registry simulation_options::register_outputs() const {
  output_registry registry;
  registry.add("--stats", stats);
  registry.add("--trace", trace);
  registry.add("--timeline", timeline);
  registry.add("--waves", rtl.waves);
  registry.add("--record-atomics", rtl.record_atomics);
  registry.add("--save-replay", rtl.save_replay);
  if (uses_rtl()) registry.add("--waves", get_model_waveform_path());
  return registry;
}

gpu_config simulation_options::configure(gpu_config card) const {
  register_outputs();
  if (atomics == "model" && (rtl.has_rtl_options() || (!rtl.waves.empty() && timing != "at"))) {
    throw input_error("--rtl, the other RTL options and --waves need --atomics rtl or lockstep");
  }
  if (thread_count > 1 && !atomics.empty() && atomics != "model")
    throw input_error("--threads: RTL runs on one thread; use --atomics model");
  if (thread_count > 1) debug.reject_if_enabled("--threads above 1");
  card.cu.host_threads = thread_count;
  if (thread_count > 1 && timing == "at") throw input_error("--threads: --timing at runs on one thread");
  if (timing == "at") debug.reject_if_enabled("--timing at");
  if (timing == "at") card.timing.style = timing_style::approximate;
  if (!host_vectors.empty()) card.cu.host_vectors = find_host_vector_path(host_vectors);
  const feature_setting sram_ecc = get_gpu_request().sram_ecc;
  if (is_specified(sram_ecc)) card.cu.sram_ecc = sram_ecc == feature_setting::on;
  return config.empty() ? card : apply_config_file(card, get_config_document());
}

}  // namespace wave64
