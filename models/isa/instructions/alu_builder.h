// An ALU instruction is defined by one call: `t.vop2("v_and_b32", {27, 19}, [](u32 a, u32 b) { return a & b; })`.
//
// Each ALU family is a header with a function template over one of the builders below. The decoder's table instantiates
// it to deduce the operand types of each lambda, and an execution engine to compile the lambda. A builder's `Function`
// converts from a lambda, and passes its member `derived` to `Table::add`.
//
// The families are in unnamed namespaces, since compilers give no reliable external name to a lambda that is a template
// argument.
#pragma once

#include <string_view>
#include <utility>

#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

template <class Function, class Table>
struct vector_instruction_builder {
  using function = Function;

  Table& table;

  instruction_definition& vop1(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::vop1, name, codes, op_function);
  }
  instruction_definition& vop2(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::vop2, name, codes, op_function);
  }
  instruction_definition& vopc(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::vopc, name, codes, op_function);
  }
  instruction_definition& vop3(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::vop3, name, codes, op_function);
  }
  instruction_definition& vop3p(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::vop3p, name, codes, op_function);
  }

  /// A 16-bit VOP3 instruction of gfx9: op_sel selects the halves, and the other half of the result is preserved.
  instruction_definition& vop3_op_sel(std::string_view name, int opcode, function op_function) const {
    return vop3(name, gfx9(opcode), op_function).with_traits(has_op_sel | preserves_other_half);
  }

private:
  [[gnu::noinline]] instruction_definition& add(encoding format, std::string_view name, const opcodes& codes,
                                                function op_function) const {
    instruction_definition& added =
        table.add(format, name, codes, op_function.derived, operation_kind::vector_function);
    // The VOP3 form of a 16-bit VOP1, VOP2 or VOPC instruction obeys op_sel, although LLVM has no syntax for it.
    const auto is_16_bit = [](operand_type type) { return type.bits == 16 && type.elements == 1; };
    const bool has_16_bit_operand = is_16_bit(added.result) || is_16_bit(added.sources[0]);
    return added.with_traits(format < encoding::vop3 && has_16_bit_operand ? u64{has_op_sel} : 0);
  }
};

/// EXEC becomes `Combine(source, EXEC)`, and SCC whether that is nonzero. The destination receives the old EXEC if
/// `Saves`, and otherwise the new one.
template <class Combine, bool Saves>
struct exec_update : Combine {};

/// A `bool` parameter reads SCC, and a `bool` or `flagged` result writes it.
template <class Function, class Table>
struct scalar_instruction_builder {
  using function = Function;

  Table& table;

  instruction_definition& sop1(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::sop1, name, codes, op_function);
  }
  instruction_definition& sop2(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::sop2, name, codes, op_function);
  }
  instruction_definition& sopc(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::sopc, name, codes, op_function);
  }
  /// The immediate is the first parameter.
  instruction_definition& sopk(std::string_view name, opcodes codes, function op_function) const {
    return add(encoding::sopk, name, codes, op_function);
  }

  template <class Combine>
  instruction_definition& sop1_saveexec(std::string_view name, opcodes codes, Combine /*unused*/) const {
    return add_exec_update(name, codes, exec_update<Combine, true>{});
  }
  template <class Combine>
  instruction_definition& sop1_wrexec(std::string_view name, opcodes codes, Combine /*unused*/) const {
    return add_exec_update(name, codes, exec_update<Combine, false>{});
  }

private:
  [[gnu::noinline]] instruction_definition& add(encoding format, std::string_view name, const opcodes& codes,
                                                function op_function) const {
    instruction_definition& added =
        table.add(format, name, codes, op_function.derived, operation_kind::scalar_function);
    if (added.result == type_of<bool>) std::swap(added.result, added.flag);
    return added;
  }
  instruction_definition& add_exec_update(std::string_view name, opcodes codes, function op_function) const {
    instruction_definition& added = sop1(name, codes, op_function).with_traits(reads_exec | writes_exec);
    added.flag = type_of<bool>;
    added.sources[1] = {};
    return added;
  }
};

}  // namespace wave64::isa
