#include <wave64/models/isa/instruction.h>

namespace wave64::isa {
namespace {

/// M0 has the LDS address of a load into the LDS, the GDS's range, and before gfx9 the LDS's limit.
bool needs_m0_for_memory(const instruction& decoded) {
  const instruction_definition& definition = *decoded.definition;
  const bool is_limited_by_m0 =
      definition.memory.access.space == segment::group && has_feature(decoded.machine, feature::lds_limit_in_m0);
  return decoded.memory.lds || decoded.memory.gds || is_limited_by_m0;
}

}  // namespace

std::vector<operand> instruction::operands() const {
  std::vector<operand> operand_list;
  for (const operand& destination : {result, flag}) {
    if (destination) operand_list.push_back(destination);
  }
  for (const operand& source : sources) {
    const bool is_tied_to_result = source.implicit && source.access == direction::read_write;
    if (source && !is_tied_to_result) operand_list.push_back(source);
  }

  const auto add_implicit = [&](u16 index, operand_type type, bool reads, bool writes) {
    if (!reads && !writes) return;
    const direction access = !writes ? direction::read : reads ? direction::read_write : direction::write;
    const operand_kind kind = type.kind == number::condition ? operand_kind::condition : operand_kind::scalar;
    operand_list.push_back({.kind = kind, .access = access, .type = type, .index = index, .implicit = true});
  };
  add_implicit(scalar_id::scc, {number::condition, 1}, definition->has(reads_scc), false);
  add_implicit(scalar_id::vcc, {number::condition, 64}, definition->has(reads_vcc), false);
  add_implicit(scalar_id::exec, {number::condition, 64}, definition->has(reads_exec), definition->has(writes_exec));
  add_implicit(scalar_id::m0, make_untyped(1), definition->has(reads_m0) || needs_m0_for_memory(*this),
               definition->has(writes_m0));
  return operand_list;
}

}  // namespace wave64::isa
