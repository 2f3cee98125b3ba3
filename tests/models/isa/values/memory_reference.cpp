#include <algorithm>

#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

/// The first matching pattern applies.
std::vector<std::pair<const char*, atomic_op>> get_atomic_patterns() {
  using enum atomic_op;
  return {
      {"pk_add.*_f16", packed_add_f16},
      {"pk_add.*_bf16", packed_add_bf16},
      {"add.*_f..", fadd},
      {"fmin.*|min.*_f..", fmin},
      {"fmax.*|max.*_f..", fmax},
      {"fcmpswap.*|cmpst.*_f..", fcompare_swap},
      {"cmpswap.*|cmpst.*", compare_swap},
      {"swap.*|wrxchg.*|write_src2.*", swap},
      {"add.*", add},
      {"sub.*", sub},
      {"rsub.*", reverse_sub},
      {"smin.*|min.*_i..", smin},
      {"smax.*|max.*_i..", smax},
      {"u?min.*", umin},
      {"u?max.*", umax},
      {"and.*", bit_and},
      {"or.*", bit_or},
      {"xor.*", bit_xor},
      {"inc.*", inc},
      {"dec.*", dec},
      {"mskor.*", mask_or},
      {"wrap.*", wrap},
      {"condxchg.*", conditional_swap},
  };
}

constexpr std::pair<const char*, unsigned> size_patterns[] = {
    {".*(byte|_[biu]8)(_.*)?", 1},
    {".*(short|_[biu]16)(_.*)?", 2},
    {".*(dwordx2|_b64)", 8},
    {".*(dwordx3|_b96)", 12},
    {".*(dwordx4|_b128)", 16},
    {".*dwordx8", 32},
    {".*dwordx16", 64},
    {".*(dword|_b32)", 4},
};

i128 add_floats(const float_format& f, i128 a, i128 b, unsigned denormals) {
  const auto flush_input = [&](i128 x) { return (denormals & 1) != 0 ? x : f.flush_denormal(x); };
  const i128 sum = f.add(flush_input(a), flush_input(b), MPFR_RNDN);
  return (denormals & 2) != 0 ? sum : f.flush_denormal(sum);
}

/// Only the comparison flushes.
i128 select_float_min_max(const float_format& f, i128 memory, i128 data, bool is_max, unsigned denormals) {
  if (f.is_signalling(memory)) return memory | f.get_quiet_bit();
  if (f.is_signalling(data)) return data | f.get_quiet_bit();
  if (f.is_nan(data) || f.is_nan(memory)) return f.is_nan(data) ? memory : data;
  const auto get_sort_key = [&](i128 x) {
    return std::pair(f.to_double((denormals & 1) != 0 ? x : f.flush_denormal(x)), (x & f.get_sign_bit()) == 0);
  };
  return (is_max ? get_sort_key(data) > get_sort_key(memory) : get_sort_key(data) < get_sort_key(memory)) ? data
                                                                                                          : memory;
}

i128 compute_float_atomic(const memory_action& action, i128 m, i128 data, i128 second, unsigned denormals) {
  const float_format& f = action.get_float_format();
  const auto flush_input = [&](i128 x) { return (denormals & 1) != 0 ? x : f.flush_denormal(x); };
  switch (action.atomic) {
    using enum atomic_op;
  case fadd: return add_floats(f, m, data, denormals);
  case fsub: return add_floats(f, m, f.is_nan(data) ? data : data ^ f.get_sign_bit(), denormals);
  case fmin: return select_float_min_max(f, m, data, false, denormals);
  case fmax: return select_float_min_max(f, m, data, true, denormals);
  case fcompare_swap: return flush_input(f.to_double(flush_input(m)) == f.to_double(flush_input(second)) ? data : m);
  // The MI300 manual has the LDS follow MODE here. LLVM says that packed sums never flush.
  default: return add_floats(f, m & 0xffff, data & 0xffff, 3) | add_floats(f, m >> 16, data >> 16, 3) << 16;
  }
}

i128 read_bytes(const byte_locator& locate_byte, unsigned count) {
  i128 value = 0;
  for (unsigned n = 0; n < count; ++n) {
    if (const u8* pointer = locate_byte(n)) value |= i128{*pointer} << (8 * n);
  }
  return value;
}

void write_bytes(const byte_locator& locate_byte, unsigned count, i128 value) {
  for (unsigned n = 0; n < count; ++n) {
    if (u8* pointer = locate_byte(n)) *pointer = static_cast<u8>(value >> (8 * n));
  }
}

}  // namespace

const float_format& memory_action::get_float_format() const {
  return atomic == atomic_op::packed_add_f16    ? binary16
         : atomic == atomic_op::packed_add_bf16 ? bfloat16
                                                : get_binary_format(8 * byte_count);
}

std::optional<memory_action> parse_memory_action(const std::string& mnemonic) {
  memory_action action;
  for (const auto& [pattern, atomic] : get_atomic_patterns()) {
    if (!matches(mnemonic, std::string("(ds|.*_atomic)_(") + pattern + ")")) continue;
    return memory_action{lane_command::atomic, matches(mnemonic, ".*(_x2|64)") ? 8U : 4U, false, -1, atomic};
  }
  if (!matches(mnemonic, ".*_(load|store|read|write).*")) return std::nullopt;
  action.command = matches(mnemonic, ".*_(load|read).*") ? lane_command::load : lane_command::store;
  action.sign_extends = matches(mnemonic, ".*_(sbyte|sshort|i8|i16).*");
  action.half_offset = mnemonic.ends_with("_d16") ? 0 : mnemonic.ends_with("_d16_hi") ? 16 : -1;
  for (const auto& [pattern, bytes] : size_patterns) {
    action.byte_count = bytes;
    if (matches(mnemonic, pattern)) return action;
  }
  return std::nullopt;
}

i128 compute_atomic_reference(const memory_action& action, i128 m, i128 data, i128 second, unsigned denormals) {
  const unsigned bits = 8 * action.byte_count;
  switch (action.atomic) {
    using enum atomic_op;
  case swap: return data;
  case compare_swap: return m == second ? data : m;
  case add: return m + data;
  case sub: return m - data;
  case reverse_sub: return data - m;
  case smin: return std::min(sign_extend(m, bits), sign_extend(data, bits));
  case smax: return std::max(sign_extend(m, bits), sign_extend(data, bits));
  case umin: return std::min(m, data);
  case umax: return std::max(m, data);
  case bit_and: return m & data;
  case bit_or: return m | data;
  case bit_xor: return m ^ data;
  case nand: return ~(m & data);
  case inc: return m >= data ? 0 : m + 1;
  case dec: return m == 0 || m > data ? data : m - 1;
  case mask_or: return (m & ~data) | second;
  case wrap: return m >= data ? m - data : m + second;
  case conditional_swap:
    for (unsigned bit_offset = 0; bit_offset < bits; bit_offset += 32)
      m = extract_field(data, bit_offset + 31, 1) != 0
              ? insert_field(m, bit_offset, 32, extract_field(data, bit_offset, 31))
              : m;
    return m;
  default: return compute_float_atomic(action, m, data, second, denormals);
  }
}

unsigned get_lds_denormal_mode(const memory_action& action, u32 mode) {
  if (action.atomic == atomic_op::fadd && action.byte_count == 8) return 3;
  return mode >> (action.get_float_format().width == 32 ? 4 : 6) & 3;
}

unsigned get_l2_denormal_mode(const memory_action& action, u32 mode, target machine) {
  if (machine == target::gfx701) return get_lds_denormal_mode(action, mode);
  return action.atomic == atomic_op::fadd && action.byte_count == 4 && machine != target::gfx942 ? 0 : 3;
}

byte_locator make_byte_locator(std::vector<u8>& memory, u64 first, u64 limit) {
  return [&memory, first, limit](unsigned n) {
    return first + n < std::min<u64>(memory.size(), limit) ? &memory[first + n] : nullptr;
  };
}

i128 perform_access(const memory_action& action, const byte_locator& locate_byte, i128 data, i128 second, i128 old,
                    unsigned denormals) {
  i128 value = read_bytes(locate_byte, action.byte_count);
  if (action.command == lane_command::store)
    write_bytes(locate_byte, action.byte_count, data >> std::max(action.half_offset, 0));
  if (action.is_atomic())
    write_bytes(locate_byte, action.byte_count, compute_atomic_reference(action, value, data, second, denormals));
  if (action.sign_extends) value = sign_extend(value, 8 * action.byte_count);
  return action.half_offset < 0 ? value : insert_field(old, action.half_offset, 16, value);
}

i128 sample_data(const memory_action& action) {
  if (!action.is_float()) return sample_integer(32 * action.get_dword_count());
  const float_format& f = action.get_float_format();
  return f.width == 16 ? sample_float(f) << 16 | sample_float(f) : sample_float(f);
}

std::array<i128, 2> prepare_operands(const memory_action& action, const byte_locator& locate_byte) {
  if (!action.is_atomic()) return {i128{random_bits()} << 64 | random_bits(), i128{random_bits()}};
  const i128 old_value = sample_data(action);
  write_bytes(locate_byte, action.byte_count, old_value);
  const i128 related = old_value ^ choose_one<i128>({0, 0, 1, i128{1} << (8 * action.byte_count - 1)});
  return {chance_one_in(4) ? related : sample_data(action), chance_one_in(3) ? sample_data(action) : related};
}

std::array<unsigned, wave_size> sample_slots(unsigned count) {
  const unsigned pattern = random_below(8), start = random_below(count), outlier_lane = random_below(wave_size);
  std::array<unsigned, wave_size> slots{};
  for (unsigned lane = 0; lane < wave_size; ++lane) {
    const unsigned random_slot = random_below(count);
    slots[lane] = std::array{lane,
                             lane,
                             63 - lane,
                             start,
                             start + random_slot % 3,
                             lane * 37 + start,
                             random_slot,
                             lane == outlier_lane ? random_slot : lane}[pattern] %
                  count;
  }
  return slots;
}

}  // namespace wave64::test
