// Tracks which bytes of a work-group's LDS were written, and which waves have accessed them since the last barrier.
#pragma once

#include <wave64/models/debug/finding.h>
#include <wave64/models/debug/sanitizer/lds_footprint.h>

namespace wave64 {

class lds_shadow {
public:
  void reset(u32 bytes, unsigned wave_count);
  /// Called when all waves have passed a barrier.
  void synchronise();

  /// Records an access, and returns a mask of suspected findings. Bit n corresponds to `finding_kind` n.
  unsigned record_access(const lane_request& request, const lds_footprint& footprint, unsigned wave);
  /// Searches the lanes of the last recorded access for a finding of `suspected_kind`.
  std::optional<finding> find_violation(finding_kind suspected_kind, const lane_request& request, lane_mask lanes,
                                        unsigned wave) const;

private:
  /// Masks of the bytes accessed by loads, stores and atomics, indexed by `lane_command`.
  using access_masks = std::array<u64, 3>;

  // Access masks from an earlier epoch are treated as empty.
  struct shared_line {
    u64 epoch = 0;
    u64 written = 0;
    access_masks by_any{};
    access_masks by_multiple{};
  };
  struct wave_line {
    u64 epoch = 0;
    access_masks by_wave{};
  };

  template <lane_command Command>
  unsigned update_shadow(const lds_footprint& footprint, unsigned wave, bool is_read);
  std::optional<finding> find_race(lane_command command, u32 address, unsigned size, unsigned wave) const;

  u32 bytes_ = 0;
  unsigned wave_count_ = 0;
  u64 epoch_ = 0;
  /// A wave has used an atomic that can acquire a lock. The ordering that locks impose is not tracked.
  bool may_hold_lock_ = false;
  std::vector<shared_line> lines_;
  std::vector<wave_line> wave_lines_;         // Indexed by wave, then by line
  std::vector<lds_line_mask> never_written_;  // Of the last access
};

}  // namespace wave64
