#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {
namespace {

constexpr unsigned lds_test_bytes = 0x2000;

/// The address is in v2, and the data in v4 and v8.
struct ds_form {
  memory_action action;
  bool returns = false;
  bool has_second_operand = false;
  bool from_memory = false;    ///< A `src2` form
  std::vector<u32> offsets{};  ///< In bytes, one for each element
  unsigned destination = 12;
};

test_state make_lds_state(target machine) {
  test_state result = make_random_state();
  result.lds = make_random_bytes(lds_test_bytes);
  result.mode = random_below(0x400);
  result.sram_ecc = machine >= target::gfx906 && chance_one_in(2);
  result.s[m0] = choose_one({~0U, ~0U, 0x10000U, 0x1000U, 0x1100U});
  result.set_scalars(exec, 2, sample_exec());
  return result;
}

/// Gives the active lanes identical or disjoint accesses. Some exceed the LDS size or M0.
void choose_ds_addresses(test_state& wave, const ds_form& form, target machine) {
  const memory_action& action = form.action;
  const bool has_wide_gap =
      form.offsets.size() == 2 && (form.offsets[0] - form.offsets[1]) % (64 * action.byte_count) == 0;
  const unsigned size = std::bit_ceil(action.byte_count);
  const unsigned stride = form.from_memory || has_wide_gap ? size
                          : form.offsets.size() == 2       ? 2 * size
                                                           : size * choose_one({1U, 1U, 2U});
  const bool is_misaligned =
      machine >= target::gfx900 && !action.is_atomic() && form.offsets.size() == 1 && chance_one_in(3);
  const u32 first =
      is_misaligned ? 0x1000 + random_below(8) : choose_one({0U, 0x1000U, 0x1000U, lds_test_bytes - 32 * stride});
  const auto slots = sample_slots(wave_size);
  for (const unsigned lane : lanes_of(wave.get_mask(exec))) {
    wave.v[2][lane] = first + slots[lane] * stride - (form.from_memory ? 0 : form.offsets[0]);
    const auto [data, second] = prepare_operands(action, make_byte_locator(wave.lds, first + slots[lane] * stride));
    // In a DS instruction, the comparison value is the first data operand.
    wave.set_vectors(action.is_compare_swap() ? 8 : 4, action.get_dword_count(), lane, data);
    wave.set_vectors(action.is_compare_swap() ? 4 : 8, action.get_dword_count(), lane, second);
  }
}

void check_ds_form(check_suite& checks, const ds_form& form) {
  const memory_action& action = form.action;
  test_state before = make_lds_state(checks.machine);
  choose_ds_addresses(before, form, checks.machine);
  const u64 limit = checks.machine < target::gfx900 ? before.s[m0] : ~u64{0};
  test_state expected = before;
  for (const unsigned lane : lanes_of(before.get_mask(exec))) {
    for (unsigned n = 0; n < form.offsets.size(); ++n) {
      u32 address = before.v[2][lane] + form.offsets[n];
      i128 data = before.get_vectors(n == 1 || action.is_compare_swap() ? 8 : 4, action.get_dword_count(), lane);
      if (form.from_memory) {
        data =
            perform_access({lane_command::load, action.byte_count}, make_byte_locator(expected.lds, address, limit), 0);
        address = before.v[2][lane];
      }
      const i128 value = perform_access(
          action, make_byte_locator(expected.lds, address, limit), data,
          before.get_vectors(action.is_compare_swap() ? 4 : 8, action.get_dword_count(), lane),
          before.sram_ecc ? 0 : before.v[form.destination][lane], get_lds_denormal_mode(action, before.mode));
      if (form.returns)
        expected.set_vectors(form.destination + n * action.get_dword_count(), action.get_dword_count(), lane, value);
    }
  }
  checks.expect_state(before, checks.run_current(before), expected,
                      [&] { return fmt::format("M0 {:#x}", before.s[m0]); });
}

void add_ds_form(check_suite& checks, const std::string& mnemonic, const memory_action& action) {
  const bool is_pair = matches(mnemonic, "ds_(read|write|wrxchg)2.*");
  ds_form form{action, matches(mnemonic, "ds_read.*|.*_rtn_.*"),
               matches(mnemonic, "ds_(write2|wrxchg2|cmpst|mskor|wrap).*"), matches(mnemonic, ".*_src2_.*")};
  form.destination = choose_one({12U, 12U, 2U, 4U});
  std::string text = mnemonic + " ";
  if (form.returns)
    text += format_registers('v', form.destination, action.get_dword_count() * (is_pair ? 2 : 1)) + ", ";
  text += "v2";
  if (action.command != lane_command::load && !form.from_memory)
    text += ", " + format_registers('v', 4, action.get_dword_count());
  if (form.has_second_operand) text += ", " + format_registers('v', 8, action.get_dword_count());
  if (is_pair) {
    const unsigned unit = action.byte_count * (matches(mnemonic, ".*st64.*") ? 64 : 1);
    const unsigned first = choose_one({0U, 255U, random_below(256)}),
                   second = first ^ choose_one({1U, 1U, 3U, 7U, 129U});
    form.offsets = {first * unit, second * unit};
    text += fmt::format(" offset0:{} offset1:{}", first, second);
  } else if (form.from_memory) {
    const int dword_offset = choose_one({-1, 1}) * static_cast<int>(128 + 2 * random_below(256));
    form.offsets = {static_cast<u32>(4 * dword_offset)};
    text += fmt::format(" offset:{}", dword_offset & 0x7fff);
  } else {
    form.offsets = {choose_one({0U, 0xffffU, random_below(256), random_below(0x10000)})};
    text += fmt::format(" offset:{}", form.offsets[0]);
  }
  checks.add(text, [&checks, form] {
    for (unsigned n = 0; n < 3; ++n) check_ds_form(checks, form);
  });
}

/// The manual's pseudo-code. The FFT and rotate modes exist from gfx9 on.
unsigned get_swizzled_lane(unsigned control, unsigned lane) {
  const unsigned mask = control & 31, or_mask = control >> 5 & 31, lane_in_group = lane & 31;
  if (control >= 0xe000)
    return (lane & 32) | static_cast<unsigned>(reverse_bits(lane_in_group, 5) >> count_ones(mask)) |
           (lane_in_group & mask);
  if (control >= 0xc000)
    return (lane & 32) | (lane_in_group & mask) |
           ((lane_in_group + ((control & 0x400) != 0 ? 32 - or_mask : or_mask)) & ~mask & 31);
  if (control >= 0x8000) return (lane & ~3U) + (control >> (lane % 4 * 2) & 3);
  return (lane & 32) | (((lane_in_group & mask) | or_mask) ^ (control >> 10));
}

/// `source` returns the lane whose v4 a given lane receives. An inactive source lane supplies 0.
void add_exchange(check_suite& checks, const std::string& name, const std::string& operands,
                  const std::function<unsigned(const test_state&, unsigned)>& source) {
  const unsigned destination = choose_one({12U, 2U, 4U});
  checks.add(fmt::format("{} v{}, {}", name, destination, operands), [&checks, source, destination] {
    test_state before = make_random_state();
    before.set_scalars(exec, 2, sample_exec());
    test_state expected = before;
    for (const unsigned lane : lanes_of(before.get_mask(exec))) {
      const unsigned from = source(before, lane);
      expected.v[destination][lane] = from < wave_size && has_lane(before.get_mask(exec), from) ? before.v[4][from] : 0;
    }
    checks.expect_state(before, expected);
  });
}

void add_swizzle(check_suite& checks, unsigned control) {
  add_exchange(checks, "ds_swizzle_b32", fmt::format("v4 offset:{}", control),
               [=](const test_state&, unsigned lane) { return get_swizzled_lane(control, lane); });
}

void add_exchanges(check_suite& checks) {
  add_swizzle(checks, choose_one({random_below(0x8000), 0x8000 + random_below(256),
                                  checks.machine >= target::gfx900 ? 0xc000 + random_below(0x4000) : 0x41f}));
  if (checks.machine == target::gfx701) return;
  const unsigned offset = choose_one({0U, random_below(0x10000)});
  const auto get_addressed_lane = [=](const test_state& wave, unsigned lane) {
    return (wave.v[2][lane] + offset) / 4 % wave_size;
  };
  add_exchange(checks, "ds_bpermute_b32", fmt::format("v2, v4 offset:{}", offset), get_addressed_lane);
  add_exchange(checks, "ds_permute_b32", fmt::format("v2, v4 offset:{}", offset),
               [=](const test_state& wave, unsigned lane) {
                 unsigned last_sender = wave_size;
                 for (const unsigned sender : lanes_of(wave.get_mask(exec)))
                   last_sender = get_addressed_lane(wave, sender) == lane ? sender : last_sender;
                 return last_sender;
               });
}

std::vector<example> get_lds_examples() {
  return {
      {"ds_nop", "l0=1", ""},
      {"ds_write2_b32 v0, v1, v2 offset0:1 offset1:1", "l0=0 m0=-1 v1=1 v2=2", "l4=1"},
      {"ds_add_src2_u32 v0 offset:0x8000", "m0=-1 l8=5 l16=7 v0=0xfffc0010 exec=1", "l16=12", gfx701, gfx908},
      {"ds_write_addtid_b32 v1 offset:8", "l0=0 m0=0x70010 v1=lane+1 exec=5", "l24=1 l32=3", gfx900},
      {"ds_read_addtid_b32 v1 offset:8", "l24=1 l32=3 m0=0x70010 exec=5", "v1.0=1 v1.2=3", gfx900},
      {"ds_append v1 offset:8", "l24=100 m0=16 exec=0x13", "l24=103 v1.0=100 v1.1=100 v1.4=100", gfx900},
      {"ds_consume v1 offset:8", "l24=100 m0=16 exec=0x16", "l24=97 v1.1=100 v1.2=100 v1.4=100", gfx900},
      // LLVM passes the address in M0 on every target, so M0 cannot be their limit.
      {"ds_append v1", "l16=100 m0=16", "l16=164 v1=100", gfx701, gfx803},
      {"ds_consume v1", "l16=100 m0=16", "l16=36 v1=100", gfx701, gfx803},
      {"ds_append v1", "l16=100 m0=16 exec=0", ""},
      {"ds_read2_b32 a[2:3], v0 offset1:2", "a0=0 l0=1 l8=2", "a2=1 a3=2", gfx90a},
      {"ds_add_rtn_u32 a2, v0, a1", "a1=1 l0=5", "a2=lane+5 l0=69", gfx90a},
      {"ds_bpermute_b32 a2, v0, a1", "a1=lane v0=12", "a2=3", gfx90a},
  };
}

TEST(LdsValues, EveryOpcodeMatchesTheReference) {
  run_on_all_targets(family::lds, [](check_suite& checks) {
    checks.add(get_lds_examples());
    for (unsigned n = 0; n < 60; ++n) add_exchanges(checks);
    // Every mask of the FFT mode, which reverses the bits of the lane index.
    for (unsigned mask = 0; mask < 32 && checks.machine == target::gfx900; ++mask) add_swizzle(checks, 0xe000 | mask);
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::lds)) {
      const auto action = parse_memory_action(mnemonic);
      if (!action || matches(mnemonic, ".*addtid.*")) continue;
      for (unsigned n = 0; n < (action->is_atomic() ? 2 : 5); ++n) add_ds_form(checks, mnemonic, *action);
    }
  });
}

}  // namespace
}  // namespace wave64::test
