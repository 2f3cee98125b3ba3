// LLVM's target IDs, such as `gfx90a:sramecc+:xnack-`, and which code runs on which GPU.
#pragma once

#include <optional>
#include <string>

#include <wave64/models/isa/target.h>

namespace wave64 {

/// The XNACK or SRAM ECC mode, as an ELF header encodes it.
enum class feature_setting : u8 { unsupported, any, off, on };

constexpr bool is_specified(feature_setting setting) {
  return setting == feature_setting::off || setting == feature_setting::on;
}

constexpr feature_setting to_feature_setting(bool is_on) { return is_on ? feature_setting::on : feature_setting::off; }

/// The GPU properties that the user specified. The others are taken from the code.
struct gpu_request {
  gpu_request() = default;
  gpu_request(std::nullopt_t /*no_target*/) {}
  gpu_request(isa::target processor) : target(processor) {}

  /// The target ID, without the features that `target` lacks.
  std::string to_string() const;

  std::optional<isa::target> target;
  feature_setting sram_ecc = feature_setting::any;
  feature_setting xnack = feature_setting::any;
};

/// The target ID that code was compiled for. The processor may be generic, or one that is not modelled.
struct code_target {
  std::string to_string() const;
  bool is_generic() const { return processor.ends_with("-generic"); }
  /// The oldest modelled target that satisfies `gpu` and runs the code, if there is one.
  std::optional<isa::target> find_compatible_target(const gpu_request& gpu) const;

  std::string processor;
  feature_setting sram_ecc = feature_setting::any;
  feature_setting xnack = feature_setting::any;
};

/// Empty if a feature is unknown, malformed or repeated.
std::optional<code_target> parse_target_id(std::string_view text);

/// Parses the value of `--gpu`: a card or a target ID, in any letter case. Throws an input_error.
gpu_request parse_gpu_name(std::string_view name);

/// The name for a value of EF_AMDGPU_MACH.
std::string get_processor_name(u32 machine_number);

}  // namespace wave64
