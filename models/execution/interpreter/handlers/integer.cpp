// Lane loops for integers of 32 and 64 bits, and for the address computations that the optimiser fuses.
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/execution/passes/join_sums.h>
#include <wave64/models/isa/instructions/integer.h>

namespace wave64::isa {
namespace {

constexpr flagged<dword_pair, carry_bit> add_with_carry_64(dword_pair a, dword_pair b) {
  carry_result low = add_low(a.low, b.low);
  carry_result high = add_high(a.high, b.high, low.flag);
  return {{low.value.wrapped, high.value.wrapped}, high.flag};
}
/// A dword parameter is a `dword_pair` whose high dword is 0. Addresses and indices are below 2^63, so their sum has no
/// carry.
template <class A, class... B>
constexpr auto add_wide = with_fast_path(
    [](A a, B... b) { return add_with_carry_64(dword_pair{a}, dword_pair{b...}); },
    [](A a, B... b) { return sign_bit_flag{dword_pair{a}.high | dword_pair{b...}.high}; },
    common{[](A a, B... b) { return never_flagged<dword_pair>{add_wrapping(dword_pair{a}, dword_pair{b...}), {}}; }});

/// Extends `index` to 64 bits and shifts it left. `field` comes from `encode_index_immediate`.
constexpr auto scale_index = [](u32 index, immediate field) {
  const u32 shift = field.value & 31;
  const u32 high_mask = field.value == encode_index_immediate(shift, true) ? ~u32{0} : make_bit_mask<u32>(shift, 0);
  return dword_pair{index << shift, static_cast<u32>(static_cast<i32>(index) >> std::min(32 - shift, 31U)) & high_mask};
};
constexpr auto add_scaled_index = with_fast_path(
    [](dword_pair base, u32 index, immediate field) { return add_with_carry_64(base, scale_index(index, field)); },
    [](dword_pair base, u32 index, immediate /*field*/) { return sign_bit_flag{base.high | index}; },
    common{[](dword_pair base, u32 index, immediate field) {
      return never_flagged<dword_pair>{add_wrapping(base, scale_index(index, field)), {}};
    }});

/// Compiled code computes addresses with this instruction and a constant shift.
void lower_shift_and_add(micro_op_builder& builder) {
  if (builder.get_decoded().sources[1].has_lanes()) return lower_vector_alu(builder);
  constexpr per_lane uniform_shift =
      common{[](dword_pair a, dword_pair c, uniform_dword n) { return shift_and_add(a, n.value, c); }};
  builder.add(uniform_shift.derived.run, builder.get_result_slot(),
              {builder.read_source(0), builder.read_source(2), builder.read_source(1)});
}

}  // namespace

constinit const sum_table sums{
    .low = per_lane(add_low).derived.run,
    .high = per_lane(add_high).derived.run,
    .wide = per_lane(add_wide<dword_pair, u32, u32>).derived.run,
    .wide_and_narrow = per_lane(add_wide<dword_pair, u32>).derived.run,
    .split_and_narrow = per_lane(add_wide<u32, u32, u32>).derived.run,
    .signed_right = per_lane(shift_right_signed_32).derived.run,
    .wide_left = per_lane(shift_left_64).derived.run,
    .offset = per_lane(scale_index).derived.run,
    .indexed = per_lane(add_scaled_index).derived.run,
};

void add_integer_handlers(handler_table& table) {
  add_integer_instructions(vector_handler_builder{table});
  table.bind(operation_kind::move, lower_move);
  table.bind(operation_kind::shift_and_add_64, lower_shift_and_add);
}

}  // namespace wave64::isa
