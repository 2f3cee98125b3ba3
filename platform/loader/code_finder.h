// Finds the code objects that a guest or firmware has loaded into GPU memory, for the names in traces and reports.
#pragma once

#include <wave64/models/cu/wave_observer.h>
#include <wave64/models/gpu_module.h>
#include <wave64/platform/loader/loaded_image.h>

namespace wave64 {

/// As a wave observer that precedes the others, it tracks the address space of the wave that they report on.
class code_finder final : public wave_observer {
public:
  /// The result is valid until the next call.
  loaded_code find(gpu_module& gpu, u64 address);
  void set_address_space(address_space_id space) { space_ = space; }

private:
  wave_detail resumed(const observed_wave& wave) override {
    space_ = wave.launch.address_space;
    return wave_detail::none;
  }
  void lanes_accessed(const observed_wave& /*wave*/, const isa::decoded_instruction& /*instruction*/,
                      const lane_request& /*request*/) override {}
  void scalars_accessed(const observed_wave& /*wave*/, const isa::decoded_instruction& /*instruction*/, u64 /*address*/,
                        array_view<const std::byte> /*bytes*/, access_kind /*kind*/) override {}
  void ran(const observed_wave& /*wave*/, isa::decoded_instruction_list /*instructions*/) override {}

  address_space_id space_ = 0;
  std::optional<loaded_image> image_;
};

}  // namespace wave64
