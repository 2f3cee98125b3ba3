#include <wave64/models/execution/interpreter/buffer_format.h>
#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/buffer_format.cpp"
#include <hwy/foreach_target.h>
#include <wave64/tlm/host_simd/lane_vectors-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {
namespace {

using namespace isa;

constexpr u32 select_one = 1;
constexpr u32 select_x = 4;

template <class Function>
HWY_FLATTEN void transform_lanes(lane_dwords& lanes, Function convert) {
  for (u32& dword : lanes) dword = convert(dword);
}

bool is_integer(number_format numeric_format) {
  return numeric_format == number_format::uint || numeric_format == number_format::sint;
}

/// The 10-bit and 11-bit floats are an f16 without its sign and its low mantissa bits.
unsigned count_dropped_f16_bits(unsigned width) { return width < 16 ? 15 - width : 0; }

/// Converts a component of `width` bits to its register representation.
void widen_component(lane_dwords& lanes, unsigned width, number_format numeric_format) {
  const u32 unused_bit_count = 32 - width;
  const auto max_value = static_cast<f64>(~u32{0} >> unused_bit_count);
  const auto sign_extend = [unused_bit_count](u32 x) {
    return static_cast<i32>(x << unused_bit_count) >> unused_bit_count;
  };
  const auto to_f32_bits = [](auto x) { return to_bits(static_cast<f32>(x)); };
  switch (numeric_format) {
  case number_format::unorm: return transform_lanes(lanes, [=](u32 x) { return to_f32_bits(x / max_value); });
  case number_format::reserved:
  case number_format::snorm:
    return transform_lanes(lanes, [=](u32 x) {
      return to_f32_bits(maximum<f32>(static_cast<f32>(sign_extend(x) / ((max_value - 1) / 2)), -1));
    });
  case number_format::uscaled: return transform_lanes(lanes, to_f32_bits);
  case number_format::sscaled: return transform_lanes(lanes, [=](u32 x) { return to_f32_bits(sign_extend(x)); });
  case number_format::uint: return;
  case number_format::sint: return transform_lanes(lanes, [=](u32 x) { return static_cast<u32>(sign_extend(x)); });
  case number_format::floating_point:
    if (width < 32)
      transform_lanes(lanes, [=](u32 x) {
        const f32 wide = widen({x << count_dropped_f16_bits(width)});
        return to_bits(select_result_nan(wide, wide));
      });
  }
}

/// The inverse of `widen_component`. It saturates, and converts NaN to 0 if the format has no NaN.
void narrow_component(lane_dwords& lanes, unsigned width, number_format numeric_format) {
  const u32 mask = ~u32{0} >> (32 - width);
  const auto max_value = static_cast<i32>(mask >> 1);
  const auto round_and_clamp = [&](f64 scale, f64 low, f64 high) HWY_ATTR {
    transform_lanes(lanes, [=](u32 x) {
      constexpr f64 magic_addend = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits
      const f64 scaled = (is_nan(from_bits<f32>(x)) ? 0 : from_bits<f32>(x)) * scale;
      const f64 lower_clamped = scaled > low ? scaled : low;
      return static_cast<u32>(to_bits((lower_clamped < high ? lower_clamped : high) + magic_addend)) & mask;
    });
  };
  switch (numeric_format) {
  case number_format::unorm: return round_and_clamp(mask, 0, mask);
  case number_format::reserved:
  case number_format::snorm: return round_and_clamp(max_value, -max_value, max_value);
  case number_format::uscaled: return round_and_clamp(1, 0, mask);
  case number_format::sscaled: return round_and_clamp(1, -max_value - 1, max_value);
  case number_format::uint: return transform_lanes(lanes, [=](u32 x) { return minimum<u32>(x, mask); });
  case number_format::sint:
    return transform_lanes(lanes, [&](u32 x) {
      return static_cast<u32>(clamp_value(static_cast<i32>(x), -max_value - 1, max_value)) & mask;
    });
  case number_format::floating_point:
    if (width == 32) return;
    if (width == 16) return transform_lanes(lanes, [](u32 x) { return to_f16(from_bits<f32>(x)).bits; });
    return transform_lanes(lanes, [=](u32 x) {
      f16 narrow = to_f16_toward_zero(from_bits<f32>(x));
      return (get_sign(narrow) != 0) & !is_nan(narrow) ? 0 : get_magnitude(narrow) >> count_dropped_f16_bits(width);
    });
  }
}

/// The parameters that the micro-ops of a typed access share.
struct typed_access {
  const instruction& decoded;
  buffer_resource resource;
  buffer_format format = get_buffer_format(decoded, resource);
  unsigned component_count = decoded.definition->memory.component_count;
  bool is_d16 = decoded.definition->memory.half != half_select::none;
  unsigned components_per_register = is_d16 && has_feature(decoded.machine, feature::packed_d16) ? 2 : 1;

  typed_access(const wave& w, const micro_op& op)
      : decoded(op.origin->decoded), resource(buffer_resource::read_from(w, op.sources[0].offset)) {}

  /// The selector of a register component: 0, `select_one`, or `select_x` and above.
  u32 get_component_select(unsigned component) const {
    if (decoded.definition->format != encoding::mtbuf) return resource.get_destination_select(component);
    return format.widths.at(component) != 0 ? select_x + component : 0;
  }
};

lane_dwords load_component(const typed_access& access, const lane_data& element, unsigned component) {
  const buffer_format& format = access.format;
  const u32 selected = access.get_component_select(component);
  lane_dwords lanes{};
  if (selected >= select_x && format.widths.at(selected - select_x) != 0) {
    const unsigned width = format.widths.at(selected - select_x);
    const unsigned first = format.get_first_bit(selected - select_x);
    lanes = element.at(first / 32);
    transform_lanes(lanes, [=](u32 x) { return x >> first % 32 & ~u32{0} >> (32 - width); });
    widen_component(lanes, width, format.numeric_format);
  } else if (selected == select_one) {
    lanes.fill(is_integer(format.numeric_format) ? 1 : layout<f32>::one);
  }
  if (access.is_d16 && is_integer(format.numeric_format)) {
    transform_lanes(lanes, [](u32 x) { return x & 0xffff; });
  } else if (access.is_d16) {
    narrow_component(lanes, 16, number_format::floating_point);
  }
  return lanes;
}

const micro_op* unpack_format(wave& w, const micro_op* op) {
  const typed_access access(w, *op);
  lane_data registers{};
  for (unsigned component = 0; component < access.component_count; ++component) {
    const lane_dwords lanes = load_component(access, w.request->read_data, component);
    lane_dwords& to = registers.at(component / access.components_per_register);
    for (unsigned lane = 0; lane < wave_size; ++lane)
      to[lane] |= lanes[lane] << 16 * (component % access.components_per_register);
  }
  for (unsigned lane = 0; op->preserved_half != half_select::none && lane < wave_size; ++lane)
    registers[1][lane] |= w.get_vector_registers(op->result)[1][lane] & get_half_mask(op->preserved_half);
  w.request->read_data = registers;
  return op + 1;
}

const micro_op* pack_format(wave& w, const micro_op* op) {
  const typed_access access(w, *op);
  const buffer_format& format = access.format;
  lane_data element{};
  for (unsigned component = 0; component < access.component_count; ++component) {
    const u32 selected = access.get_component_select(component);
    if (selected < select_x || format.widths.at(selected - select_x) == 0) continue;
    lane_dwords lanes = w.request->write_data.at(component / access.components_per_register);
    if (access.is_d16) {
      transform_lanes(
          lanes, [shift = 16 * (component % access.components_per_register)](u32 x) { return x >> shift & 0xffff; });
      if (is_integer(format.numeric_format)) {
        widen_component(lanes, 16, format.numeric_format);
      } else {
        transform_lanes(lanes, [](u32 x) { return to_bits(widen({x})); });
      }
    }
    narrow_component(lanes, format.widths.at(selected - select_x), format.numeric_format);
    const unsigned first = format.get_first_bit(selected - select_x);
    for (unsigned lane = 0; lane < wave_size; ++lane) element.at(first / 32)[lane] |= lanes[lane] << first % 32;
  }
  w.request->write_data = element;
  return op + 1;
}

}  // namespace
}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wave64::isa {

buffer_format get_buffer_format(const instruction& decoded, const buffer_resource& resource) {
  constexpr std::array<std::array<u8, 4>, 16> widths{{
      {},
      {8},
      {16},
      {8, 8},
      {32},
      {16, 16},
      {11, 11, 10},
      {10, 11, 11},
      {2, 10, 10, 10},
      {10, 10, 10, 2},
      {8, 8, 8, 8},
      {32, 32},
      {16, 16, 16, 16},
      {32, 32, 32},
      {32, 32, 32, 32},
      {},
  }};
  const bool is_typed = decoded.definition->format == encoding::mtbuf;
  return {widths.at(is_typed ? decoded.memory.data_format : resource.get_data_format()),
          static_cast<number_format>(is_typed ? decoded.memory.number_format : resource.get_number_format())};
}

void add_format_packing(micro_op_builder& builder) {
  builder.add(path_handlers{WAVE64_FOR_EACH_PATH(pack_format)}, 0, {builder.read_source(2)});
}

void add_format_unpacking(micro_op_builder& builder) {
  // Three packed f16 components preserve the fourth, as any D16 load does without SRAM ECC.
  const bool preserves_high_half = builder.get_definition().memory.component_count == 3 &&
                                   builder.get_decoded().result.dwords() == 2 && !builder.options.sram_ecc;
  builder.add(path_handlers{WAVE64_FOR_EACH_PATH(unpack_format)}, builder.get_result_slot(), {builder.read_source(2)})
      .preserved_half = preserves_high_half ? half_select::high : half_select::none;
}

}  // namespace wave64::isa
#endif
