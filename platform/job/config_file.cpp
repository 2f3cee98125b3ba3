#include <wave64/platform/job/config_file.h>

namespace wave64 {
namespace {

template <class T>
void override_parameter(const document& file, std::string_view key, T& parameter) {
  const auto value = file.find(key);
  if (!value) return;
  if constexpr (std::is_same_v<T, bool>) {
    parameter = value->as_bool();
  } else {
    parameter = static_cast<T>(value->as_unsigned(0, std::numeric_limits<T>::max()));
  }
}

void override_timing(const document& object, timing_config& timing) {
  std::vector<std::string_view> keys{"external_memory", "check_protocol"};
  for (const timing_parameter& parameter : get_timing_parameters()) keys.push_back(parameter.name);
  object.check_allowed_keys(keys);
  for (const timing_parameter& entry : get_timing_parameters())
    override_parameter(object, entry.name, timing.*entry.member);
  override_parameter(object, "external_memory", timing.external_memory);
  override_parameter(object, "check_protocol", timing.check_protocol);
}

}  // namespace

gpu_config apply_config_file(gpu_config config, const document& file) {
  file.check_allowed_keys({"compute_units", "clock_mhz", "queues", "memory_bytes", "quantum_ns", "waves_per_simd",
                           "lds_bytes", "sram_ecc", "timing"});
  if (const auto timing = file.find("timing")) override_timing(*timing, config.timing);
  override_parameter(file, "compute_units", config.compute_units);
  override_parameter(file, "clock_mhz", config.clock_mhz);
  override_parameter(file, "queues", config.queues);
  override_parameter(file, "memory_bytes", config.memory_bytes);
  override_parameter(file, "quantum_ns", config.quantum_ns);
  override_parameter(file, "waves_per_simd", config.cu.waves_per_simd);
  override_parameter(file, "lds_bytes", config.cu.lds_bytes);
  override_parameter(file, "sram_ecc", config.cu.sram_ecc);
  try {
    validate(config);
  } catch (const std::invalid_argument& error) {
    file.fail("{}", error.what());
  }
  return config;
}

}  // namespace wave64
