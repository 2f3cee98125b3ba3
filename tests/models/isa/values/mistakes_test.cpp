// Bugs that other simulators have shipped, each with precomputed expected values.
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

TEST(KnownSimulatorBugs, OffsetsAreSignedForGlobalAndScratchAndUnsignedForFlat) {
  check_examples({
      {"global_load_dword v0, v[2:3], off offset:-4096", "v2:3=global+0x1000 g0=1 g0x2000=2", "v0=1", gfx900},
      {"global_load_dword v0, v[2:3], off offset:4092", "v2:3=global g0xffc=1", "v0=1", gfx900},
      {"scratch_load_dword v0, v2, off offset:-4096", "s102:103=global scratch_base=global v2=4096 g0=1 exec=1",
       "v0.0=1", gfx900},
      {"flat_load_dword v0, v[2:3] offset:4092", "v2:3=global+4 g0=1 g0x1000=2", "v0=2", gfx900},
      // flat_load_dword v0, v[2:3], with bit 12 of the offset set
      {".long 0xdc501004; .long 2", "v2:3=global+0x1000 g4=1 g0x1004=2 g0x2004=3", "v0=2", gfx900},
      {"flat_load_dword v0, v[2:3]", "v2:3=global g0=1", "v0=1", gfx701, gfx803},
  });
}

TEST(KnownSimulatorBugs, GlobalWithSaddrZeroExtendsTheVgpr) {
  check_examples(
      {{"global_load_dword v0, v2, s[4:5]", "s4:5=global+-0x80000000 v2=0x80000000 g0=1", "v0=1", gfx900},
       {"global_load_dword v0, v2, s[4:5] offset:8", "s4:5=global+-0x100000000 v2=-4 g4=1", "v0=1", gfx900}});
}

TEST(KnownSimulatorBugs, ScratchDwordsAre256BytesApartFromTheWaveBase) {
  check_examples({
      {"scratch_store_dwordx2 off, v[4:5], s0", "s102:103=global+0x400 s0=4 v4=1 v5=2 g0=0 exec=8", "g0x50c=1 g0x60c=2",
       gfx900, gfx90a},
      {"scratch_store_dwordx2 off, v[4:5], s0", "scratch_base=global+0x400 s0=4 v4=1 v5=2 g0=0 exec=8",
       "g0x50c=1 g0x60c=2", gfx942},
      {"flat_store_dwordx2 v[2:3], v[4:5]", "s102:103=global+0x800 v2:3=private+4 v4=1 v5=2 g0=0 exec=8",
       "g0x90c=1 g0xa0c=2", gfx900, gfx90a},
      {"flat_store_dword v[2:3], v4", "scratch_base=global s102=8 s103=4 v2:3=private+4 v4=1 g0=0 exec=8", "g0x50c=1",
       gfx803, gfx803},
  });
}

TEST(KnownSimulatorBugs, SwizzledBufferAddsBaseAndSoffsetAfterSwizzling) {
  check_examples({{"buffer_store_dword v1, off, s[4:7], s8 offset:4",
                   "s4:5=global+0x8000000000000010 s6=-1 s7=0xe80000 s8=0x404 v1=7 g0=0 exec=8", "g0x520=7", gfx803}});
}

TEST(KnownSimulatorBugs, FlatInstructionsWithExecZeroAccessNothingAndLeaveCountersAtZero) {
  check_examples(
      {{"flat_load_dword v0, v[2:3]; flat_store_dword v[2:3], v0; flat_atomic_add v[2:3], v0; s_getreg_b32 s0, "
        "hwreg(HW_REG_IB_STS); s_waitcnt 0",
        "exec=0 v0=1 s0=1", "s0=0"}});
}

TEST(KnownSimulatorBugs, D16LoadsKeepTheOtherHalfButZeroItWithSramEcc) {
  check_examples({
      {"global_load_short_d16 v0, v[2:3], off", "v2:3=global g0=0x1234 v0=-1", "v0=0xffff1234", gfx900},
      {"global_load_sbyte_d16_hi v0, v[2:3], off", "v2:3=global g0=0x80 v0=0x11112222", "v0=0xff802222", gfx900},
      {"global_load_short_d16 v0, v[2:3], off", "v2:3=global g0=0x1234 v0=-1 sram_ecc=1", "v0=0x1234", gfx906},
      {"ds_read_u8_d16_hi v0, v2", "l0=0x80 v0=-1 sram_ecc=1", "v0=0x800000", gfx906},
  });
}

TEST(KnownSimulatorBugs, VMadF32RoundsTwiceAndFlushesDenormals) {
  check_examples({
      // (1 + 2^-23)(1 - 2^-23) - 1
      {"v_mad_f32 v0, v1, v2, -1.0; v_fma_f32 v3, v1, v2, -1.0", "v0=7 v1=0x3f800001 v2=0x3f7ffffe",
       "v0=0 v3=0xa8800000", gfx701, gfx90a},
      {"v_mad_f32 v0, v1, 4.0, 0; v_fma_f32 v3, v1, 4.0, 0", "v0=7 v1=0x400000", "v0=0 v3=0x1000000", gfx701, gfx90a},
      {"v_mad_f32 v0, v1, 0.5, 0", "v0=7 v1=0x800000", "v0=0", gfx701, gfx90a},
  });
}

TEST(KnownSimulatorBugs, AtomicIncAndDecWrap) {
  check_examples({
      {"flat_atomic_inc v[2:3], v4", "v2:3=global g0=5 v4=5 exec=1", "g0=0"},
      {"flat_atomic_dec v[2:3], v4", "v2:3=global g0=0 v4=7 exec=1", "g0=7"},
      {"ds_inc_u32 v0, v4; ds_dec_u32 v0, v5 offset:4", "m0=-1 l0=5 v4=5 v5=7 exec=1", "l0=0 l4=7"},
  });
}

TEST(KnownSimulatorBugs, LdsOutOfRangeReadsZeroAndM0LimitsItBeforeGfx9Only) {
  check_examples({
      {"ds_write_b32 v0, v1; ds_read_b32 v1, v0", "m0=-1 l0=1 v0=4096 v1=7", "v1=0"},
      {"ds_write_b32 v0, v1; ds_read_b32 v1, v0", "m0=16 l16=1 v0=16 v1=7", "v1=0", gfx701, gfx803},
      {"ds_write_b32 v0, v1; ds_read_b32 v2, v0", "m0=16 l16=1 v0=16 v1=7", "l16=7 v2=7", gfx900},
  });
}

TEST(KnownSimulatorBugs, DsRead2B64OffsetsCountIn8Bytes) {
  check_examples(
      {{"ds_read2_b64 v[4:7], v0 offset0:1 offset1:3", "m0=-1 l8=1 l12=2 l24=3 l28=4", "v4=1 v5=2 v6=3 v7=4"}});
}

TEST(KnownSimulatorBugs, DppSrc0HasItsModifiersAndAnInvalidLaneSkipsOrReadsZero) {
  check_examples({
      {"v_add_f32_dpp v0, -|v7|, v1 row_shr:1", "v7.0=0x40000000 v1=0x3f800000 exec=3", "v0.1=0xbf800000", gfx803},
      {"v_mov_b32_dpp v0, v7 row_shr:1", "v0=9 v7=lane+100 exec=0xb", "v0.1=100", gfx803},
      {"v_mov_b32_dpp v0, v7 row_shr:1 bound_ctrl:1", "v0=9 v7=lane+100 exec=0xb", "v0.0=0 v0.1=100 v0.3=0", gfx803},
  });
}

TEST(KnownSimulatorBugs, SdwaSrc0CanBeAnSgprAndDstUnusedPadsExtendsOrPreserves) {
  const std::string code = "v_mov_b32_sdwa v0, s7 dst_sel:BYTE_1 dst_unused:UNUSED_";
  const std::string before = "s7=0x850000 v7=0x110000 v0=0x12345678";
  check_examples({{code + "PAD src0_sel:BYTE_2", before, "v0=0x8500", gfx900},
                  {code + "SEXT src0_sel:BYTE_2", before, "v0=0xffff8500", gfx900},
                  {code + "PRESERVE src0_sel:BYTE_2", before, "v0=0x12348578", gfx900}});
}

TEST(KnownSimulatorBugs, Vop3pDecodesBeforeVop3WithAnyUnusedOpSelHi) {
  // v_pk_add_u16 v0, v1, v2
  check_examples({{".long 0xd38a4000; .long 0x18020501", "v1=0x1ffff v2=0x20002", "v0=0x30001", gfx900},
                  {".long 0xd38a0000; .long 0x18020501", "v1=0x1ffff v2=0x20002", "v0=0x30001", gfx900}});
}

TEST(KnownSimulatorBugs, InlineConstantsTakeTheOperandsType) {
  check_examples({
      {"v_add_f16 v0, 1.0, v1", "", "v0=0x3c00", gfx803},
      {"v_add_f64 v[0:1], 1.0, 0", "", "v1=0x3ff00000"},
      {"s_mov_b64 s[0:1], -1; s_mov_b64 s[2:3], 1.0", "", "s0:1=-1 s3=0x3ff00000"},
      {"v_cmp_eq_u64 vcc, -1, v[0:1]", "v0=-1 v1.3=-1", "vcc=8"},
  });
}

TEST(KnownSimulatorBugs, VFmaF16OnGfx9KeepsTheOtherHalfAndTheLegacyFormZeroesIt) {
  check_examples({
      {"v_fma_f16 v0, 1.0, 1.0, 1.0", "v0=0x12345678", "v0=0x12344000", gfx900},
      {"v_fma_f16 v0, 1.0, 1.0, 1.0 op_sel:[0,0,0,1]", "v0=0x12345678", "v0=0x40005678", gfx900},
      {"v_fma_legacy_f16 v0, 1.0, 1.0, 1.0", "v0=0x12345678", "v0=0x4000", gfx900},
      {"v_fma_f16 v0, 1.0, 1.0, 1.0", "v0=0x12345678", "v0=0x4000", gfx803, gfx803},
  });
}

TEST(KnownSimulatorBugs, SameBitsAreAnotherInstructionOnAnotherTarget) {
  const std::string mix = ".long 0xd3a00000; .long 0x040e0501",
                    factors = "v0=7 v1=0x3f800001 v2=0x3f7ffffe v3=0xbf800000";
  const std::string vop2_4 = ".long 0x08000902", twos = "v2=0x40000000 v3=0x40000000 v4=0x40000000 v5=0x40000000";
  check_examples({{mix, factors, "v0=0", gfx900, gfx900},
                  {mix, factors, "v0=0xa8800000", gfx906},
                  {vop2_4, twos, "v0=0x40800000", gfx906, gfx908},
                  {vop2_4, "v3=0x40000000 v5=0x40000000 v1=0x3ff00000", "v1=0x40140000", gfx90a}});
}

TEST(KnownSimulatorBugs, ModeAppliesToF16F32AndF64FmaIncluded) {
  check_examples({
      {"v_fma_f32 v0, v2, 1.0, 1.0", "mode=0x3f1 v2=1", "v0=0x3f800001"},
      {"v_fma_f32 v0, v2, 1.0, 1.0", "mode=0x3c1 v2=1", "v0=0x3f800000"},
      {"v_fma_f64 v[0:1], v[2:3], 1.0, 1.0", "mode=0x3f4 v2=1", "v0=1 v1=0x3ff00000"},
      {"v_fma_f64 v[0:1], v[2:3], 1.0, 1.0", "mode=0x334 v2=1", "v1=0x3ff00000"},
      {"v_fma_f16 v0, v2, -1.0, 1.0", "mode=0x3fc v2=1", "v0=0x3bff", gfx803},
      {"v_fma_f16 v0, v2, 1.0, v2", "mode=0x370 v2=1 v0=9", "v0=0", gfx803},
  });
}

}  // namespace
}  // namespace wave64::test
