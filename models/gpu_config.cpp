#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <wave64/models/control/registers.h>
#include <wave64/models/gpu_config.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64 {
namespace {

void require_range(std::string_view name, u64 value, u64 min_value, u64 max_value) {
  if (value < min_value || value > max_value) {
    throw std::invalid_argument(fmt::format("{} is {}, but must be from {} to {}", name, value, min_value, max_value));
  }
}

void require_power_of_two(std::string_view name, u64 value, u64 min_value, u64 max_value) {
  require_range(name, value, min_value, max_value);
  if (!std::has_single_bit(value))
    throw std::invalid_argument(fmt::format("{} is {}, but must be a power of two", name, value));
}

}  // namespace

gpu_config gpu_for(isa::target target) {
  const device_description& device = isa::get_device(target);
  gpu_config config;
  config.cu.target = target;
  config.cu.waves_per_simd = device.geometry.waves_per_simd;
  config.cu.sram_ecc = device.geometry.enables_sram_ecc;
  config.compute_units = device.geometry.compute_units;
  config.clock_mhz = device.rates.clock_mhz;
  config.memory_bytes = u64{device.geometry.memory_gib} << 30;
  config.timing = timing_for(target);
  return config;
}

gpu_config& gpu_lookup_result::value() & { return const_cast<gpu_config&>(std::as_const(*this).value()); }

const gpu_config& gpu_lookup_result::value() const& {
  if (has_value()) return optional::value();
  throw std::invalid_argument(fmt::format("unknown GPU {:?}; the GPUs are {}", name_, fmt::join(gpu_names(), ", ")));
}

gpu_lookup_result gpu_named(std::string_view name) {
  const auto matches = [&](std::string_view known) {
    // std::tolower depends on the locale.
    const auto to_lower_case = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return !known.empty() && std::ranges::equal(name, known, {}, to_lower_case);
  };
  for (const isa::target target : isa::all_targets) {
    const device_description& device = isa::get_device(target);
    if (matches(device.target_name) || matches(device.card_name)) return {gpu_for(target), name};
  }
  return {std::nullopt, name};
}

std::vector<std::string_view> gpu_names() {
  std::vector<std::string_view> names;
  names.reserve(2 * device_table.size());
  for (const device_description& device : device_table) names.push_back(device.target_name);
  for (const device_description& device : device_table) {
    if (!device.card_name.empty()) names.push_back(device.card_name);
  }
  return names;
}

void validate(const gpu_config& config) {
  require_range("target", static_cast<u64>(config.cu.target), 0, device_table.size() - 1);
  require_range("compute_units", config.compute_units, 1, 1024);
  require_range("clock_mhz", config.clock_mhz, 1, max_clock_mhz);
  require_range("queues", config.queues, 1, WAVE64_MAX_QUEUES);
  require_range("memory_bytes", config.memory_bytes, u64{1} << 20, u64{1} << 40);
  require_range("quantum_ns", config.quantum_ns, 0, 1'000'000'000);
  require_range("waves_per_simd", config.cu.waves_per_simd, 1, 10);
  require_range("lds_bytes", config.cu.lds_bytes, 1024, 64 * 1024);
  if (config.cu.lds_bytes % 512 != 0) {
    throw std::invalid_argument(fmt::format("lds_bytes is {}, but must be a multiple of 512", config.cu.lds_bytes));
  }
  validate(config.timing);
  // An atomic is one burst, and padding never leaves a cache line.
  require_power_of_two("max_burst_bytes", config.bus.max_burst_bytes, 8, 4096);
  require_power_of_two("min_burst_bytes", config.bus.min_burst_bytes, 1, std::min(config.bus.max_burst_bytes, 64U));
  if (!config.cu.make_atomic_unit) throw std::invalid_argument("make_atomic_unit is empty");
  require_range("host_threads", config.cu.host_threads, 1, 1024);
  if (config.cu.host_threads > 1 && config.timing.style != timing_style::loose) {
    throw std::invalid_argument(
        fmt::format("host_threads is {}, but must be 1 except in loosely timed mode", config.cu.host_threads));
  }
  const auto* factory = config.cu.make_atomic_unit.target<decltype(&make_model_atomic_unit)>();
  if (config.cu.host_threads > 1 && (factory == nullptr || *factory != make_model_atomic_unit)) {
    throw std::invalid_argument(
        fmt::format("host_threads is {}, but must be 1 with a custom make_atomic_unit", config.cu.host_threads));
  }
  if (!config.cu.observers.empty() && (config.cu.host_threads > 1 || config.timing.style != timing_style::loose))
    throw std::invalid_argument("wave observers need loosely timed mode and one host thread");
  if (std::ranges::count(get_host_vector_paths(), config.cu.host_vectors) == 0) {
    throw std::invalid_argument(
        fmt::format("host_vectors is {}, which the host CPU does not support", to_string(config.cu.host_vectors)));
  }
}

}  // namespace wave64
