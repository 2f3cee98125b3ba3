// The sanitizer behind --check. docs/debugging.md describes its checks and their limits.
#pragma once

#include <wave64/models/cu/wave_observer.h>
#include <wave64/models/debug/buffer_bounds.h>

namespace wave64 {

/// Register it in `cu_config::observers`.
class checker final : public wave_observer {
public:
  /// The host registers its allocations here. Shared by all address spaces.
  buffer_bounds buffers;

  /// `report` is called once for each kind of finding at each instruction.
  explicit checker(std::function<void(const finding&)> report);
  ~checker() override;

  std::size_t findings() const;

private:
  wave_detail resumed(const observed_wave& wave) override;
  void lanes_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction,
                      const lane_request& request) override;
  void scalars_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction, u64 address,
                        array_view<const std::byte> bytes, access_kind kind) override;
  void ran(const observed_wave& wave, isa::decoded_instruction_list instructions) override;

  void check_lds(const observed_wave& wave, const isa::decoded_instruction& instruction, const lane_request& request,
                 lane_mask lanes);
  void report(const observed_wave& wave, const isa::decoded_instruction& instruction, std::optional<finding>&& result);

  struct shadow_state;
  std::unique_ptr<shadow_state> shadow_;
};

}  // namespace wave64
