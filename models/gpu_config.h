// The GPU's parameters, and presets for the built-in cards.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <wave64/models/cu/cu_config.h>
#include <wave64/models/timing_config.h>
#include <wave64/tlm/bus_config.h>

namespace wave64 {

inline constexpr unsigned max_clock_mhz = 10'000;

/// The defaults describe a Radeon RX Vega 64.
struct gpu_config {
  cu_config cu;
  unsigned compute_units = 64;
  unsigned clock_mhz = 1546;
  unsigned queues = 32;
  /// The size of device memory. The GPU model contains no RAM: platforms use this value to size theirs.
  u64 memory_bytes = u64{8} << 30;
  /// The maximum time by which the GPU runs ahead of the SystemC time. 0 selects TLM's global quantum.
  unsigned quantum_ns = 1000;
  timing_config timing;
  bus_config bus{};
};

/// An optional whose accessors throw std::invalid_argument, which lists the valid names, when it is empty.
class gpu_lookup_result : public std::optional<gpu_config> {
public:
  gpu_lookup_result(const std::optional<gpu_config>& config, std::string_view name) : optional(config), name_(name) {}
  using optional::operator=;

  gpu_config& value() &;
  const gpu_config& value() const&;
  gpu_config value() && { return value(); }

  gpu_config& operator*() & { return value(); }
  const gpu_config& operator*() const& { return value(); }
  gpu_config operator*() && { return value(); }
  gpu_config* operator->() { return &value(); }
  const gpu_config* operator->() const { return &value(); }

private:
  std::string name_;
};

/// Looks up a card (`mi210`), or a target (`gfx90a`) with the parameters of a typical card. Case-insensitive.
gpu_lookup_result gpu_named(std::string_view name);
gpu_config gpu_for(isa::target target);

/// Returns the names that `gpu_named` accepts: targets, then cards.
std::vector<std::string_view> gpu_names();

/// Throws std::invalid_argument, which names the parameter and its range. The GPU's constructor calls it.
void validate(const gpu_config& config);

}  // namespace wave64
