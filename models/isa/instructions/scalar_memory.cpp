// SMEM, and gfx701's SMRD.
#include <wave64/models/isa/instructions/memory_operations.h>

namespace wave64::isa {
namespace {

void add_scalar_accesses(definition_list& list, operation_kind kind, const std::string& prefix, int first_opcode) {
  const bool is_scratch = kind == operation_kind::scalar_scratch_access;
  const bool is_buffer = kind == operation_kind::scalar_buffer_access;
  const feature_set required = is_scratch ? feature::gfx9_instructions : feature_set{};
  const auto add = [&](const memory_operation& operation) {
    operation.with_features(required).add_to(list, encoding::smem, prefix, kind).sources[0] =
        make_untyped(is_buffer ? 4 : 2);
  };
  for (int n = 0; n < (is_scratch ? 3 : 5); ++n) {
    const std::string size = n == 0 ? "dword" : "dwordx" + std::to_string(1 << n);
    const auto byte_count = static_cast<u8>(4 << n);
    add(make_load("load_" + size, {first_opcode + n}, byte_count));
    if (n < 3) add(make_store("store_" + size, gfx8(first_opcode + 16 + n), byte_count));
  }
  if (is_scratch) return;
  for (memory_operation& operation : list_integer_atomics()) {
    operation.codes = gfx9(operation.codes.vi + (is_buffer ? 0 : 64));
    add(operation);
  }
}

}  // namespace

void add_scalar_memory_instructions(definition_list& list) {
  using enum operation_kind;
  add_scalar_accesses(list, scalar_access, "s_", 0);
  add_scalar_accesses(list, scalar_scratch_access, "s_scratch_", 5);
  add_scalar_accesses(list, scalar_buffer_access, "s_buffer_", 8);

  list.add(encoding::smem, "s_memtime", {30, 36}, {make_untyped(2), {}}, read_shader_clock);
  list.add(encoding::smem, "s_memrealtime", gfx8(37), {make_untyped(2), {}}, read_real_time_clock);

  constexpr fence_form invalidation{memory_order::acquire, memory_scope::agent};
  constexpr fence_form write_back{memory_order::release, memory_scope::work_group};
  list.add(encoding::smem, "s_dcache_inv", {31, 32}, {}, invalidate_scalar_cache).fence = invalidation;
  list.add(encoding::smem, "s_dcache_inv_vol", {29, 34}, {}, invalidate_scalar_cache).fence = invalidation;
  list.add(encoding::smem, "s_dcache_wb", gfx8(33), {}, none).fence = write_back;
  list.add(encoding::smem, "s_dcache_wb_vol", gfx8(35), {}, none).fence = write_back;

  const auto add_hint = [&](std::string_view name, opcodes codes, operation_kind kind, unsigned base_dwords) {
    list.add(encoding::smem, name, codes, {{}, {}, {make_untyped(base_dwords)}}, kind);
  };
  add_hint("s_atc_probe", gfx8(38), probe_translation, 2);
  add_hint("s_atc_probe_buffer", gfx8(39), probe_translation, 4);
  add_hint("s_dcache_discard", gfx9(40), none, 2);
  add_hint("s_dcache_discard_x2", gfx9(41), none, 2);
}

}  // namespace wave64::isa
