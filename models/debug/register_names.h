// Register names in assembly syntax.
#pragma once

#include <string>

#include <wave64/models/isa/instruction.h>

namespace wave64 {

/// One register: `s4`, `vcc_lo`, `v7`, `a0`.
inline std::string format_register_name(isa::target t, isa::operand_kind kind, unsigned number) {
  namespace id = isa::scalar_id;
  if (kind == isa::operand_kind::vector) return "v" + std::to_string(number);
  if (kind == isa::operand_kind::accumulator) return "a" + std::to_string(number);
  const std::string suffix = number % 2 == 0 ? "_lo" : "_hi";
  const unsigned pair = number / 2 * 2;
  if (pair == id::vcc) return "vcc" + suffix;
  if (pair == id::exec) return "exec" + suffix;
  if (pair == id::flat_scratch(t)) return "flat_scratch" + suffix;
  if (number == id::m0) return "m0";
  if (number == id::scc) return "scc";
  if (number >= id::get_first_trap_temporary(t))
    return "ttmp" + std::to_string(number - id::get_first_trap_temporary(t));
  return "s" + std::to_string(number);
}

}  // namespace wave64
