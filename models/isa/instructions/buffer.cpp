// MUBUF and MTBUF.
#include <wave64/models/isa/instructions/memory_operations.h>

namespace wave64::isa {
namespace {

instruction_definition& add_buffer_instruction(definition_list& list, const memory_operation& operation,
                                               encoding format = encoding::mubuf) {
  instruction_definition& definition =
      operation.add_to(list, format, format == encoding::mtbuf ? "tbuffer_" : "buffer_", operation_kind::buffer_access);
  definition.sources[2] = make_untyped(4);
  return definition;
}

memory_operation make_format_operation(bool is_store, const std::string& suffix, opcodes codes, u8 component_count,
                                       half_select half) {
  const auto byte_count = static_cast<u8>(4 * component_count);
  memory_operation operation = is_store ? make_store("store_format_" + suffix, codes, byte_count, half)
                                        : make_load("load_format_" + suffix, codes, byte_count, false, half);
  operation.form.component_count = component_count;
  return operation;
}

void add_format_instructions(definition_list& list, bool is_store) {
  for (u8 component_count = 1; component_count <= 4; ++component_count) {
    const std::string suffix("xyzw", component_count);
    const int opcode = component_count - 1 + (is_store ? 4 : 0);
    for (const encoding format : {encoding::mubuf, encoding::mtbuf}) {
      add_buffer_instruction(
          list, make_format_operation(is_store, suffix, {opcode}, component_count, half_select::none), format);
      add_buffer_instruction(
          list, make_format_operation(is_store, "d16_" + suffix, gfx8(opcode + 8), component_count, half_select::low),
          format);
    }
  }
  add_buffer_instruction(list,
                         make_format_operation(is_store, "d16_hi_x", gfx9(is_store ? 39 : 38), 1, half_select::high));
}

}  // namespace

void add_buffer_instructions(definition_list& list) {
  for (const auto& operations : {list_loads_and_stores(), list_integer_atomics(), list_float_atomics()}) {
    for (const memory_operation& operation : operations) {
      if (operation.form.access.atomic != atomic_op::packed_add_bf16) add_buffer_instruction(list, operation);
    }
  }
  add_format_instructions(list, false);
  add_format_instructions(list, true);

  memory_operation from_lds = make_store("store_lds_dword", gfx8(61), 4);
  from_lds.data_dwords = 0;
  from_lds.form.to_lds = true;
  add_buffer_instruction(list, from_lds).with_operation(operation_kind::buffer_store_from_lds);

  const auto add_cache_control = [&](std::string_view name, opcodes codes, fence_form fence) {
    list.add(encoding::mubuf, name, codes, {}, operation_kind::none).fence = fence;
  };
  add_cache_control("buffer_wbinvl1", {113, 62}, {memory_order::acquire, memory_scope::agent});
  add_cache_control("buffer_wbinvl1_vol", {112, 63}, {memory_order::acquire, memory_scope::agent});
  add_cache_control("buffer_wbl2", gfx90a(40), {memory_order::release, memory_scope::system, true});
  add_cache_control("buffer_invl2", gfx90a(41).without(feature::gfx940_instructions),
                    {memory_order::acquire, memory_scope::system});
  add_cache_control("buffer_inv", gfx940(41), {memory_order::acquire, memory_scope::system, true});
}

}  // namespace wave64::isa
