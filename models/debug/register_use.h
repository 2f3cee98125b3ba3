// The registers that an instruction reads and writes.
#pragma once

#include <algorithm>

#include <wave64/models/isa/instruction.h>

namespace wave64 {

struct register_range {
  isa::operand_kind kind = isa::operand_kind::none;  ///< A condition counts as scalar
  unsigned first = 0;
  unsigned count = 0;

  static register_range from_operand(const isa::operand& operand) {
    if (!operand || operand.kind == isa::operand_kind::constant) return {};
    return {operand.has_lanes() ? operand.kind : isa::operand_kind::scalar, operand.index, operand.dwords()};
  }
  static register_range from_scalars(unsigned first, unsigned count) {
    return {isa::operand_kind::scalar, first, count};
  }

  bool operator==(const register_range&) const = default;

  /// The first register in both ranges.
  std::optional<unsigned> find_overlap(const register_range& other) const {
    const unsigned overlap_start = std::max(first, other.first);
    const bool overlap = kind == other.kind && overlap_start < std::min(first + count, other.first + other.count);
    return overlap ? std::optional(overlap_start) : std::nullopt;
  }
};

inline bool is_read(const isa::operand& operand) { return operand.access != isa::direction::write; }
inline bool is_written(const isa::operand& operand) { return operand.access != isa::direction::read; }

/// Whether `writer` writes any of `range`.
inline bool writes_range(const isa::instruction& writer, const register_range& range) {
  return std::ranges::any_of(writer.operands(), [&](const isa::operand& operand) {
    return is_written(operand) && register_range::from_operand(operand).find_overlap(range);
  });
}

inline bool is_vector_memory(isa::encoding format) {
  return format >= isa::encoding::flat && format <= isa::encoding::mimg;
}

}  // namespace wave64
