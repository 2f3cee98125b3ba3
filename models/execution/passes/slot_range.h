// The register ranges that a micro-op with a `def_use_info` reads and writes.
#pragma once

#include <wave64/models/execution/ir/micro_op.h>

namespace wave64::isa {

/// Consecutive dwords of the register file.
struct slot_range {
  unsigned first = 0;
  unsigned size = 0;

  bool contains(unsigned offset) const { return offset - first < size; }
  bool overlaps(slot_range other) const {
    return size != 0 && other.size != 0 && (contains(other.first) || other.contains(first));
  }
};

inline slot_range get_vector_defs(const micro_op& op, const def_use_info& def_use) {
  return {op.result, def_use.result_dword_count * wave_size};
}

inline slot_range get_scalar_defs(const micro_op& op, const def_use_info& def_use) {
  if (def_use.mask == mask_destination::none) return {op.result, def_use.result_scalar_count};
  return {def_use.mask == mask_destination::result ? op.result : op.secondary, 2};
}

/// Excludes EXEC. A uniform source counts as two dwords.
inline std::array<slot_range, 5> get_uses(const micro_op& op, const def_use_info& def_use) {
  const auto get_source_range = [&](unsigned n) {
    const source& from = op.sources.at(n);
    return slot_range{from.offset, from.uniform ? 2 : def_use.source_dword_counts.at(n) * wave_size};
  };
  return {get_source_range(0),
          get_source_range(1),
          get_source_range(2),
          {op.secondary, op.preserved_half != half_select::none ? wave_size : 0},
          {scalar_id::vcc, def_use.reads_vcc ? 2U : 0}};
}

}  // namespace wave64::isa
