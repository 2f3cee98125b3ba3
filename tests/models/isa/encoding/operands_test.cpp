#include <fmt/core.h>
#include <gmock/gmock.h>

#include <wave64/models/isa/instruction.h>
#include <wave64/tests/models/isa/encoding/llvm_mc.h>

namespace wave64::test {
namespace {

using isa::target;

/// Such as `rw vector 4 x8`: direction, kind, index (or a constant's value), and size in bytes.
std::string format_operand(const isa::operand& item) {
  constexpr std::array directions{"", "r", "w", "rw"};
  constexpr std::array kinds{"none", "vector", "accumulator", "scalar", "condition", "constant"};
  const bool is_constant = item.kind == isa::operand_kind::constant;
  return fmt::format("{} {} {} x{}{}", directions.at(static_cast<std::size_t>(item.access)),
                     kinds.at(static_cast<std::size_t>(item.kind)),
                     is_constant ? fmt::format("{:#x}", item.value) : std::to_string(item.index), item.bytes(),
                     item.implicit ? " implicit" : "");
}

struct operand_case {
  std::string text;
  std::vector<std::string> operands;
};

void expect_operands(target t, const std::vector<operand_case>& cases) {
  std::vector<std::string> lines;
  lines.reserve(cases.size());
  for (const operand_case& item : cases) lines.push_back(item.text);
  const auto code = llvm_assemble(t, lines);
  for (std::size_t n = 0; n < cases.size(); ++n) {
    ASSERT_TRUE(code[n]) << lines[n];
    std::vector<std::string> actual;
    for (const isa::operand& item : isa::decode(t, to_words(code[n]->bits)).value().operands())
      actual.push_back(format_operand(item));
    EXPECT_EQ(actual, cases[n].operands) << lines[n];
  }
}

const std::string reads_scc = "r condition 253 x1 implicit";
const std::string writes_scc = "w condition 253 x1 implicit";
const std::string reads_m0 = "r scalar 124 x4 implicit";

TEST(Operands, OfScalarInstructions) {
  expect_operands(
      target::gfx900,
      {{"s_addc_u32 s1, s2, 5", {"w scalar 1 x4", writes_scc, "r scalar 2 x4", "r constant 0x5 x4", reads_scc}},
       {"s_lshl_b64 s[2:3], vcc, m0", {"w scalar 2 x8", writes_scc, "r scalar 106 x8", "r scalar 124 x4"}},
       {"s_cmp_eq_u32 s1, 0x1234", {writes_scc, "r scalar 1 x4", "r constant 0x1234 x4"}},
       {"s_addk_i32 s7, 0xfffe", {"rw scalar 7 x4", writes_scc, "r constant 0xfffffffe x4"}},
       {"s_and_saveexec_b64 s[0:1], s[2:3]",
        {"w scalar 0 x8", writes_scc, "r scalar 2 x8", "rw condition 126 x8 implicit"}},
       {"s_cbranch_scc1 3", {"r constant 0x3 x4", reads_scc}},
       {"s_cbranch_vccz 3", {"r constant 0x3 x4", "r condition 106 x8 implicit"}},
       {"s_movrels_b32 s1, s2", {"w scalar 1 x4", "r scalar 2 x4", reads_m0}},
       {"s_load_dwordx8 s[8:15], s[2:3], s4", {"w scalar 8 x32", "r scalar 2 x8", "r scalar 4 x4"}},
       {"s_barrier", {}}});
}

TEST(Operands, OfVectorInstructions) {
  expect_operands(
      target::gfx90a,
      {{"v_addc_co_u32 v1, vcc, v2, v3, vcc",
        {"w vector 1 x4", "w condition 106 x8", "r vector 2 x4", "r vector 3 x4", "r condition 106 x8"}},
       {"v_cmpx_lt_f64 s[4:5], 1.0, v[2:3]",
        {"w condition 4 x8", "r constant 0x3ff0000000000000 x8", "r vector 2 x8", "w condition 126 x8 implicit"}},
       {"v_add_f16 v1, 1.0, v2", {"w vector 1 x2", "r constant 0x3c00 x2", "r vector 2 x2"}},
       {"v_lshlrev_b64 v[0:1], s3, -1", {"w vector 0 x8", "r scalar 3 x4", "r constant 0xffffffffffffffff x8"}},
       {"v_fmac_f32 v1, s2, v3", {"rw vector 1 x4", "r scalar 2 x4", "r vector 3 x4"}},
       {"v_div_fmas_f32 v1, v2, v3, v4",
        {"w vector 1 x4", "r vector 2 x4", "r vector 3 x4", "r vector 4 x4", "r condition 106 x8 implicit"}},
       {"v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", {"rw vector 1 x4", "r vector 2 x4"}},
       {"v_readlane_b32 s1, v2, s3", {"w scalar 1 x4", "r vector 2 x4", "r scalar 3 x4"}},
       {"v_swap_b32 v1, v2", {"rw vector 1 x4", "rw vector 2 x4"}},
       {"v_pk_add_f32 v[0:1], v[2:3], s[4:5]", {"w vector 0 x8", "r vector 2 x8", "r scalar 4 x8"}},
       {"v_mfma_f32_4x4x4f16 a[0:3], v[0:1], a[4:5], a[8:11]",
        {"w accumulator 0 x16", "r vector 0 x8", "r accumulator 4 x8", "r accumulator 8 x16"}}});
}

TEST(Operands, OfMemoryInstructions) {
  expect_operands(
      target::gfx900,
      {{"global_load_dwordx3 v[4:6], v1, s[2:3]", {"w vector 4 x12", "r vector 1 x4", "r scalar 2 x8"}},
       {"flat_atomic_cmpswap_x2 v[0:1], v[2:3], v[4:7] glc", {"w vector 0 x8", "r vector 2 x8", "r vector 4 x16"}},
       {"flat_atomic_add v[2:3], v4", {"r vector 2 x8", "r vector 4 x4"}},
       {"scratch_load_short_d16_hi v1, off, s2", {"rw vector 1 x4", "r scalar 2 x4"}},
       {"ds_read2_b64 v[4:7], v1 offset1:1", {"w vector 4 x16", "r vector 1 x4"}},
       {"buffer_store_dword v1, v[2:3], s[4:7], s8 idxen offen",
        {"r vector 2 x8", "r vector 1 x4", "r scalar 4 x16", "r scalar 8 x4"}},
       {"buffer_load_dword off, s[4:7], 0 lds", {"r scalar 4 x16", "r constant 0x0 x4", reads_m0}}});
}

TEST(Operands, LdsReadsM0BeforeGfx9) {
  expect_operands(target::gfx803, {{"ds_write_b32 v1, v2", {"r vector 1 x4", "r vector 2 x4", reads_m0}}});
}

}  // namespace
}  // namespace wave64::test
