#include <wave64/tests/models/isa/values/control_examples.h>

namespace wave64::test {
namespace {

const example branch_examples[] = {
    {"s_branch 3", "", "pc=12"},
    {"s_branch -5", "", "pc=-20"},
    {"s_cbranch_scc0 2", "scc=0", "pc=8"},
    {"s_cbranch_scc0 2", "scc=1", ""},
    {"s_cbranch_scc1 -3", "scc=1", "pc=-12"},
    {"s_cbranch_scc1 2", "scc=0", ""},
    {"s_cbranch_vccz 2", "vcc=0", "pc=8"},
    {"s_cbranch_vccz 2", "vcc=0x100000000 exec=1", ""},
    {"s_cbranch_vccnz 2", "vcc=0x100000000 exec=1", "pc=8"},
    {"s_cbranch_vccnz 2", "vcc=0", ""},
    {"s_cbranch_execz 2", "exec=0", "pc=8"},
    {"s_cbranch_execz 2", "exec=0x100000000", ""},
    {"s_cbranch_execnz 2", "exec=0x100000000", "pc=8"},
    {"s_cbranch_execnz 2", "exec=0", ""},
    {"s_cbranch_cdbgsys 9; s_cbranch_cdbguser 9; s_cbranch_cdbgsys_or_user 9; s_cbranch_cdbgsys_and_user 9", "", ""},
    {"s_add_u32 s1, s1, s0; s_sub_u32 s0, s0, 1; s_cbranch_scc0 -3", "s0=100", "s0=-1 s1=5050 scc=1"},
    {"s_nop 0; s_getpc_b64 s[2:3]", "", "s2:3=code+8"},
    {"s_setpc_b64 s[2:3]", "s2:3=code+24", "pc=20"},
    {"s_swappc_b64 s[2:3], s[2:3]", "s2:3=code+24", "s2:3=code+4 pc=20"},
    {"s_swappc_b64 s[4:5], vcc", "vcc=code+24", "s4:5=code+4 pc=20"},
    {"s_call_b64 s[2:3], -4", "", "s2:3=code+4 pc=-16", gfx900},
    {"s_setpc_b64 s[2:3]", "s2:3=code+0x1000", "pc=4092 event=fault"},

    // The path with fewer lanes executes first, and the other is pushed on the stack in s0 to s3.
    {"s_cbranch_i_fork s[8:9], 4", "s8:9=0xff exec=0xf", "pc=16"},
    {"s_cbranch_i_fork s[8:9], 4", "s8:9=0xf0 exec=0xf", ""},
    {"s_cbranch_i_fork s[8:9], 4", "s8:9=0x7 exec=0xf", "exec=8 s0:1=7 s2:3=code+20 mode=0x200003f0"},
    {"s_cbranch_i_fork s[8:9], 4", "s8:9=0x3 exec=0xf", "exec=3 s0:1=12 s2:3=code+4 mode=0x200003f0 pc=16"},
    {"s_cbranch_g_fork s[8:9], s[10:11]", "s8:9=1 s10:11=code+20 exec=0xf mode=0x200003f0",
     "exec=1 s4:5=14 s6:7=code+4 mode=0x400003f0 pc=16"},
    {"s_cbranch_join s8", "s8=1 mode=0x200003f0", ""},
    {"s_cbranch_join s8", "s8=0 mode=0x400003f0 s4:5=14 s6:7=code+20", "exec=14 mode=0x200003f0 pc=16"},
};

const example event_examples[] = {
    {"s_endpgm; s_mov_b32 s0, 1", "", "pc=-8"},
    {"s_endpgm_saved; s_mov_b32 s0, 1", "", "pc=-8", gfx803},
    {"s_endpgm_ordered_ps_done; s_mov_b32 s0, 1", "", "pc=-8", gfx900},
    {"s_setkill 1; s_mov_b32 s0, 1", "", "pc=-8"},
    {"s_setkill 0; s_sethalt 0; s_mov_b32 s0, 1", "", "s0=1"},
    {"s_barrier; s_mov_b32 s0, 1", "", "pc=-4 event=barrier"},
    {"s_sleep 2; s_mov_b32 s0, 1", "", "pc=-4 event=yielded"},
    {"s_sethalt 1; s_mov_b32 s0, 1", "", "pc=-8 event=halted"},
    {"s_sendmsg sendmsg(MSG_INTERRUPT)", "m0=0x55", "interrupt=0x55 event=yielded"},
    {"s_sendmsghalt sendmsg(MSG_INTERRUPT)", "m0=0x55", "interrupt=0x55 pc=-4 event=halted"},
    {"s_icache_inv", "", "invalidated_code=1 event=yielded"},
    {"s_nop 15; s_waitcnt 0; s_setprio 3; s_incperflevel 1; s_decperflevel 1; s_ttracedata; s_mov_b32 s0, 1", "",
     "s0=1"},
    {"s_wakeup; s_mov_b32 s0, 1", "", "s0=1", gfx803},
    {"s_mov_b32 s0, 1; .long 0xbfff0000", "", "s0=1 pc=-4 event=illegal"},
    {"v_mov_b32 v24, 0", "", "pc=-4 event=illegal"},
    {"ds_add_u32 v0, v1 gds", "", "pc=-8 event=unsupported", gfx701, gfx908},
    {"v_interp_mov_f32 v0, p10, attr0.x", "", "pc=-4 event=unsupported", gfx701, gfx908},

    {"s_trap 2", "", "pc=-4 event=trapped"},
    {"s_nop 0; s_trap 3", "trap_handler=code+24", "s108:109=code+4+0x3000000000000 pc=16", gfx900},
    {"s_nop 0; s_trap 3", "trap_handler=code+24", "s108:109=code+24 s112:113=code+4+0x3000000000000 pc=16", gfx701,
     gfx803},
    // STATUS.PRIV is set in the handler, and a halt is deferred until the handler returns.
    {"s_trap 3; s_getreg_b32 s1, hwreg(2, 5, 2); s_endpgm; s_getreg_b32 s0, hwreg(2, 5, 2); s_rfe_b64 s[2:3]",
     "trap_handler=code+12 s2:3=code+4", "s0=3 s1=2 s108:109=code+0x3000000000000 pc=-12", gfx900},
    {"s_trap 3; s_sethalt 1; s_rfe_b64 s[2:3]", "trap_handler=code+4 s2:3=code+16",
     "s108:109=code+4 s112:113=code+0x3000000000000 pc=4 event=halted", gfx701, gfx803},
    {"s_rfe_restore_b64 s[2:3], s4", "s2:3=code+16", "pc=12", gfx803},
};

const example register_examples[] = {
    {"s_mov_b32 s0, src_vccz; s_mov_b32 s1, src_execz; s_mov_b32 s2, src_scc", "vcc=0 exec=1 scc=1 s1=9",
     "s0=1 s1=0 s2=1"},
    {"v_mov_b32 v0, src_vccz; v_mov_b32 v1, src_scc", "vcc=0x100000000 scc=1 v0=9", "v0=0 v1=1"},
    {"s_mov_b64 s[0:1], src_shared_base; s_mov_b64 s[2:3], src_private_base; s_mov_b64 s[4:5], src_shared_limit", "",
     "s0:1=shared s2:3=private s4:5=shared+0xffffffff", gfx900},
    {"s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES)", "", "s0=0x10002", gfx900},
    {"s_getreg_b32 s0, hwreg(HW_REG_MODE)", "mode=0x8002a5", "s0=0x8002a5"},
    {"s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 4)", "mode=0x2a5", "s0=9"},
    {"s_setreg_b32 hwreg(HW_REG_MODE, 2, 4), s0", "s0=0xfffffff5", "mode=0x3d4"},
    {"s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xc3", "", "mode=0xc3"},
    {"s_setreg_imm32_b32 hwreg(HW_REG_TRAPSTS, 0, 9), 0x1a5; s_getreg_b32 s0, hwreg(HW_REG_TRAPSTS, 0, 9)", "",
     "s0=0x1a5"},
    {"s_setreg_b32 hwreg(HW_REG_STATUS), s1; s_getreg_b32 s0, hwreg(HW_REG_STATUS, 0, 11)", "scc=1 exec=0 vcc=1",
     "s0=0x201"},
    {"s_getreg_b32 s0, hwreg(HW_REG_STATUS, 9, 8)", "vcc=0", "s0=0x82"},
    {"s_getreg_b32 s0, hwreg(HW_REG_LDS_ALLOC)", "l0=0", "s0=0x10004", gfx701, gfx90a},
    {"s_getreg_b32 s0, hwreg(HW_REG_GPR_ALLOC, 8, 6)", "", "s0=5", gfx701, gfx908},
    {"s_getreg_b32 s0, hwreg(HW_REG_IB_STS)", "s0=1", "s0=0"},
    // A write to MODE takes effect at the next instruction.
    {"v_add_f32 v0, 1.0, v2; s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1; v_add_f32 v1, 1.0, v2", "v2=1",
     "mode=0x3f1 v0=0x3f800000 v1=0x3f800001"},
    {"s_setvskip s0, 33; v_mov_b32 v0, 1; s_mov_b32 s1, 1; s_setvskip 0, 0; v_mov_b32 v1, 1", "s0=2", "s1=1 v1=1"},
    {"s_setvskip 1, 0; ds_write_b32 v0, v1", "l0=0 v1=1 m0=-1", "mode=0x100003f0"},

    {"s_movrels_b32 s5, s7", "m0=10 s17=0x55", "s5=0x55"},
    {"s_movrels_b64 s[4:5], s[6:7]", "m0=10 s16=1 s17=2", "s4=1 s5=2"},
    {"s_movreld_b32 s5, s7", "m0=10 s7=0x55", "s15=0x55"},
    {"s_movreld_b64 s[4:5], s[6:7]", "m0=10 s6=1 s7=2", "s14=1 s15=2"},
    {"s_movrels_b32 s5, s7", "m0=1000 s0=3", "s5=3"},
    {"s_movreld_b32 s5, s7", "m0=1000 s7=3", ""},
};

const example indexing_examples[] = {
    {"s_set_gpr_idx_on s0, 9", "s0=0x1234 m0=0xabcdef00", "m0=0xabcd9f34 mode=0x80003f0", gfx803},
    {"s_set_gpr_idx_idx s0; s_set_gpr_idx_mode 2", "s0=0x1234 m0=0xabcdef00", "m0=0xabcd2f34", gfx803},
    {"s_set_gpr_idx_off; v_mov_b32 v1, v2", "m0=0xf001 mode=0x80003f0 v2=2", "mode=0x3f0 v1=2", gfx803},
    {"s_set_gpr_idx_on 3, 1; v_mov_b32 v1, v2; s_set_gpr_idx_idx 4; v_mov_b32 v2, v2; s_set_gpr_idx_mode 8; "
     "v_mov_b32 v3, v5; s_set_gpr_idx_off",
     "v5=5 v6=6", "m0=0x8004 v1=5 v2=6 v7=5", gfx803},
    {"v_mad_u32_u24 v0, v1, v2, v3", "mode=0x80003f0 m0=0x2008 v1=2 v3=100 v9=1 v10=3 v11=1000", "v0=106", gfx803},
    {"v_mad_u32_u24 v0, v1, v2, v3", "mode=0x80003f0 m0=0xc008 v1=2 v2=5 v11=1000", "v8=1010", gfx803},
    {"v_or_b32 v0, s1, v2", "mode=0x80003f0 m0=0xf008 s1=1 s9=4 v10=2", "v8=3", gfx803},
    {"s_mov_b32 m0, 0x1002; v_mov_b32 v0, v1", "mode=0x80003f0 m0=0x1001 v2=2 v3=3", "m0=0x1002 v0=3", gfx803},
    {"v_readlane_b32 s0, v1, 2", "mode=0x80003f0 m0=0xf008 v9=lane", "s0=2", gfx803},
    {"v_writelane_b32 v1, 7, 2", "mode=0x80003f0 m0=0xf008", "v9.2=7", gfx803},
    {"v_mac_f32 v0, v1, v1", "mode=0x80003f0 m0=0x8008 v1=0x40000000 v8=0x40800000", "v8=0x41000000", gfx803, gfx90a},
    {"v_madmk_f32 v0, v1, 0x40400000, v2", "mode=0x80003f0 m0=0x4008 v1=0x3f800000 v10=0x3f800000", "v0=0x40800000",
     gfx803, gfx90a},
    {"v_mov_b32 v1, v2", "mode=0x80003f0 m0=0x10ff v0=9", "v1=9", gfx803},
    {"v_mov_b32 v1, v2", "mode=0x80003f0 m0=0x80ff v2=9", "", gfx803},
    {"ds_write_b32 v0, v1", "mode=0x80003f0 m0=0xf008 l0=0 v1=1 v9=9", "l0=1", gfx803},
};

}  // namespace

std::vector<example> get_control_examples() {
  std::vector<example> examples;
  for (const auto group : std::initializer_list<std::span<const example>>{branch_examples, event_examples,
                                                                          register_examples, indexing_examples}) {
    examples.insert(examples.end(), group.begin(), group.end());
  }
  return examples;
}

}  // namespace wave64::test
