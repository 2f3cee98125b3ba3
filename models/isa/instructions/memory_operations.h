// The loads, stores and atomics that FLAT, GLOBAL, SCRATCH, MUBUF and SMEM have in common. Their opcodes agree.
#pragma once

#include <string>
#include <vector>

#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {

struct memory_operation {
  std::string name;  ///< Without the encoding's prefix
  opcodes codes;
  memory_form form;
  unsigned data_dwords = 0;

  /// Its data is source 1.
  instruction_definition& add_to(definition_list& list, encoding format, std::string_view prefix,
                                 operation_kind kind) const;
  /// The same, only on targets that have `required`.
  memory_operation with_features(feature_set required) const;
};

memory_operation make_load(std::string name, opcodes codes, u8 byte_count, bool sign_extends = false,
                           half_select half = half_select::none);
memory_operation make_store(std::string name, opcodes codes, u8 byte_count, half_select half = half_select::none);
memory_operation make_atomic(std::string name, opcodes codes, u8 byte_count, atomic_op op);

std::vector<memory_operation> list_loads_and_stores();
std::vector<memory_operation> list_integer_atomics();
/// On the targets where GLOBAL has them; for gfx701, FLAT.
std::vector<memory_operation> list_float_atomics();

}  // namespace wave64::isa
