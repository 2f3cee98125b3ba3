// The GPUs whose instruction sets are modelled.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <wave64/models/config/features.h>

namespace wave64::isa {

enum class target : u8 {
#define WAVE64_DEVICE(name, ...) name,
#include <wave64/models/config/devices.def>
#undef WAVE64_DEVICE
};

inline constexpr std::array all_targets{
#define WAVE64_DEVICE(name, ...) target::name,
#include <wave64/models/config/devices.def>
#undef WAVE64_DEVICE
};

namespace target_detail {
struct summary {
  std::string_view name;
  feature_set features;
};
// The rest of the device table needs C++20, and is in device_lookup.h.
inline constexpr std::array summaries{
#define WAVE64_DEVICE(name, card, generic_target, features, ...) summary{#name, features},
#include <wave64/models/config/devices.def>
#undef WAVE64_DEVICE
};
}  // namespace target_detail

constexpr feature_set get_features(target t) { return target_detail::summaries[static_cast<std::size_t>(t)].features; }
constexpr bool has_feature(target t, feature queried) { return get_features(t).contains_all(queried); }
constexpr std::string_view to_string(target t) { return target_detail::summaries[static_cast<std::size_t>(t)].name; }

constexpr std::optional<target> find_target(std::string_view name) {
  for (const target t : all_targets) {
    if (to_string(t) == name) return t;
  }
  return std::nullopt;
}

}  // namespace wave64::isa
