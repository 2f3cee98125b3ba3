#include <algorithm>

#include <wave64/rtl_cosim/stimulus/edge_values.h>

namespace wave64::cosim {
namespace {

constexpr u64 make_low_mask(unsigned count) { return lowest_lanes(count); }

/// Long runs of equal bits cause long carry chains and rounding ties.
u64 generate_bit_pattern(random_generator& random, unsigned bit_count) {
  const u64 run_mask = make_low_mask(random.next_below(bit_count + 1));
  u64 value = 0;
  switch (random.next_below(8)) {
  case 0: break;
  case 1: value = u64{1} << random.next_below(bit_count); break;
  case 2: value = run_mask; break;
  case 3: value = run_mask ^ make_low_mask(random.next_below(bit_count + 1)); break;
  case 4: value = random() & run_mask; break;
  case 5: value = random() & ~run_mask; break;
  case 6: value = (run_mask + 1) | u64{1} << random.next_below(bit_count); break;
  default: value = random();
  }
  return (random.next_bool(30) ? ~value : value) & make_low_mask(bit_count);
}

u64 generate_nearby_bits(random_generator& random, unsigned bit_count, u64 reference) {
  switch (random.next_below(6)) {
  case 0:
  case 1: return reference;
  case 2: return (reference + random.next_below(5) - 2) & make_low_mask(bit_count);
  case 3: return reference ^ generate_bit_pattern(random, bit_count);
  default: return reference ^ u64 { 1 } << random.next_below(bit_count);
  }
}

struct float_format {
  unsigned exponent_bits;
  unsigned fraction_bits;

  u64 pack(random_generator& random, i64 biased_exponent, u64 mantissa) const {
    const auto clamped =
        static_cast<u64>(std::clamp<i64>(biased_exponent, 0, static_cast<i64>(make_low_mask(exponent_bits))));
    return (u64{random.next_below(2)} << exponent_bits | clamped) << fraction_bits | mantissa;
  }

  u64 generate(random_generator& random) const {
    const auto max_exponent = static_cast<i64>(make_low_mask(exponent_bits));
    const std::array<i64, 8> exponents{0,
                                       max_exponent,
                                       random.next_below(3),
                                       max_exponent - 1 - random.next_below(2),
                                       random.next_below(fraction_bits + 4),
                                       static_cast<i64>(generate_bit_pattern(random, exponent_bits)),
                                       random.next_below(make_low_mask(exponent_bits)),
                                       random.next_below(make_low_mask(exponent_bits))};
    const i64 biased_exponent = exponents.at(random.next_below(exponents.size()));
    return pack(random, biased_exponent, generate_bit_pattern(random, fraction_bits));
  }

  u64 generate_near(random_generator& random, u64 reference) const {
    const auto biased_exponent = static_cast<i64>(reference >> fraction_bits & make_low_mask(exponent_bits));
    const i64 max_delta = random.next_bool(50) ? 1 : fraction_bits + 4;
    const i64 shifted_exponent =
        biased_exponent + random.next_below(static_cast<std::size_t>(2 * max_delta + 1)) - max_delta;
    switch (random.next_below(4)) {
    case 0:
      return pack(random, biased_exponent,
                  generate_nearby_bits(random, fraction_bits, reference & make_low_mask(fraction_bits)));
    case 1: return generate_nearby_bits(random, exponent_bits + fraction_bits + 1, reference);
    default: return pack(random, shifted_exponent, generate_bit_pattern(random, fraction_bits));
    }
  }
};

float_format get_float_format(atomic_op op, unsigned size) {
  if (op == atomic_op::packed_add_f16) return {5, 10};
  if (op == atomic_op::packed_add_bf16) return {8, 7};
  return size == 8 ? float_format{11, 52} : float_format{8, 23};
}

}  // namespace

u64 generate_edge_value(random_generator& random, atomic_op op, unsigned size) {
  if (op < atomic_op::fadd) return generate_bit_pattern(random, 8 * size);
  const float_format format = get_float_format(op, size);
  const u64 low = format.generate(random);
  return is_packed(op) ? format.generate(random) << 16 | low : low;
}

u64 generate_edge_value_near(random_generator& random, atomic_op op, unsigned size, u64 reference) {
  if (random.next_bool(35)) return generate_edge_value(random, op, size);
  if (op < atomic_op::fadd) return generate_nearby_bits(random, 8 * size, reference);
  const float_format format = get_float_format(op, size);
  if (!is_packed(op)) return format.generate_near(random, reference);
  const u64 low = format.generate_near(random, reference & 0xffff);
  return format.generate_near(random, reference >> 16) << 16 | low;
}

}  // namespace wave64::cosim
