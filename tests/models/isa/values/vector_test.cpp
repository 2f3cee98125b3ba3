#include <utility>

#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/vector_check.h>

namespace wave64::test {
namespace {

u32 sample_mode(target machine) {
  if (chance_one_in(3)) return choose_one({0x3f0U, 0x3c0U});
  return random_below(0x400) | (machine >= target::gfx900 && chance_one_in(4) ? fp16_overflow_mode : 0);
}

check_suite::check create_form_check(check_suite& checks, const vector_operation& operation, const vector_form& form) {
  return [&checks, operation, form] {
    for (const lane_mask edge_lanes :
         {all_lanes, all_lanes, choose_one({lane_mask{0}, lane_bit(random_below(wave_size))})}) {
      test_state before = sample_vector_state(operation, form, sample_exec(), edge_lanes);
      // omod needs IEEE and output denormals off.
      before.mode = sample_mode(checks.machine) & ~(form.omod != 0 && !chance_one_in(4) ? 0x2a0U : 0);
      check_vector_form(checks, operation, form, before);
    }
  };
}

void add_form(check_suite& checks, const vector_operation& operation, const vector_form& form) {
  const std::string assembly = format_assembly(operation, form);
  if (!is_accepted_by_llvm(operation, form, checks.machine)) return checks.expect_rejected(assembly);
  checks.add(assembly, create_form_check(checks, operation, form));
}

/// Selects the instructions that decode with the SDWA or DPP marker `first_source`, and that LLVM can assemble with it.
auto make_form_filter(target machine, u32 first_source) {
  return [=](const isa::instruction_definition& definition) {
    const bool is_dpp = first_source == isa::scalar_id::dpp;
    const auto opcode = static_cast<u32>(definition.codes.get_opcode(machine));
    const u32 word = definition.format == isa::encoding::vop1              ? 0x7e000000 | opcode << 9
                     : definition.format == isa::encoding::vop2            ? opcode << 25
                     : definition.format == isa::encoding::vopc && !is_dpp ? 0x7c000000 | opcode << 17
                                                                           : 0;
    const auto decodes = [&](u32 second) {
      const auto decoded = isa::decode(machine, std::array{word | first_source, second});
      return decoded && decoded->definition == &definition;
    };
    return definition.result && definition.mnemonic != "v_mov_fed_b32" &&
           (is_dpp ? decodes(0xff00e400) || decodes(0xff015000) : decodes(0x06060600) || decodes(0x06060000));
  };
}

/// Calls `visit` with each instruction that has a reference, and the form kind of its native encoding.
void for_each_operation(const check_suite& checks,
                        const std::function<void(const vector_operation&, form_kind)>& visit) {
  for (const auto& [mnemonic, format] : checks.get_mnemonics(family::vector)) {
    const form_kind kind = format == isa::encoding::vop3p  ? form_kind::vop3p
                           : format == isa::encoding::vop3 ? form_kind::e64
                                                           : form_kind::e32;
    if (const auto operation = find_operation(mnemonic, checks.machine)) visit(*operation, kind);
  }
}

/// Adds a form for each set of variations. There are many similar comparisons, so each gets a random subset.
void add_forms(check_suite& checks, const vector_operation& operation, form_kind kind,
               std::initializer_list<int> variations) {
  for (const int variation_mask : variations) {
    if (operation.result.is_mask() && variation_mask != *variations.begin() && !chance_one_in(4)) continue;
    add_form(checks, operation, sample_form(operation, checks.machine, kind, static_cast<unsigned>(variation_mask)));
  }
}

std::vector<example> get_cross_lane_examples() {
  return {
      {"v_readfirstlane_b32 s3, v1", "v1=lane+100 exec=0x8100000000", "s3=132"},
      {"v_readfirstlane_b32 s3, v1", "v1=lane+100 exec=0", "s3=100"},
      {"v_readfirstlane_b32 vcc_hi, v1", "v1=lane+100 exec=0x8000000000000000", "s107=163"},
      {"v_readlane_b32 s3, v1, s2", "v1=lane+100 s2=0x17f exec=0", "s3=163"},
      {"v_readlane_b32 s3, v1, m0", "v1=lane+100 m0=33 exec=1", "s3=133"},
      {"v_readlane_b32 m0, v1, 5", "v1=lane+100", "m0=105"},
      {"v_writelane_b32 v1, s3, m0", "v1=lane s3=77 m0=0x7e exec=0", "v1.62=77"},
      {"v_writelane_b32 v1, -2, s2", "v1=lane s2=1", "v1.1=-2"},
      {"v_writelane_b32 v1, exec_hi, 63", "exec=0x500000001", "v1.63=5"},
      {"v_swap_b32 v1, v2", "v1=lane v2=lane+100 exec=0x8000000000000002", "v1.1=101 v2.1=1 v1.63=163 v2.63=63",
       gfx900},
      {"v_swap_b32 v1, v1", "v1=lane", "", gfx900},
      {"v_nop; v_clrexcp; v_nop_e64", "v0=lane", ""},
      {".long 0x7e021302", "v2=lane+1 exec=6", "v1.1=2 v1.2=3", gfx701, gfx906},  // v_mov_fed_b32 v1, v2

      {"v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[0,1]", "v2=2 v3=3 v4=4 v5=lane", "v0=2 v1=lane", gfx90a},
      {"v_pk_mov_b32 v[2:3], v[2:3], v[2:3] op_sel:[1,0]", "v2=2 v3=3 exec=2", "v2.1=3 v3.1=2", gfx90a},
      {"v_pk_mov_b32 v[0:1], s[6:7], s[6:7] op_sel:[0,1]", "s6=6 s7=7", "v0=6 v1=7", gfx90a},
      {"v_pk_mov_b32 v[0:1], 0, 0", "v0=1 v1=1", "v0=0 v1=0", gfx90a},
      {"v_accvgpr_write_b32 a1, v2", "a0=0 v2=lane+1 exec=6", "a1.1=2 a1.2=3", gfx908},
      {"v_accvgpr_write_b32 a23, 1.0", "a0=0", "a23=0x3f800000", gfx908},
      {"v_accvgpr_write_b32 a1, s2", "a0=0 s2=9", "a1=9", gfx90a},
      {"v_accvgpr_read_b32 v1, a2", "a2=lane+1 exec=6", "v1.1=2 v1.2=3", gfx908},
      {"v_accvgpr_mov_b32 a1, a2", "a2=lane+1 exec=6", "a1.1=2 a1.2=3", gfx90a},

      {"v_movrels_b32 v1, v2", "m0=3 v5=lane+1 exec=6", "v1.1=2 v1.2=3", gfx701, gfx803},
      {"v_movreld_b32 v1, v2", "m0=3 v2=lane+1 exec=6", "v4.1=2 v4.2=3", gfx701, gfx803},
      {"v_movreld_b32 v1, 7", "m0=22", "v23=7", gfx701, gfx803},
      {"v_movrelsd_b32 v1, v2", "m0=3 v5=lane+1", "v4=lane+1", gfx701, gfx803},
      // Out of range, a source is v0 and a result is dropped.
      {"v_movrels_b32 v1, v2", "m0=22 v0=lane+1", "v1=lane+1", gfx701, gfx803},
      {"v_movreld_b32 v1, v2", "m0=23 v2=1", "", gfx701, gfx803},
      {"v_movreld_b32 v1, v2", "m0=-1 v2=1", "", gfx701, gfx803},
  };
}

TEST(VectorValues, EveryOpcodeMatchesTheReferenceWithEachKindOfSource) {
  run_on_all_targets(family::vector, [](check_suite& checks) {
    for_each_operation(checks, [&](const vector_operation& operation, form_kind kind) {
      add_forms(checks, operation, kind, {0, 0, scalar_source, constant_source});
    });
    checks.run();
    checks.run_chains(400, make_random_state);
    checks.add(get_cross_lane_examples());
  });
}

TEST(VectorValues, Vop3AndVop3pModifiers) {
  run_on_all_targets([](check_suite& checks) {
    for_each_operation(checks, [&](const vector_operation& operation, form_kind native_kind) {
      const form_kind kind = native_kind == form_kind::vop3p ? native_kind : form_kind::e64;
      const int uniform = scalar_source | constant_source;
      add_forms(checks, operation, kind,
                {sign_variation, sign_variation | scalar_source, sign_variation | constant_source, clamping});
      if (operation.result.is_float())
        add_forms(checks, operation, kind, {output_scale, output_scale | clamping | sign_variation | uniform});
      if (native_kind != form_kind::e32 && checks.machine >= target::gfx900 &&
          (operation.width == 16 || operation.packed || operation.mixed || operation.mnemonic.ends_with("8_f32"))) {
        add_forms(checks, operation, kind,
                  {half_selects, half_selects, half_selects | sign_variation, half_selects | sign_variation | uniform,
                   half_selects | sign_variation | clamping});
      }
    });
    checks.run();
    checks.run_chains(400, make_random_state);
    // LLVM cannot write op_sel on these: v_fma_legacy_f16, v_mad_legacy_f16, v_mad_legacy_u16, v_mad_legacy_i16 and
    // v_div_fixup_legacy_f16 v0, v1, v2, v3 op_sel:[1,0,0,1].
    for (const auto& [word, changes] : {std::pair{"0xd1ee4800", "v0=0x45005678"},
                                        {"0xd1ea4800", "v0=0x45005678"},
                                        {"0xd1eb4800", "v0=0x3c005678"},
                                        {"0xd1ec4800", "v0=0x3c005678"},
                                        {"0xd1ef4800", "v0=0x40005678"}}) {
      checks.add({{std::string(".long ") + word + "; .long 0x040e0501",
                   "v0=0x12345678 v1=0x40000001 v2=0x4000 v3=0x3c00", changes, gfx900}});
    }
  });
}

TEST(VectorValues, OpSelOn16BitVop1Vop2AndVopcInVop3Form) {
  constexpr unsigned op_sel_shift = 11;
  run_on_all_targets(
      [](check_suite& checks) {
        for_each_operation(checks, [&](const vector_operation& operation, form_kind kind) {
          const bool is_16_bit = operation.result.get_bit_width() == 16 || operation.sources[0].get_bit_width() == 16;
          if (kind != form_kind::e32 || !is_16_bit || operation.packed) return;
          for (const int variations : {0, 0, sign_variation | clamping, sign_variation | scalar_source}) {
            vector_form form = sample_form(operation, checks.machine, form_kind::e64,
                                           half_selects | static_cast<unsigned>(variations));
            const unsigned op_sel = std::exchange(form.op_sel, 0);
            const std::string assembly = format_assembly(operation, form);
            if (!is_accepted_by_llvm(operation, form, checks.machine)) {
              checks.expect_rejected(assembly);
              continue;
            }
            if (checks.machine >= gfx900) form.op_sel = op_sel;  // gfx803 has no such field, and ignores its bits
            checks.add(assembly, create_form_check(checks, operation, form), op_sel << op_sel_shift);
          }
        });
        checks.run();
        checks.run_chains(100, make_random_state);
        // v_cvt_f32_fp8_e64 v0, v1 with op_sel 1 and 2, and v_cvt_pk_f32_fp8_e64 v[2:3], v1 with op_sel 1
        checks.add({{".long 0xd1940800; .long 0x101", "v1=0x58504840", "v0=0x40800000", gfx942},
                    {".long 0xd1941000; .long 0x101", "v1=0x58504840", "v0=0x40000000", gfx942},
                    {".long 0xd1960802; .long 0x101", "v1=0x58504840", "v2=0x40800000 v3=0x41000000", gfx942}});
      },
      gfx803);
}

TEST(VectorValues, SdwaOnEveryOpcode) {
  run_on_all_targets(
      [](check_suite& checks) {
        for_each_operation(checks, [&](const vector_operation& operation, form_kind native_kind) {
          if (native_kind != form_kind::e32) return;
          add_forms(checks, operation, form_kind::sdwa, {0, sign_variation, clamping});
          if (checks.machine < target::gfx900) return;
          add_forms(checks, operation, form_kind::sdwa,
                    {sign_variation | scalar_source, sign_variation | constant_source | output_scale});
        });
        checks.run();
        checks.expect_coverage(family::vector, make_form_filter(checks.machine, isa::scalar_id::sdwa));
        checks.run_chains(200, make_random_state);
      },
      target::gfx803);
}

TEST(VectorValues, DppOnEveryOpcodeAndWithEveryControl) {
  run_on_all_targets(
      [](check_suite& checks) {
        for_each_operation(checks, [&](const vector_operation& operation, form_kind native_kind) {
          if (native_kind == form_kind::e32) add_forms(checks, operation, form_kind::dpp, {0, 0, sign_variation});
        });
        for (const unsigned control : get_dpp_controls()) {
          for (unsigned n = 0; n < (control < 0x100 ? 1 : 4); ++n) {
            const vector_operation operation = *find_operation(n < 2 ? "v_mov_b32" : "v_xor_b32", checks.machine);
            vector_form form = sample_form(operation, checks.machine, form_kind::dpp, 0);
            form.dpp_control = control;
            if (control >= 0x100) form.bound_control = n % 2 != 0;
            add_form(checks, operation, form);
          }
        }
        checks.run();
        checks.expect_coverage(family::vector, make_form_filter(checks.machine, isa::scalar_id::dpp));
        checks.run_chains(200, make_random_state);
        // v_cmp_lt_u32 vcc, v1, v2 row_shr:1, without and with bound_ctrl
        checks.add({{".long 0x7d9204fa; .long 0xff011101", "v1=lane v2=17 vcc=-1", "vcc=0x2fffe"},
                    {".long 0x7d9204fa; .long 0xff091101", "v1=lane v2=17", "vcc=0x100010003ffff"}});
      },
      target::gfx803);
}

TEST(VectorValues, FloatingPointInEveryRoundingAndDenormalMode) {
  run_on_all_targets([](check_suite& checks) {
    for_each_operation(checks, [&](const vector_operation& operation, form_kind kind) {
      if (!operation.uses_floats() || operation.result.is_mask()) return;
      const vector_form form = sample_form(operation, checks.machine, kind, 0);
      checks.add(format_assembly(operation, form), [&checks, operation, form] {
        for (u32 rounding = 0; rounding < 4; ++rounding) {
          for (u32 denormals = 0; denormals < 4; ++denormals) {
            // The other widths' fields differ, so that reading the wrong field changes the result.
            test_state before = sample_vector_state(operation, form, all_lanes, all_lanes);
            before.mode =
                0x300 | (denormals ^ random_below(2) * 3) << 6 | denormals << 4 | (3 - rounding) << 2 | rounding;
            check_vector_form(checks, operation, form, before);
          }
        }
      });
    });
  });
}

/// A special value in one lane disables the fast path for the wave. With one active lane, the fast path receives every
/// operand that it accepts, and must ignore the inactive lanes.
TEST(VectorValues, FloatingPointMatchesTheReferenceWithOneActiveLane) {
  run_on_all_targets([](check_suite& checks) {
    if (checks.machine != gfx900 && checks.machine != gfx90a) return;  // These two cover all the fast paths
    for_each_operation(checks, [&](const vector_operation& operation, form_kind kind) {
      if (!operation.uses_floats() || operation.result.is_mask()) return;
      const vector_form form = sample_form(operation, checks.machine, kind, 0);
      checks.add(format_assembly(operation, form), [&checks, operation, form] {
        for (unsigned iteration = 0; iteration < 8; ++iteration) {
          test_state before = sample_vector_state(operation, form, all_lanes, all_lanes);
          before.mode = iteration < 4 ? 0x3f0 | iteration * 5 : sample_mode(checks.machine);
          for (unsigned lane = 0; lane < wave_size; ++lane) {
            before.set_scalars(exec, 2, lane_bit(lane));
            check_vector_form(checks, operation, form, before);
          }
        }
      });
    });
  });
}

/// Every f16, and as many f32 across all exponents. One target is enough, since all share these instructions.
TEST(VectorValues, ApproximationsStayWithinTheirBound) {
  run_on_all_targets(
      [](check_suite& checks) {
        for_each_operation(checks, [&](const vector_operation& operation, form_kind kind) {
          if (operation.reference.ulp_bound == 0 || operation.width == 64 ||
              matches(operation.mnemonic, ".*(legacy|iflag).*"))
            return;
          const vector_form form = sample_form(operation, checks.machine, kind, 0);
          checks.add(format_assembly(operation, form), [&checks, operation, form] {
            test_state before;
            for (u32 first = 0; first < 0x10000; first += wave_size) {
              for (u32 lane = 0; lane < wave_size; ++lane) {
                before.v[form.sources[0].index][lane] =
                    operation.width == 16 ? first + lane : (first + lane) << 16 | random_below(0x10000);
              }
              check_vector_form(checks, operation, form, before);
            }
          });
        });
      },
      target::gfx942);
}

}  // namespace
}  // namespace wave64::test
