#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/buffer_formats.h>
#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

enum class addressing : u8 { raw, structured, swizzled, scratch, address64 };

/// The address is in v2, the data in v4, the resource in s4 and the scalar offset in s8.
struct buffer_form {
  memory_action action;
  addressing mode = addressing::raw;
  bool has_offset_register = true;
  u32 offset = 0;
  bool returns = false;
  bool to_lds = false;

  // Format instructions
  unsigned component_count = 0;
  bool is_typed = false;
  unsigned register_bits = 32;
  unsigned register_spacing = 32;  ///< gfx803 gives each 16-bit component a register
  buffer_format format{};

  bool has_index() const { return mode == addressing::structured || mode == addressing::swizzled; }
  unsigned get_data_dword_count() const {
    return component_count != 0 ? (component_count * register_spacing + 31) / 32 : action.get_dword_count();
  }
};

struct buffer_layout {
  u64 base = 0;  ///< In global memory, with the scalar offset added
  u32 stride = 0;
  u32 element_size = 4;
  u32 index_stride = 64;
  u32 record_count = 0;
  std::array<unsigned, 4> selects{4, 5, 6, 7};
};

class buffer_check {
public:
  buffer_check(const buffer_form& form, target machine) : form_(form), action_(form.action), machine_(machine) {
    before.global = make_random_bytes(global_bytes);
    before.lds = make_random_bytes(form.to_lds ? 0x2000 : 0);
    before.sram_ecc = machine >= target::gfx906 && chance_one_in(2);
    before.s[m0] = 4 * random_below(256);
    before.set_scalars(exec, 2, sample_exec());
    choose_layout();
    write_resource();
    for (const unsigned lane : lanes_of(before.get_mask(exec))) choose_data(lane);
  }

  test_state compute_expected() const {
    test_state expected = before;
    for (const unsigned lane : lanes_of(before.get_mask(exec))) {
      const i128 data = before.get_vectors(4, form_.get_data_dword_count(), lane);
      const i128 old = before.sram_ecc ? 0 : data;
      const i128 value =
          form_.component_count != 0
              ? convert(get_byte_locator(expected, lane), data, old)
              : perform_access(action_, get_byte_locator(expected, lane), data,
                               before.get_vectors(4 + action_.get_dword_count(), action_.get_dword_count(), lane), old,
                               get_l2_denormal_mode(action_, before.mode, machine_));
      if (form_.returns) expected.set_vectors(4, form_.get_data_dword_count(), lane, value);
      if (form_.to_lds) store(expected.lds, before.s[m0] + form_.offset + 4 * lane, 4, value);
    }
    return expected;
  }

  test_state before = make_random_state();

private:
  bool is_swizzled() const { return form_.mode == addressing::swizzled || form_.mode == addressing::scratch; }

  /// Lanes' accesses are identical or disjoint, and the buffer often ends between them.
  void choose_layout() {
    const unsigned size = std::bit_ceil(action_.byte_count);
    const auto slots = sample_slots(wave_size);
    if (is_swizzled() && machine_ < target::gfx900) layout_.element_size = choose_one({4U, 8U, 16U});
    if (is_swizzled() && (action_.is_atomic() || form_.component_count != 0))
      layout_.element_size = std::max(layout_.element_size, size);
    layout_.index_stride = form_.mode == addressing::scratch ? 64 : 8U << random_below(4);
    layout_.stride = form_.mode == addressing::swizzled     ? 32
                     : form_.mode == addressing::structured ? size * choose_one({2U, 3U})
                                                            : 0;
    const u32 first = form_.has_index() ? 0 : (form_.offset + 15) / 16 * 16;
    const bool is_uniform = !form_.has_offset_register || chance_one_in(2);
    for (const unsigned lane : lanes_of(before.get_mask(exec))) {
      indices_[lane] = form_.mode == addressing::scratch ? lane : form_.has_index() ? slots[lane] : 0;
      offsets_[lane] = !form_.has_offset_register           ? form_.offset
                       : form_.has_index() || is_swizzled() ? first + (is_uniform ? 1 : random_below(2)) * size
                                                            : first + slots[lane] * size;
      const u32 register_offset = offsets_[lane] - form_.offset;
      before.set_vectors(2, 2, lane,
                         form_.has_index()                     ? i128{register_offset} << 32 | indices_[lane]
                         : form_.mode == addressing::address64 ? i128{register_offset} + 0x500000000
                                                               : register_offset);
    }
    layout_.base = choose_one<u64>({0x1000, 0x2000}) - 16 * random_below(32) - get_byte_offset(0, first);

    const u32 end = chance_one_in(2) ? 200 : random_below(wave_size);
    const u32 partial_bytes =
        action_.is_atomic() || form_.component_count != 0 ? 0 : 4 * random_below(action_.get_dword_count());
    layout_.record_count =
        counts_bytes()
            ? (form_.has_index() ? end * layout_.stride
                                 : first + (form_.has_offset_register ? end * size + partial_bytes : end / 200 * 64))
            : end;
    before.s[8] = chance_one_in(4) ? 0 : 16 * random_below(0x100000);
    if (counts_bytes() && !chance_one_in(8))
      layout_.record_count += before.s[8] + (chance_one_in(2) ? 0 : random_below(size));
    if (form_.mode == addressing::scratch || form_.mode == addressing::address64)
      layout_.record_count = choose_one({0U, ~0U});
    if (form_.component_count != 0 && !form_.is_typed && action_.command == lane_command::load) {
      for (unsigned& select : layout_.selects)
        select = chance_one_in(4) ? random_below(2) : 4 + random_below(form_.format.get_widths().size());
    }
  }

  /// The unit of the resource's size, as Mesa's drivers set it.
  bool counts_bytes() const { return !form_.has_index() || (machine_ == target::gfx803 && !is_swizzled()); }

  void write_resource() {
    const u64 base = global_base + layout_.base - before.s[8] - (form_.mode == addressing::address64 ? 0x500000000 : 0);
    i128 resource =
        i128{base} | i128{layout_.stride} << 48 | i128{is_swizzled()} << 63 | i128{layout_.record_count} << 64;
    for (unsigned n = 0; n < 4; ++n) resource |= i128{layout_.selects.at(n)} << (96 + 3 * n);
    const buffer_format format = form_.component_count != 0 && !form_.is_typed ? form_.format : buffer_format{};
    const bool extends_stride =
        form_.mode == addressing::scratch && form_.component_count == 0 && machine_ >= target::gfx803;
    resource |= i128{static_cast<u8>(format.number)} << 108 | i128{extends_stride ? 0 : format.data} << 111;
    if (machine_ < target::gfx900) resource |= i128{std::countr_zero(layout_.element_size) - 1} << 115;
    // ADD_TID has no effect on a linear buffer with IDXEN.
    const bool sets_add_tid =
        form_.mode == addressing::scratch || (form_.mode == addressing::structured && chance_one_in(2));
    resource |= i128{std::countr_zero(layout_.index_stride) - 3} << 117 | i128{sets_add_tid} << 119;
    before.set_scalars(4, 4, resource);
  }

  u64 get_byte_offset(u32 index, u32 offset) const {
    if (!is_swizzled()) return index * layout_.stride + offset;
    const u32 size = layout_.element_size, index_stride = layout_.index_stride;
    return (index / index_stride * layout_.stride + offset / size * size) * index_stride + index % index_stride * size +
           offset % size;
  }

  /// As measured on gfx950: the last byte of each dword of a plain access, or of the entire element of any other, must
  /// be in range, and a check in bytes includes SOFFSET.
  byte_locator get_byte_locator(test_state& wave, unsigned lane) const {
    return [this, &wave, lane](unsigned n) -> u8* {
      const bool is_indivisible = action_.is_atomic() || form_.component_count != 0;
      const u32 last_byte = is_indivisible ? action_.byte_count - 1 : std::min(n | 3, action_.byte_count - 1);
      const u64 range_index =
          counts_bytes() ? before.s[8] + get_byte_offset(indices_[lane], offsets_[lane] + last_byte) : indices_[lane];
      if (form_.mode < addressing::scratch && range_index >= layout_.record_count) return nullptr;
      return &wave.global.at(layout_.base + get_byte_offset(indices_[lane], offsets_[lane] + n));
    };
  }

  /// How a store rounds a float or truncates an integer is undocumented, so such formats get representable values.
  void choose_data(unsigned lane) {
    if (form_.component_count == 0) {
      const auto [data, second] = prepare_operands(action_, get_byte_locator(before, lane));
      before.set_vectors(4, action_.get_dword_count(), lane, data);
      before.set_vectors(4 + action_.get_dword_count(), action_.get_dword_count(), lane, second);
      return;
    }
    i128 data = before.get_vectors(4, 4, lane);
    const float_format& register_format = get_binary_format(form_.register_bits);
    for (unsigned n = 0; n < form_.format.get_widths().size(); ++n) {
      const bool uses_random_value = form_.format.number <= number_format::snorm && chance_one_in(2);
      const i128 value = uses_random_value ? sample_float(register_format)
                                           : form_.format.unpack(sample_integer(128), n, form_.register_bits);
      data = insert_field(data, get_component_offset(n), form_.register_bits, value);
    }
    before.set_vectors(4, 4, lane, data);
  }

  unsigned get_component_offset(unsigned component) const {
    return component * form_.register_spacing + (action_.half_offset > 0 ? 16 : 0);
  }

  i128 convert(const byte_locator& locate_byte, i128 data, i128 old) const {
    const buffer_format& format = form_.format;
    const unsigned bits = form_.register_bits;
    i128 element = 0;
    for (unsigned n = 0, bit_offset = 0; n < format.get_widths().size(); bit_offset += format.get_widths()[n++]) {
      element = insert_field(element, bit_offset, format.get_widths()[n],
                             format.pack(extract_field(data, get_component_offset(n), bits), n, bits));
    }
    element = perform_access({action_.command, action_.byte_count}, locate_byte, element);
    i128 result = form_.register_spacing == 16 ? old : 0;
    for (unsigned n = 0; n < form_.component_count; ++n) {
      const unsigned select = layout_.selects.at(n);
      const i128 one_value = format.is_integer() ? 1 : get_binary_format(bits).round(1.0);
      const bool is_stored = select >= 4 && select - 4 < format.get_widths().size();
      result = insert_field(result, get_component_offset(n), bits,
                            is_stored     ? format.unpack(element, select - 4, bits)
                            : select == 1 ? one_value
                                          : 0);
    }
    return result;
  }

  const buffer_form& form_;
  const memory_action& action_;
  target machine_;
  buffer_layout layout_;
  std::array<u32, wave_size> indices_{}, offsets_{};
};

std::optional<buffer_form> parse_buffer_form(const std::string& mnemonic, target machine) {
  if (!matches(mnemonic, ".*_format_.*")) {
    const auto action = mnemonic == "buffer_store_lds_dword" ? std::nullopt : parse_memory_action(mnemonic);
    return action ? std::optional(buffer_form{*action}) : std::nullopt;
  }
  buffer_form form{{matches(mnemonic, ".*_load_.*") ? lane_command::load : lane_command::store}};
  form.component_count = static_cast<unsigned>(mnemonic.size() - mnemonic.rfind('_') - 1);
  form.is_typed = mnemonic[0] == 't';
  form.register_bits = matches(mnemonic, ".*_d16_.*") ? 16 : 32;
  form.register_spacing = machine == target::gfx803 ? 32 : form.register_bits;
  form.format = sample_buffer_format(form.action.command == lane_command::store, form.component_count);
  form.action.byte_count = form.format.get_byte_count();
  form.action.half_offset = matches(mnemonic, ".*_hi_.*") ? 16 : -1;
  return form;
}

void add_buffer_form(check_suite& checks, const std::string& mnemonic, buffer_form form, addressing mode) {
  const memory_action& action = form.action;
  // An atomic or a formatted element must fit in one element of a swizzled buffer, which has 4 bytes from gfx9 on.
  const bool fits =
      action.byte_count <= 4 || checks.machine < target::gfx900 || (!action.is_atomic() && form.component_count == 0);
  const bool is_swizzled = mode == addressing::swizzled || mode == addressing::scratch;
  form.mode = (is_swizzled && !fits) || (mode == addressing::address64 && checks.machine != target::gfx701)
                  ? addressing::raw
                  : mode;
  form.has_offset_register = form.mode == addressing::address64 || !chance_one_in(4);
  form.offset = form.has_index() ? 0 : choose_one({0U, 4080U, 16 * random_below(256)});
  form.to_lds = matches(mnemonic, "buffer_load_(.byte|.short|dword|format_x)") && chance_one_in(3);
  const bool can_return = !action.is_float() || checks.machine != target::gfx908;
  form.returns =
      action.is_atomic() ? can_return && chance_one_in(2) : action.command == lane_command::load && !form.to_lds;

  const unsigned address_dwords =
      form.mode == addressing::address64 ? 2 : unsigned{form.has_index()} + unsigned{form.has_offset_register};
  std::string text = mnemonic + " ";
  if (!form.to_lds)
    text += format_registers('v', 4, form.get_data_dword_count() * (action.is_compare_swap() ? 2 : 1)) + ", ";
  text += (address_dwords == 0 ? "off" : format_registers('v', 2, address_dwords)) + ", s[4:7], s8";
  if (form.is_typed)
    text += fmt::format(" format:{}", form.format.data | static_cast<unsigned>(form.format.number) << 4);
  text += form.mode == addressing::address64
              ? " addr64"
              : std::string(form.has_index() ? " idxen" : "") + (form.has_offset_register ? " offen" : "");
  text += fmt::format(" offset:{}", form.offset);
  if (action.is_atomic() && form.returns) text += checks.machine == target::gfx942 ? " sc0" : " glc";
  checks.add(text + (form.to_lds ? " lds" : ""), [&checks, form] {
    const buffer_check check(form, checks.machine);
    checks.expect_state(check.before, checks.run_current(check.before), check.compute_expected(), [&] {
      return fmt::format("resource {:#x} {:#x} {:#x}", check.before.s[5], check.before.s[6], check.before.s[7]);
    });
  });
}

std::vector<example> get_buffer_examples() {
  const std::string resource = "s4:5=global s6=0x100 s7=0x27fac ";
  return {
      {"buffer_load_dword v1, off, s[4:7], 0", "v1=7", "v1=0"},  // Unbound
      {"buffer_load_dword v1, off, s[4:7], 0", "g0=1 s4:5=global s6=0x100 v1=7", "v1=0"},
      {"buffer_load_dword v1, off, s[4:7], 8", resource + "g8=5", "v1=5"},
      {"buffer_load_dword v1, off, s[4:7], 0 offset:3", resource + "g0=0x11000000 g4=0x55443322", "v1=0x44332211"},
      {"buffer_load_dword v1, off, s[4:7], m0 offset:4", resource + "m0=4 g8=5", "v1=5"},
      {"buffer_load_dword v1, v2, s[4:7], 0 offen offset:8", resource + "v2=-4 g4=5", "v1=5"},
      // Neither SOFFSET nor the position of a dword within the access wraps into range.
      {"buffer_load_dword v1, v2, s[4:7], s8 offen", resource + "s8=8 v2=-4 g4=5 v1=7", "v1=0"},
      {"buffer_load_dword v1, v2, s[4:7], -4 offen", resource + "v2=8 g4=5 v1=7", "v1=0"},
      {"buffer_load_dwordx2 v[4:5], v2, s[4:7], 0 offen", resource + "v2=-4 v2.1=0xfc g0=5 g0xfc=6 v4=7 v5=7",
       "v4=0 v4.1=6 v5=0"},
      {"buffer_load_dword v1, off, s[4:7], 1 offset:0xfc", resource + "g0xfc=-1 v1=7", "v1=0"},
      {"buffer_load_ushort v1, off, s[4:7], 2 offset:0xfc", resource + "g0xfc=0x12345678", "v1=0x1234"},
      {"buffer_load_dword v1, v[2:3], s[4:7], 0 idxen offen offset:4",
       "s4:5=global+0x10000000000000 s6=0x100 s7=0x27fac v2=2 v3=8 g44=5", "v1=5"},
      {"buffer_load_dword v1, off, s[4:7], 0", "s4:5=global+0x4000 s6=0x100 s7=0x27fac", "event=fault pc=-8"},
      // With the lane number added, the data format extends the stride.
      {"buffer_load_dword v1, off, s[4:7], 0", "s4:5=global+-0x4000 s6=-1 s7=0x808000 g0=5 exec=2", "v1.1=5", gfx803},
      {"buffer_store_lds_dword s[4:7], 0 offset:4 lds",
       "s4:5=global+0x4000000000000 s6=-1 s7=0x800000 g0=0 m0=16 l20=1 l28=3 exec=5", "g4=1 g12=3", gfx803},
      {"buffer_load_dwordx2 a[2:3], off, s[4:7], 0", resource + "a0=0 g0=1 g4=2", "a2=1 a3=2", gfx90a},
      {"buffer_wbinvl1; buffer_wbinvl1_vol", "g0=1", ""},
      {"buffer_wbl2; buffer_invl2", "g0=1", "", gfx90a, gfx90a},
      {"buffer_wbl2 sc1; buffer_inv sc0 sc1", "g0=1", "", gfx942},
  };
}

TEST(BufferValues, EveryOpcodeMatchesTheReferenceInEachAddressingMode) {
  run_on_all_targets(family::buffer, [](check_suite& checks) {
    checks.add(get_buffer_examples());
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::buffer)) {
      for (unsigned n = 0; n < 10; ++n) {
        if (const auto form = parse_buffer_form(mnemonic, checks.machine))
          add_buffer_form(checks, mnemonic, *form, static_cast<addressing>(n % 5));
      }
    }
  });
}

}  // namespace
}  // namespace wave64::test
