#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

/// The base is in s4, the data in s16 and any offset register is M0 or s8.
struct smem_form {
  memory_action action;
  bool is_buffer = false;
  unsigned offset_unit = 1;  ///< Of the offset register
  std::optional<unsigned> offset_register{};
  int immediate = 0;  ///< In bytes
  bool returns = false;
};

void check_smem_form(check_suite& checks, const smem_form& form) {
  const memory_action& action = form.action;
  test_state before = make_random_state();
  before.global = make_random_bytes(global_bytes);
  before.set_scalars(exec, 2, choose_one({all_lanes, lane_mask{0}}));
  const u32 register_value = form.offset_register ? 4 * random_below(0x10000) + 0x100000 : 0;
  // The two low bits of each component in bytes are ignored.
  if (form.offset_register)
    before.s[*form.offset_register] = register_value + (form.offset_unit == 1 ? random_below(4) : 0);
  const i64 offset = i64{register_value} * form.offset_unit + (form.immediate & ~3);
  const u64 data_offset =
      choose_one<u64>({0x1000, 0x2000}) - 8 * random_below(10) + (action.is_atomic() ? 0 : 4 * random_below(2));
  before.set_scalars(4, 2, i128{global_base + data_offset} - offset + random_below(4));

  u64 limit = global_bytes;
  if (form.is_buffer) {
    // gfx803's range check for a scalar buffer with a stride is undocumented.
    const u32 stride = checks.machine == target::gfx803 ? 0 : choose_one({0U, 0U, 4U});
    const u64 in_range_bytes =
        choose_one({0U, action.byte_count, 256U, action.is_atomic() ? 0 : 4 * random_below(action.get_dword_count())});
    before.s[5] |= stride << 16;
    before.s[6] = static_cast<u32>((static_cast<u64>(offset) + in_range_bytes) / std::max(stride, 1U));
    if (stride == 0) before.s[6] += random_below(4);  // A dword that ends past NUM_RECORDS is out of range
    limit = data_offset + in_range_bytes;
  }

  test_state expected;
  if (action.is_atomic()) {
    const auto [data, second] = prepare_operands(action, make_byte_locator(before.global, data_offset));
    before.set_scalars(16, 2 * action.get_dword_count(), data | second << (8 * action.byte_count));
    expected = before;
    const i128 old = perform_access(action, make_byte_locator(expected.global, data_offset, limit), data, second);
    if (form.returns) expected.set_scalars(16, action.get_dword_count(), old);
  } else {
    expected = before;
    for (unsigned n = 0; n < action.get_dword_count(); ++n) {
      const i128 value = perform_access(
          {action.command}, make_byte_locator(expected.global, data_offset + 4 * n, limit), before.s[16 + n]);
      if (form.returns) expected.set_scalars(16 + n, 1, value);
    }
  }
  checks.expect_state(before, expected);
}

void add_smem_form(check_suite& checks, const std::string& mnemonic, const memory_action& action, unsigned variant) {
  smem_form form{action, mnemonic.starts_with("s_buffer"), mnemonic.starts_with("s_scratch") ? 64U : 1U};
  form.returns = action.is_atomic() ? chance_one_in(2) : action.command == lane_command::load;
  const bool has_register_and_immediate = variant == 3 && checks.machine >= target::gfx900;
  std::string offset;
  if (variant >= 2) {
    form.offset_register = action.command != lane_command::load || chance_one_in(3) ? m0 : 8;
    offset = form.offset_register == m0 ? "m0" : "s8";
  }
  if (variant < 2 || has_register_and_immediate) {
    form.immediate = 4 * static_cast<int>(variant == 0 ? random_below(256) : random_below(0x40000));
    if (checks.machine >= target::gfx900 && !form.is_buffer && has_register_and_immediate && chance_one_in(2))
      form.immediate = -form.immediate;
    if (checks.machine != target::gfx701) form.immediate += static_cast<int>(random_below(4));
    offset += (has_register_and_immediate ? " offset:" : "") +
              std::to_string(form.immediate / (checks.machine == target::gfx701 ? 4 : 1));
  }
  checks.add(fmt::format("{} {}, {}, {}{}", mnemonic,
                         format_registers('s', 16, action.get_dword_count() * (action.is_compare_swap() ? 2 : 1)),
                         format_registers('s', 4, form.is_buffer ? 4 : 2), offset,
                         action.is_atomic() && form.returns ? " glc" : ""),
             [&checks, form] {
               for (unsigned n = 0; n < 3; ++n) check_smem_form(checks, form);
             });
}

std::vector<example> get_scalar_memory_examples() {
  return {
      {"s_load_dwordx2 s[0:1], s[0:1], 0", "s0:1=global g0=1 g4=2", "s0=1 s1=2"},
      {"s_load_dwordx2 vcc, s[0:1], 0; s_cbranch_vccnz 1", "s0:1=global g4=2", "vcc=0x200000000 pc=4"},
      {"s_load_dword s2, s[0:1], -4", "s0:1=global+4 g0=1", "s2=1", gfx900},
      {"s_load_dword s2, s[0:1], 0", "s0:1=global+0x4000 s2=9", "event=fault pc=-8", gfx803},
      {"s_load_dwordx2 s[0:1], s[0:1], 0", "g0x3ffc=1 s0:1=global+0x3ffc", "event=fault pc=-8", gfx803},
      {"s_dcache_inv; s_dcache_inv_vol", "g0=1", ""},
      {"s_dcache_wb; s_dcache_wb_vol; s_atc_probe 7, s[0:1], 0; s_atc_probe_buffer 7, s[0:3], 0", "g0=1", "", gfx803},
      {"s_dcache_discard s[0:1], 0; s_dcache_discard_x2 s[0:1], 0", "s0:1=global g0=1", "", gfx900},
      // The clocks advance while the wave executes.
      {"s_memtime s[0:1]; v_nop; s_memtime s[2:3]; s_cmp_lt_u32 s0, s2; s_mov_b64 s[0:1], 0; s_mov_b64 s[2:3], 0", "",
       "scc=1"},
      {"s_memrealtime s[0:1]; s_sub_u32 s4, s4, 1; s_cbranch_scc0 -2; s_memrealtime s[2:3]; s_cmp_lt_u32 s0, s2; "
       "s_mov_b64 s[0:1], 0; s_mov_b64 s[2:3], 0",
       "s4=50", "s4=-1 scc=1", gfx803},
  };
}

TEST(ScalarMemoryValues, EveryOpcodeMatchesTheReference) {
  run_on_all_targets(family::scalar_memory, [](check_suite& checks) {
    checks.add(get_scalar_memory_examples());
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::scalar_memory)) {
      const auto action = parse_memory_action(mnemonic);
      for (unsigned variant = 0; action && variant < 4; ++variant) add_smem_form(checks, mnemonic, *action, variant);
    }
  });
}

}  // namespace
}  // namespace wave64::test
