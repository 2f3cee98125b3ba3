#include <wave64/tests/models/isa/encoding/formats.h>

namespace wave64::test {
namespace {

using isa::target;
using field_list = std::vector<format_field>;

constexpr format_field vgpr(unsigned low) { return {low + 7, low, field_kind::vector_register}; }
constexpr format_field sgpr(unsigned low) { return {low + 6, low, field_kind::scalar_register}; }
constexpr format_field scalar_source(unsigned low) { return {low + 7, low, field_kind::source}; }
constexpr format_field vector_source(unsigned low) { return {low + 8, low, field_kind::source}; }
constexpr format_field sdwa_select(unsigned low) { return {low + 2, low, field_kind::sdwa_select}; }
constexpr format_field literal_dword{63, 32, field_kind::literal};
constexpr u64 shift_to(unsigned low, u64 value = 1) { return value << low; }

field_list with_flags(field_list fields, std::initializer_list<unsigned> flags) {
  for (const unsigned bit : flags) fields.push_back({bit, bit});
  return fields;
}

field_list concatenate(field_list a, const field_list& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

u64 sample_field_value(field_kind kind, std::mt19937_64& random) {
  constexpr std::array<u64, 12> near_constants{64,         65,         0xfffffff0, 0xffffffef, 0xfff0, 0x3f800000,
                                               0x3e22f983, 0x3ff00000, 0x3c00,     0x3118,     0,      0x3c003c00};
  const u64 choice = random() % 8;
  const u64 random_value = random();
  switch (kind) {
  case field_kind::vector_register: return choice < 4 ? random_value & ~u64{1} : random_value;
  case field_kind::scalar_register:
    return choice < 3 ? random_value % 26 * 4 : choice < 6 ? 100 + random_value % 28 : random_value;
  case field_kind::source:
    return std::array{
        256 + random_value % 256, 256 + random_value % 128 * 2, random_value % 104,     100 + random_value % 28,
        128 + random_value % 81,  235 + random_value % 14,      251 + random_value % 5, u64{255}}
        .at(choice);
  case field_kind::literal:
    return choice < 3   ? near_constants.at(random_value % near_constants.size())
           : choice < 5 ? random_value & 0xffff
                        : random_value;
  // LLVM's disassembler crashes on the reserved values of these two.
  case field_kind::sdwa_select: return random_value % 7;
  case field_kind::sdwa_unused: return random_value % 3;
  default: return choice < 2 ? random_value & random() & random() : choice < 3 ? random_value % 80 : random_value;
  }
}

void add_scalar_formats(std::vector<instruction_format>& formats, target t) {
  formats.push_back({"SOP2", 0x80000000, 23, 0x60, {sgpr(16), scalar_source(8), scalar_source(0), literal_dword}});
  formats.push_back({"SOPK", 0xb0000000, 23, 0x1d, {sgpr(16), {15, 0}, {15, 6}, {4, 0}, literal_dword}, {0, 0xf801}});
  formats.push_back({"SOP1", 0xbe800000, 8, 256, {sgpr(16), scalar_source(0), literal_dword}});
  formats.push_back({"SOPC", 0xbf000000, 16, 128, {scalar_source(8), {11, 8}, scalar_source(0), literal_dword}});
  formats.push_back({"SOPP", 0xbf800000, 16, 128, {{15, 0}, {3, 0}, {6, 4}, {9, 8}}, {0, 0xcf7f}});
  if (t == target::gfx701) {
    formats.push_back({"SMRD", 0xc0000000, 22, 32, {sgpr(15), {14, 9}, {8, 8}, scalar_source(0), literal_dword}});
  } else {
    formats.push_back({"SMEM",
                       0xc0000000,
                       18,
                       256,
                       with_flags({sgpr(6), {5, 0}, {52, 32}, sgpr(32), sgpr(57)}, {14, 16, 17}),
                       {0, shift_to(17)}});
  }
}

void add_vector_formats(std::vector<instruction_format>& formats, target t) {
  const bool is_si = t == target::gfx701;
  const auto add_short_forms = [&](std::array<std::string_view, 3> names, instruction_format plain,
                                   const field_list& sdwa_result) {
    const auto add = [&](std::string_view name, u64 source, const field_list& extra_fields,
                         std::vector<u64> seed_values) {
      formats.push_back({name, plain.fixed_bits | source, plain.opcode_low, plain.opcode_count,
                         concatenate(plain.fields, extra_fields), std::move(seed_values)});
    };
    add(names[0], 0, {vector_source(0), literal_dword}, {0, 256});
    if (is_si) return;
    add(names[1], 249,
        with_flags(concatenate({scalar_source(32), sdwa_select(48), sdwa_select(56)}, sdwa_result),
                   {45, 47, 51, 52, 53, 55, 59, 60, 61, 63}),
        {0, shift_to(40, 6), shift_to(48, 6)});
    add(names[2], 250, with_flags({vgpr(32), {48, 40}, {48, 40}, {59, 56}, {63, 60}}, {51, 52, 53, 54, 55}),
        {0, shift_to(40, 0x130), shift_to(40, 0x140), shift_to(40, 0x151)});
  };
  const field_list sdwa_destination_fields{sdwa_select(40), {44, 43, field_kind::sdwa_unused}, {47, 46}};
  add_short_forms({"VOP2", "VOP2 SDWA", "VOP2 DPP"}, {{}, 0, 25, 62, {vgpr(17), vgpr(9)}}, sdwa_destination_fields);
  add_short_forms({"VOP1", "VOP1 SDWA", "VOP1 DPP"}, {{}, 0x7e000000, 9, 256, {vgpr(17)}}, sdwa_destination_fields);
  add_short_forms({"VOPC", "VOPC SDWA", "VOPC DPP"}, {{}, 0x7c000000, 17, 256, {vgpr(9)}}, {sgpr(40)});

  const field_list long_operands{vgpr(0), vector_source(32), vector_source(41), vector_source(50)};
  const u64 v8 = shift_to(32, 256 + 8), two_vgprs = v8 | shift_to(41, 256 + 16),
            three_vgprs = two_vgprs | shift_to(50, 256 + 64);
  formats.push_back(
      {"VOP3",
       0xd0000000,
       is_si ? 17U : 16U,
       is_si ? 512U : 896U,
       concatenate(long_operands, with_flags({sgpr(8), {14, 11}, {60, 59}}, {8, 9, 10, 11, 15, 61, 62, 63})),
       {0, v8, shift_to(41, 256), two_vgprs, three_vgprs}});
  if (is_si) return;
  formats.push_back({"VOP3P",
                     0xd3800000,
                     16,
                     128,
                     concatenate(long_operands, with_flags({{10, 8}, {13, 11}, {60, 59}, {63, 61}}, {14, 15})),
                     {v8 | shift_to(59, 3) | shift_to(14), two_vgprs, three_vgprs, three_vgprs | shift_to(15)}});
}

void add_memory_formats(std::vector<instruction_format>& formats, target t) {
  const bool is_si = t == target::gfx701;
  const unsigned gds = is_si ? 17 : 16;
  formats.push_back({"DS",
                     0xd8000000,
                     gds + 1,
                     256,
                     with_flags({{15, 0}, {15, 0}, vgpr(32), vgpr(40), vgpr(48), vgpr(56)}, {gds}),
                     {0, shift_to(gds)}});
  if (t >= target::gfx90a) formats.back().fields.push_back({25, 25});

  const field_list flat = with_flags({{12, 0}, vgpr(32), vgpr(40), sgpr(48), vgpr(56)}, {13, 16, 17, 25, 55});
  formats.push_back({"FLAT", 0xdc000000, 18, 128, flat, {0, shift_to(16)}});
  if (t >= target::gfx900) {
    formats.push_back(
        {"SCRATCH", 0xdc004000, 18, 128, flat, {0, shift_to(48, 0x7f), shift_to(48, 0x7f) | shift_to(13)}});
    formats.push_back({"GLOBAL", 0xdc008000, 18, 128, flat, {0, shift_to(48, 0x7f), shift_to(16)}});
  }
  const field_list buffer =
      with_flags({{11, 0}, vgpr(32), vgpr(40), {52, 48}, scalar_source(56)}, {12, 13, 14, 54, 55});
  formats.push_back({"MUBUF", 0xe0000000, 18, 128, with_flags(buffer, {15, 16, 17}), {0, shift_to(16)}});
  formats.push_back({"MTBUF", 0xe8000000, is_si ? 16U : 15U, is_si ? 8U : 16U,
                     with_flags(concatenate(buffer, {{22, 19}, {25, 23}}), {is_si ? 15U : 53U})});
}

void add_graphics_formats(std::vector<instruction_format>& formats, target t) {
  const bool is_si = t == target::gfx701;
  formats.push_back({"MIMG",
                     0xf0000000,
                     18,
                     128,
                     with_flags({{11, 8}, vgpr(32), vgpr(40), {52, 48}, {57, 53}}, {7, 12, 13, 14, 15, 16, 17, 25, 63}),
                     {shift_to(8), shift_to(8, 3)}});
  formats.push_back({"EXP",
                     is_si ? 0xf8000000 : 0xc4000000,
                     0,
                     1,
                     with_flags({{3, 0}, {9, 4}, vgpr(32), vgpr(40), vgpr(48), vgpr(56)}, {10, 11, 12}),
                     {0, 15}});
  formats.push_back({"VINTRP", is_si ? 0xc8000000 : 0xd4000000, 16, 4, {vgpr(0), {9, 8}, {15, 10}, vgpr(18)}});
}

}  // namespace

u64 instruction_format::mutate_bits(u64 bits, std::mt19937_64& random) const {
  const auto [high, low, kind] = fields.at(random() % fields.size());
  const u64 mask = (u64{2} << high) - (u64{1} << low);
  return high == low ? bits ^ mask : (bits & ~mask) | (sample_field_value(kind, random) << low & mask);
}

std::vector<instruction_format> get_formats(target t) {
  std::vector<instruction_format> formats;
  for (const auto add : {add_scalar_formats, add_vector_formats, add_memory_formats, add_graphics_formats})
    add(formats, t);
  return formats;
}

}  // namespace wave64::test
