// Instructions that only graphics and the global data share use. They decode, so that a fault can name them.
#include <algorithm>

#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {
namespace {

instruction_definition& add_excluded(definition_list& list, encoding format, std::string_view name, opcodes codes,
                                     const operand_types& operands = {}) {
  return list.add(format, name, codes, operands, operation_kind::none).with_traits(excluded);
}

/// An image instruction's sources are the address, the data and the sampler.
void add_image_access_instructions(definition_list& list) {
  const auto add_consecutive = [&](opcodes codes, const operand_types& operands,
                                   std::initializer_list<const char*> names) {
    for (const char* name : names) {
      add_excluded(list, encoding::mimg, std::string("image_") + name, codes.with(feature::image_instructions),
                   operands);
      codes = codes.offset_by(1);
    }
  };
  const operand_types load{make_untyped(1), {}, {make_untyped(1)}};
  const operand_types store{{}, {}, {make_untyped(1), make_untyped(1)}};
  const operand_types atomic{make_untyped(1), {}, {make_untyped(1), make_untyped(1)}};
  add_consecutive({0}, load, {"load", "load_mip", "load_pck", "load_pck_sgn", "load_mip_pck", "load_mip_pck_sgn"});
  add_consecutive({8}, store, {"store", "store_mip", "store_pck", "store_mip_pck"});
  add_consecutive({14}, load, {"get_resinfo"});
  add_consecutive({15, 16}, atomic, {"atomic_swap", "atomic_cmpswap", "atomic_add", "atomic_sub"});
  add_consecutive({20}, atomic,
                  {"atomic_smin", "atomic_umin", "atomic_smax", "atomic_umax", "atomic_and", "atomic_or", "atomic_xor",
                   "atomic_inc", "atomic_dec"});
  add_consecutive(gfx7_only(19), atomic, {"atomic_rsub"});
  add_consecutive(gfx7_only(29), atomic, {"atomic_fcmpswap", "atomic_fmin", "atomic_fmax"});
}

void add_sampling_instructions(definition_list& list) {
  // A comparison, derivatives, a bias and an offset each take a further address register.
  const auto add_sampling = [&](const std::string& name, opcodes codes,
                                feature required = feature::graphics_instructions) {
    unsigned address_dwords = 1;
    for (const char* suffix_marker : {"_c_", "_d_", "_cd_", "_b_", "_o_"}) {
      if ((name + "_").find(suffix_marker) != std::string::npos) ++address_dwords;
    }
    add_excluded(
        list, encoding::mimg, "image_" + name, codes.with(required),
        {make_untyped(name.starts_with("gather4") ? 4 : 1), {}, {make_untyped(address_dwords), {}, make_untyped(4)}});
  };
  add_sampling("gather4h", gfx9(66));
  add_sampling("get_lod", {96});

  // The low bits of a sampling opcode encode its suffixes.
  constexpr std::array levels{"", "_cl", "_d", "_d_cl", "_l", "_b", "_b_cl", "_lz"};
  for (int n = 0; n < 32; ++n) {
    const std::string suffix = std::string((n & 8) != 0 ? "_c" : "") + levels.at(static_cast<std::size_t>(n & 7)) +
                               ((n & 16) != 0 ? "_o" : "");
    add_sampling("sample" + suffix, {32 + n}, n == 0 ? feature::image_instructions : feature::graphics_instructions);
    if ((n & 6) != 2) add_sampling("gather4" + suffix, {64 + n});
    if (n < 8) {
      add_sampling(std::string((n & 2) != 0 ? "sample_c_cd" : "sample_cd") + ((n & 1) != 0 ? "_cl" : "") +
                       ((n & 4) != 0 ? "_o" : ""),
                   {104 + n});
    }
  }
}

void add_interpolation_instructions(definition_list& list) {
  const auto add_interpolation = [&](encoding format, std::string_view name, opcodes codes, unsigned source_count,
                                     u64 traits = 0) {
    constexpr operand_type float_type{number::real, 32};
    operand_types operands{float_type, {}};
    std::fill_n(operands.sources.begin(), source_count, float_type);
    add_excluded(list, format, name, codes.with(feature::graphics_instructions), operands).with_traits(traits);
  };
  int opcode = 0;
  for (const char* name : {"v_interp_p1_f32", "v_interp_p2_f32", "v_interp_mov_f32"}) {
    add_interpolation(encoding::vintrp, name, {opcode}, opcode < 2 ? 1 : 0);
    add_interpolation(encoding::vop3, name, gfx8(624 + opcode), opcode < 2 ? 1 : 0);
    ++opcode;
  }
  add_interpolation(encoding::vop3, "v_interp_p1ll_f16", gfx8(628), 1, has_f16_attribute);
  add_interpolation(encoding::vop3, "v_interp_p1lv_f16", gfx8(629), 2, has_f16_attribute);
  add_interpolation(encoding::vop3, "v_interp_p2_f16", gfx8_only(630), 2, has_f16_attribute);
  add_interpolation(encoding::vop3, "v_interp_p2_legacy_f16", gfx9(630), 2, has_f16_attribute);
  add_interpolation(encoding::vop3, "v_interp_p2_f16", gfx9(631), 2, has_f16_attribute);
}

}  // namespace

void add_graphics_instructions(definition_list& list) {
  for (const auto add : {add_image_access_instructions, add_sampling_instructions, add_interpolation_instructions})
    add(list);
  add_excluded(list, encoding::exp, "exp", with_feature(feature::graphics_instructions, 0));

  const operand_types value_operand{{}, {}, {make_untyped(1)}};
  add_excluded(list, encoding::ds, "ds_gws_sema_release_all", {24, 152});
  add_excluded(list, encoding::ds, "ds_gws_init", {25, 153}, value_operand);
  add_excluded(list, encoding::ds, "ds_gws_sema_v", {26, 154});
  add_excluded(list, encoding::ds, "ds_gws_sema_br", {27, 155}, value_operand);
  add_excluded(list, encoding::ds, "ds_gws_sema_p", {28, 156});
  add_excluded(list, encoding::ds, "ds_gws_barrier", {29, 157}, value_operand);
  add_excluded(list, encoding::ds, "ds_ordered_count", opcodes{63, 191}.with(feature::graphics_instructions),
               {make_untyped(1), {}, {make_untyped(1)}});
}

}  // namespace wave64::isa
