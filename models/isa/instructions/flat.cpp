// FLAT, GLOBAL and SCRATCH.
#include <wave64/models/isa/instructions/memory_operations.h>

namespace wave64::isa {

void add_flat_instructions(definition_list& list) {
  const auto add_flat = [&](const memory_operation& operation) {
    operation.add_to(list, encoding::flat, "flat_", operation_kind::flat_access).memory.access.space = segment::flat;
  };
  const auto add_global = [&](const memory_operation& operation) {
    if (!operation.codes.excluded_features.contains_any(feature::gfx8_instructions))
      operation.with_features(feature::gfx9_instructions)
          .add_to(list, encoding::global, "global_", operation_kind::flat_access);
  };
  const auto add_scratch = [&](const memory_operation& operation) {
    operation.with_features(feature::gfx9_instructions)
        .add_to(list, encoding::scratch, "scratch_", operation_kind::flat_access)
        .memory.access.space = segment::scratch;
  };

  for (const memory_operation& operation : list_loads_and_stores()) {
    add_flat(operation);
    add_global(operation);
    add_scratch(operation);
    // gfx942 has separate opcodes for the loads of one dword or less into the LDS.
    if (operation.codes.vi <= 20) {
      memory_operation to_lds = operation;
      to_lds.name.insert(to_lds.name.find('_'), "_lds");
      to_lds.codes = gfx940(operation.codes.vi + 22);
      to_lds.form.to_lds = true;
      add_global(to_lds);
      add_scratch(to_lds);
    }
  }
  for (const memory_operation& operation : list_integer_atomics()) {
    add_flat(operation);
    add_global(operation);
  }
  for (const memory_operation& operation : list_float_atomics()) {
    // FLAT has the atomics of gfx908 only with the extensions of gfx940.
    const bool needs_gfx940 = operation.codes.required_features.contains_all(feature::gfx908_instructions);
    add_flat(needs_gfx940 ? operation.with_features(feature::gfx940_instructions) : operation);
    add_global(operation);
  }
}

}  // namespace wave64::isa
