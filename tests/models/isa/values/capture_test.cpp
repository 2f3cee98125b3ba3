// Results measured on hardware, as published in the tests of AMD's emulator rocjitsu and in LLVM's pull requests. The
// references of the other tests follow the same rules as the model, so these tests validate the rules.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/float_formats.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

/// From gfx1100 and gfx1201.
TEST(CardCaptures, DivisionHelperInstructionsMatch) {
  struct scaling {
    float dividend, divisor, scaled_dividend, scaled_divisor;
    bool sets_vcc;
  };
  std::vector<example> examples{
      {"v_div_scale_f64 v[4:5], vcc, v[0:1], v[2:3], v[0:1]", "v0:1=0x0350000000000000 v2:3=0x0010000000000000",
       "v4:5=0x0b50000000000000"},
      {"v_div_scale_f64 v[4:5], vcc, v[0:1], v[2:3], v[0:1]", "v0:1=0x0360000000000000 v2:3=0x0010000000000000",
       "v4:5=0x0360000000000000"},
      // A flushed dividend still sets VCC
      {"v_div_scale_f32 v2, vcc, v0, v1, v0", "mode=0x3c0 v0=1 v1=0x3f800000", "v2=0xffc00000 vcc=-1"},
      // Zero times infinity takes priority over a NaN addend
      {"v_div_fmas_f32 v3, v0, v1, v2", "v0=0 v1=0x7f800000 v2=0x7fc00000", "v3=0xffc00000"},
      // The quotient is not flushed
      {"v_div_fixup_f32 v2, v0, v1, v1", "mode=0x3c0 v0=1 v1=0x3f800000", "v2=1"},
  };
  for (const scaling& each : {scaling{0x1p-140F, 1, 0x1p-76F, 1, true},
                              {0x1p-30F, 0x1p70F, 0x1p34F, 0x1p70F, true},
                              {0x1p-24F, 0x1p65F, 0x1p-24F, 0x1p65F, false},
                              {0x1p-103F, 0x1p-126F, 0x1p-39F, 0x1p-62F, false},
                              {0x1p-102F, 0x1p-126F, 0x1p-102F, 0x1p-126F, false},
                              {1, 0x1p126F, 1, 0x1p62F, true},
                              {0x1p31F, 0x1p126F, 0x1p-33F, 0x1p62F, false}}) {
    const auto get_bits = [](float x) { return std::bit_cast<u32>(x); };
    examples.push_back({"v_div_scale_f32 v2, vcc, v0, v1, v0; v_div_scale_f32 v3, s[0:1], v1, v1, v0",
                        fmt::format("v0={} v1={}", get_bits(each.dividend), get_bits(each.divisor)),
                        fmt::format("v2={0} v3={1} vcc={2} s0:1={2}", get_bits(each.scaled_dividend),
                                    get_bits(each.scaled_divisor), each.sets_vcc ? -1 : 0)});
  }
  check_examples(examples);
}

TEST(CardCaptures, F16DenormalsSignallingNansAndOpSelMatch) {
  const std::string dot_products = "v_dot2_f32_f16 v2, v0, v1, 0; v_dot2c_f32_f16 v3, v0, v1";
  check_examples({
      // From gfx90a, and from gfx950 for the others
      {dot_products, "v0=0x8001 v1=0x400 v2=1", "v2=0 v3=0", gfx90a, gfx90a},
      {dot_products, "v0=0x8001 v1=0x400", "v2=0xac800000 v3=0xac800000", gfx908, gfx908},
      {dot_products, "v0=0x8001 v1=0x400 mode=0", "v2=0xac800000 v3=0xac800000", gfx942},
      // From gfx1100, with and without IEEE mode
      {"v_pack_b32_f16 v2, v0, v1", "v0=0x31d27c01 v1=0x31a90000 mode=0x3f0", "v2=0x7e01", gfx900},
      {"v_pack_b32_f16 v2, v0, v1", "v0=0x31d27c01 v1=0x31a90000 mode=0x1f0", "v2=0x7c01", gfx900},
      {"v_pack_b32_f16 v2, v0, v1", "v0=0x84ac0001 v1=0x50870400 mode=0x100", "v2=0x4000000", gfx900},
      {"v_cvt_f32_f16 v1, v0", "v0=0xd70f7c01 mode=0x3f0", "v1=0x7fc02000"},
      {"v_cvt_f32_f16 v1, v0", "v0=0xd70f7c01 mode=0x1f0", "v1=0x7f802000"},
      {"v_cvt_pkrtz_f16_f32 v1, v0, 0", "v0=0x7f800001 mode=0x1f0", "v1=0x7e00", gfx803},
      // From an MI300X: v_cvt_norm_i16_f16_e64 v1, v0, without and with the destination's bit of op_sel
      {".long 0xd18d0001; .long 0x100", "v0=0xa5fe3c00 v1=0xa5a5a5a5", "v1=0x00007fff", gfx900},
      {".long 0xd18d4001; .long 0x100", "v0=0xa5fe3c00 v1=0xa5a5a5a5", "v1=0x7fffa5a5", gfx900},
  });
}

/// The FNV-1a hash of the current instruction's results in v1 for every f16 in v0.
u64 hash_f16_results(check_suite& checks, u32 mode) {
  u64 hash = 0xcbf29ce484222325;
  test_state before;
  before.mode = mode;
  for (u32 first = 0; first < 0x10000; first += wave_size) {
    for (u32 lane = 0; lane < wave_size; ++lane) before.v[0][lane] = first + lane;
    const test_state after = checks.run_current(before);
    for (const u32 result : after.v[1]) hash = (hash ^ result) * 0x100000001b3;
  }
  return hash;
}

/// From RDNA cards. MODE varies in its f16 denormal field, IEEE and FP16_OVFL.
TEST(CardCaptures, F16LogAndExpMatchForEveryInput) {
  struct capture {
    u32 mode;
    u64 log_hash, exp_hash;
  };
  run_on_all_targets(
      [](check_suite& checks) {
        for (const capture& each : {capture{0x0002c0, 0xab561022e31ba143, 0x7a49d8175530c589},
                                    {0x0000c0, 0x1a7dc0df37544143, 0x590d5c6485394589},
                                    {0x8002c0, 0xab21f15c2191eb2b, 0x36d64dcb7d64d589},
                                    {0x000200, 0x7b139780c1becc29, 0xa9b68cfe7b8372d8},
                                    {0x800000, 0xf5160d9ac46aec29, 0x689733bef391b6d8}}) {
          for (const auto& [code, expected] :
               {std::pair{"v_log_f16 v1, v0", each.log_hash}, {"v_exp_f16 v1, v0", each.exp_hash}}) {
            checks.add(code, [&checks, mode = each.mode, code = code, expected = expected] {
              EXPECT_EQ(hash_f16_results(checks, mode), expected) << fmt::format("{} with MODE {:#x}", code, mode);
            });
          }
        }
      },
      gfx942);
}

/// From gfx1100 and gfx1201. The model does not reproduce the last bits of their lookup tables.
TEST(CardCaptures, F32ApproximationsMatchWithinAnUlpBound) {
  struct function {
    const char* mnemonic;
    i64 max_ulps;
    std::vector<std::array<u32, 2>> inputs_and_results;
  };
  static const std::vector<function> functions{
      {"v_rcp_f32",
       1,
       {{0x3f800001, 0x3f7ffffe},
        {0x3fc00000, 0x3f2aaaaa},
        {0x3f802922, 0x3f7fadd6},
        {0x3fb0333c, 0x3f39f868},
        {0x7f000000, 0}}},
      {"v_rsq_f32",
       1,
       {{0x3f800001, 0x3f7fffff},
        {0x3f8040c4, 0x3f7fbf55},
        {0x3fffffff, 0x3f3504f3},
        {0x403fffff, 0x3f13cd3b},
        {0x80000001, 0xff800000}}},
      {"v_sqrt_f32",
       1,
       {{0x3f7a2707, 0x3f7d0f30},
        {0x3f80005f, 0x3f800030},
        {0x4005a8f7, 0x3fb8fa71},
        {0x7f7fffff, 0x5f7fffff},
        {0x80000001, 0x80000000}}},
      {"v_log_f32",
       1,
       {{0x3f7dffec, 0xbc396b23},
        {0x3f7fffff, 0xb3b8aa3c},
        {0x3f800005, 0x3566d4c6},
        {0x3f835d48, 0x3d19508b},
        {0x3fffffff, 0x3f7fffff}}},
      {"v_exp_f32",
       1,
       {{0xb3800000, 0x3f7fffff},
        {0x42ffffff, 0x7f7fffa7},
        {0x3f0567ec, 0x3fb7b03d},
        {0xc114ed44, 0x3acecc1e},
        {0xc2fc0001, 0}}},
      {"v_sin_f32",
       11,
       {{0x00000001, 0x00000006},
        {0x007fffff, 0x01c90fd3},
        {0x39c00000, 0x3b16cbdf},
        {0x3c98be2d, 0x3def6125},
        {0x3efffd28, 0x390ef149}}},
      {"v_cos_f32",
       11,
       {{0x39c00000, 0x3f7fffd3},
        {0x3dc084ad, 0x3f54a13b},
        {0x3e7fffff, 0x33c90fd9},
        {0x3e7ff600, 0x397b53d7},
        {0x7f7fffff, 0x3f800000}}},
  };
  run_on_all_targets(
      [](check_suite& checks) {
        for (const function& each : functions) {
          checks.add(fmt::format("{} v1, v0", each.mnemonic), [&checks, &each] {
            for (const auto& [input, expected] : each.inputs_and_results) {
              const u32 actual = checks.run_current(test_state().set(fmt::format("v0={}", input))).v[1][0];
              EXPECT_LE(std::abs(i64{actual} - expected), each.max_ulps)
                  << fmt::format("{} of {:#x}", each.mnemonic, input);
            }
          });
        }
      },
      gfx942);
}

}  // namespace
}  // namespace wave64::test
