#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

// Lanes use private offsets from `first_private`, whose dwords are in global memory from `scratch_area`.
constexpr u64 first_private = 0x2000, private_bytes = 64, scratch_area = 0x2f00;
constexpr u64 wave_scratch = global_base + scratch_area - first_private * wave_size;

struct flat_form {
  memory_action action;
  segment space = segment::flat;
  bool has_vector_address = true;
  bool has_scalar_address = false;
  bool returns = false;
  bool to_lds = false;
  int offset = 0;
  unsigned destination = 12;  // The address is in v2, the data in v4 and the scalar address in s4

  unsigned get_address_dword_count() const { return space == segment::scratch || has_scalar_address ? 1 : 2; }
};

std::string format_flat_assembly(const std::string& mnemonic, const flat_form& form, target machine) {
  const memory_action& action = form.action;
  std::string text = mnemonic + " ";
  if (form.returns) text += format_registers('v', form.destination, action.get_dword_count()) + ", ";
  text += form.has_vector_address ? format_registers('v', 2, form.get_address_dword_count()) : "off";
  if (action.command != lane_command::load)
    text += ", " + format_registers('v', 4, action.get_dword_count() * (action.is_compare_swap() ? 2 : 1));
  if (form.space != segment::flat)
    text += !form.has_scalar_address ? ", off" : form.space == segment::global ? ", s[4:5]" : ", s4";
  if (form.offset != 0) text += fmt::format(" offset:{}", form.offset);
  if (action.is_atomic() ? form.returns : chance_one_in(4)) text += machine == target::gfx942 ? " sc0" : " glc";
  return text + (form.to_lds && machine != target::gfx942 ? " lds" : "");
}

struct flat_location {
  segment space;
  u64 offset;  ///< In global memory, the LDS or the lane's scratch
};

byte_locator get_flat_byte_locator(test_state& wave, flat_location location, unsigned lane) {
  if (location.space != segment::scratch)
    return make_byte_locator(location.space == segment::group ? wave.lds : wave.global, location.offset);
  return [&wave, location, lane](unsigned n) {
    const u64 offset = location.offset + n - first_private;
    return &wave.global.at(scratch_area + offset / 4 * 256 + lane * 4 + offset % 4);
  };
}

/// Lanes' accesses are identical or disjoint. In global memory they cross a page boundary or a 4 GiB boundary.
std::array<flat_location, wave_size> choose_locations(const flat_form& form) {
  const memory_action& action = form.action;
  const unsigned stride = action.byte_count * choose_one({1U, 1U, 2U});
  const unsigned misalignment = action.is_atomic() || chance_one_in(2) ? 0 : random_below(8);
  const u64 first = choose_one<u64>({0x1000, 0x2000}) - choose_one({0U, 16U * random_below(4 * stride)}) - misalignment;
  const u64 first_in_lds =
      chance_one_in(4) && misalignment == 0 && action.byte_count != 12 ? 0x2000 - 32 * stride : 0x1000 + misalignment;
  const u64 private_slots = form.has_vector_address && chance_one_in(2) ? (private_bytes - misalignment) / stride : 1;
  const bool mixes_spaces = form.space == segment::flat && chance_one_in(2);
  const auto random_space = [] { return choose_one({segment::global, segment::group, segment::scratch}); };
  const segment shared_space = form.space == segment::flat ? random_space() : form.space;

  const auto slots = sample_slots(wave_size);
  std::array<flat_location, wave_size> locations{};
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    const segment space = mixes_spaces ? random_space() : shared_space;
    locations[lane] = {space, space == segment::scratch
                                  ? first_private + misalignment + slots[lane] % private_slots * stride
                                  : (space == segment::group ? first_in_lds : first) + slots[lane] * stride};
  }
  return locations;
}

/// Sets FLAT_SCRATCH as in LLVM's AMDGPUUsage. Before gfx9 it holds a size and an offset from the queue's scratch.
/// On gfx942 it is not an SGPR.
void set_flat_scratch(test_state& wave, target machine) {
  wave.scratch_base = wave_scratch - (machine == target::gfx942 ? 0 : 0x12300);
  if (machine == target::gfx942) return;
  const i128 value = machine >= target::gfx900 ? wave_scratch : i128{0x123} << 32 | (first_private + private_bytes);
  wave.set_scalars(machine == target::gfx701 ? 104 : 102, 2, value);
}

void check_flat_form(check_suite& checks, const flat_form& form) {
  const memory_action& action = form.action;
  test_state before = make_random_state();
  before.global = make_random_bytes(global_bytes);
  before.lds = make_random_bytes(0x2000);
  before.mode = random_below(0x400);
  before.sram_ecc = checks.machine >= target::gfx906 && chance_one_in(2);
  before.s[m0] = form.to_lds ? 0x1000 + 4 * random_below(256) : choose_one({0U, ~0U});
  before.set_scalars(exec, 2, sample_exec());
  set_flat_scratch(before, checks.machine);

  const auto locations = choose_locations(form);
  const u64 scalar_address = !form.has_scalar_address ? 0
                             : form.space == segment::global
                                 ? global_base - choose_one<u64>({0x1000, 0x7fffe000, 0xffff8000})
                             : form.has_vector_address ? random_below(0x1000)
                                                       : locations[0].offset - static_cast<u64>(form.offset);
  if (form.has_scalar_address) before.set_scalars(4, form.space == segment::global ? 2 : 1, scalar_address);
  for (const unsigned lane : lanes_of(before.get_mask(exec))) {
    const auto [space, offset] = locations[lane];
    const u64 base = space == segment::global      ? global_base
                     : form.space != segment::flat ? 0
                     : space == segment::group     ? group_aperture
                                                   : scratch_aperture;
    before.set_vectors(2, form.get_address_dword_count(), lane, i128{base + offset - scalar_address} - form.offset);
    const auto [data, second] = prepare_operands(action, get_flat_byte_locator(before, locations[lane], lane));
    before.set_vectors(4, action.get_dword_count(), lane, data);
    before.set_vectors(4 + action.get_dword_count(), action.get_dword_count(), lane, second);
  }

  test_state expected = before;
  for (const unsigned lane : lanes_of(before.get_mask(exec))) {
    const unsigned denormals = locations[lane].space == segment::group
                                   ? get_lds_denormal_mode(action, before.mode)
                                   : get_l2_denormal_mode(action, before.mode, checks.machine);
    const i128 value = perform_access(action, get_flat_byte_locator(expected, locations[lane], lane),
                                      before.get_vectors(4, action.get_dword_count(), lane),
                                      before.get_vectors(4 + action.get_dword_count(), action.get_dword_count(), lane),
                                      before.sram_ecc ? 0 : before.v[form.destination][lane], denormals);
    if (form.returns) expected.set_vectors(form.destination, action.get_dword_count(), lane, value);
    if (form.to_lds) store(expected.lds, before.s[m0] + static_cast<u32>(form.offset) + 4 * lane, 4, value);
  }
  checks.expect_state(before, expected);
}

void add_flat_form(check_suite& checks, const std::string& mnemonic, unsigned variant, bool with_lds_bit) {
  flat_form form{*parse_memory_action(mnemonic)};
  form.space = mnemonic[0] == 'f' ? segment::flat : mnemonic[0] == 'g' ? segment::global : segment::scratch;
  form.has_scalar_address = form.space != segment::flat && variant % 2 != 0;
  form.has_vector_address =
      form.space != segment::scratch || !form.has_scalar_address || (checks.machine == target::gfx942 && variant == 3);
  form.to_lds = with_lds_bit || mnemonic.find("_lds_") != std::string::npos;
  // gfx908's floating-point atomics cannot return.
  const bool can_return = !form.action.is_float() || checks.machine != target::gfx908;
  form.returns =
      form.action.is_atomic() ? variant >= 2 && can_return : form.action.command == lane_command::load && !form.to_lds;
  form.destination = choose_one({12U, 12U, 2U, 4U});
  if (checks.machine >= target::gfx900) {
    const int random_offset = static_cast<int>(random_below(4096));
    form.offset = form.to_lds                   ? 4 * (random_offset % 256)
                  : form.space == segment::flat ? choose_one({0, 4095, random_offset})
                                                : choose_one({0, -4096, 4095, random_offset, -random_offset});
  }
  checks.add(format_flat_assembly(mnemonic, form, checks.machine), [&checks, form] {
    for (unsigned n = 0; n < (form.space == segment::flat ? 6 : 3); ++n) check_flat_form(checks, form);
  });
}

std::vector<example> get_flat_examples() {
  return {
      // A fault changes no register, and leaves the PC at the instruction.
      {"flat_load_dword v0, v[2:3]", "g0=1 v2:3=global v2:3.9=global+0x4000 exec=0x200", "event=fault pc=-8"},
      {"flat_load_dword v0, v[2:3]", "g0=1 v2:3=global+0x3ffe", "event=fault pc=-8"},
      {"flat_atomic_add v[2:3], v4", "g0=1 v2:3=global+2 v4=1", "event=fault pc=-8"},
      {"flat_atomic_add_x2 v[2:3], v[4:5]", "g0=1 v2:3=global+4 v4=1", "event=fault pc=-8"},
      {"global_load_dword v0, v[2:3], off", "l0=1 v2:3=shared", "event=fault pc=-8", gfx900},
      {"scratch_load_dword v0, off, off offset:4", "scratch_base=global g0x108=7 exec=4", "v0.2=7", gfx942},
      {"global_load_dwordx2 a[2:3], v0, s[0:1]", "a0=0 s0:1=global g0=1 g4=2", "a2=1 a3=2", gfx90a},
      {"global_store_short_d16_hi v0, a1, s[0:1]", "a1=0x12345678 s0:1=global g0=-1", "g0=0xffff1234", gfx90a},
      {"flat_atomic_add a2, v[0:1], a1 glc", "a1=1 v0:1=global g0=5", "a2=lane+5 g0=69", gfx90a, gfx90a},
  };
}

TEST(FlatValues, EveryLoadStoreAndAtomicMatchesTheReference) {
  run_on_all_targets(family::flat, [](check_suite& checks) {
    checks.add(get_flat_examples());
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::flat)) {
      const bool has_lds_bit =
          checks.machine != target::gfx942 && matches(mnemonic, "(global|scratch)_load_(.byte|.short|dword)");
      for (unsigned variant = 0; variant < (has_lds_bit ? 6 : 4); ++variant)
        add_flat_form(checks, mnemonic, variant, variant >= 4);
    }
  });
}

}  // namespace
}  // namespace wave64::test
