// The wait states that two instructions need between them.
#pragma once

#include <functional>
#include <string_view>

#include <wave64/models/debug/register_use.h>
#include <wave64/models/execution/decoded_instruction.h>

namespace wave64 {

inline bool has_operation(const isa::instruction& decoded, isa::operation_kind operation) {
  return decoded.definition->operation == operation;
}
inline bool is_valu(const isa::instruction& decoded) { return isa::is_vector_alu(decoded.definition->format); }
inline bool is_mfma(const isa::instruction& decoded) { return decoded.definition->matrix.size != 0; }

/// Two instructions in issue order, and the maximum wait state count that a rule requires between them.
class instruction_pair {
public:
  struct requirement {
    unsigned states = 0;
    std::string_view between;
  };

  instruction_pair(const isa::decoded_instruction& first, const isa::instruction& second);

  /// No rule requires more wait states after `first`.
  static unsigned get_max_wait_states(const isa::decoded_instruction& first);

  requirement strictest;

private:
  void require_wait_states(bool applies, unsigned states, std::string_view between) {
    if (applies && states > strictest.states) strictest = {states, between};
  }

  bool has_feature(feature queried) const { return isa::has_feature(target_, queried); }
  bool writes_source(const isa::operand& source) const {
    return writes_range(first_, register_range::from_operand(source));
  }
  template <class Predicate>
  bool writes_any_source(Predicate predicate) const {
    return std::ranges::any_of(second_.operands(), [&](const isa::operand& candidate) {
      return is_read(candidate) && predicate(candidate) && writes_source(candidate);
    });
  }
  bool writes_vector_source() const { return writes_any_source(std::mem_fn(&isa::operand::has_lanes)); }
  bool writes_scalar_source() const {
    return writes_any_source([](const isa::operand& candidate) {
      return candidate.kind == isa::operand_kind::scalar && !candidate.implicit;
    });
  }
  bool writes_factor() const { return writes_source(second_.sources[0]) || writes_source(second_.sources[1]); }
  bool is_overwritten(const isa::operand& first_operand) const {
    return writes_range(second_, register_range::from_operand(first_operand));
  }
  bool writes_scalars(unsigned first, unsigned count = 2) const {
    return writes_range(first_, register_range::from_scalars(first, count));
  }
  bool has_source(unsigned id) const {
    return std::ranges::any_of(second_.sources, [&](const isa::operand& candidate) {
      return candidate && !candidate.has_lanes() && candidate.index == id;
    });
  }

  // instruction_pair.cpp
  void check_after_valu();
  void check_after_valu_without_forwarding();
  void check_after_salu();
  void check_after_store();

  // instruction_pair_matrix.cpp
  void check_matrix_inputs();
  void check_accumulator_move();
  void check_dot_product();
  void check_mfma_with_accumulator_moves();
  void check_mfma();
  unsigned get_addend_wait_states() const;
  bool has_same_accumulator() const;

  const isa::instruction& first_;
  const isa::instruction& second_;
  isa::target target_;
  unsigned passes_;
};

}  // namespace wave64
