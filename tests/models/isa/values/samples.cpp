#include <algorithm>
#include <cstdlib>
#include <random>

#include <wave64/tests/models/isa/values/samples.h>

namespace wave64::test {
namespace {

void fill_random(void* bytes, std::size_t count) {
  static const std::vector<u64> pool = [] {
    std::vector<u64> words(1 << 15);
    std::ranges::generate(words, random_bits);
    return words;
  }();
  if (count != 0) std::memcpy(bytes, &pool[random_below(pool.size() - count / 8)], count);
}

i128 sample_fraction(unsigned bits) {
  const i128 random_value = random_bits() & make_mask(bits);
  const unsigned bit_index = random_below(bits);
  // Sparse bits produce exact results and ties, and long runs of ones produce carries.
  return choose_one<i128>({0, 0, 1, make_mask(bits), i128{1} << bit_index, make_mask(bits) >> bit_index << bit_index,
                           random_value >> bit_index << bit_index, random_value >> bit_index,
                           insert_field(random_value, 0, bit_index + 1, i128{1} << bit_index), random_value,
                           random_value, random_value});
}

}  // namespace

u64 random_bits() {
  static const char* const seed = std::getenv("WAVE64_VALUE_SEED");
  static std::mt19937_64 engine(seed != nullptr ? std::strtoull(seed, nullptr, 0) : 64);
  return engine();
}

i128 sample_integer(unsigned width) {
  const u64 choice = random_bits();
  const i128 random_value = width > 64 ? i128{random_bits()} << 64 | random_bits() : random_bits();
  const i128 small_value = static_cast<int>(choice >> 8 & 3) - 2;
  const auto bit_index = static_cast<unsigned>((choice >> 16) % width);
  switch (choice % 10) {
  case 0: return small_value & make_mask(width);
  case 1: return (make_mask(width - 1) ^ (small_value & make_mask(width))) & make_mask(width);
  case 2: return ((i128{1} << std::min(bit_index, 126U)) ^ (small_value >> 1)) & make_mask(width);
  case 3: return (choice >> 32) % 70;
  case 4: return sign_extend(random_value, bit_index) & make_mask(width);
  case 5: {
    i128 bytes = 0;
    for (unsigned n = 0; n < width; n += 8)
      bytes = bytes << 8 | choose_one({0, 0, 0xff, 0xff, 0x7f, 0x80, 1, 8, 9, 10, 11, 12});
    return bytes & make_mask(width);
  }
  default: return random_value & make_mask(width);
  }
}

i128 sample_float(const float_format& format) {
  const int bias = format.get_bias();
  const int max_exponent = 2 * bias + 1;
  const auto random_value = static_cast<int>(random_below(static_cast<u64>(max_exponent)));
  const auto sample_exponent_near = [&](int power, int radius) {
    return bias + power - radius + random_value % (2 * radius + 1);
  };
  // The limits of narrower formats and of integers matter to conversions.
  const int limit = choose_one({-150, -126, -25, -17, -14, -10, 7, 8, 15, 16, 23, 31, 32, 52, 127});
  const int exponent =
      choose_one({0, 0, 1, max_exponent, max_exponent - 1, random_value, random_value, sample_exponent_near(0, 1),
                  sample_exponent_near(0, 2), sample_exponent_near(0, 5), sample_exponent_near(0, 12),
                  sample_exponent_near(limit, 1), sample_exponent_near(limit, 1),
                  sample_exponent_near(choose_one({-bias, bias}) / 2, 1)});
  const i128 sign = chance_one_in(2) ? format.get_sign_bit() : 0;
  return sign | i128{exponent < 0 || exponent > max_exponent ? random_value : exponent} << format.fraction_bits |
         sample_fraction(format.fraction_bits);
}

i128 sample_normal_float(const float_format& format) {
  const i128 exponent = format.get_bias() - 3 + static_cast<int>(random_below(7));
  return (chance_one_in(4) ? format.get_sign_bit() : 0) | exponent << format.fraction_bits |
         sample_fraction(format.fraction_bits);
}

lane_mask sample_exec() {
  if (chance_one_in(24)) return 0;
  const lane_mask random_value = random_bits();
  return choose_one({all_lanes, all_lanes, all_lanes, random_value, random_value, random_value | random_bits(),
                     ~lane_bit(random_below(64)), lowest_lanes(1 + random_below(64)),
                     random_value & random_bits() & random_bits()});
}

test_state make_random_state() {
  test_state result;
  fill_random(result.s.data(), 102 * sizeof(u32));
  fill_random(result.v.data(), result.v.size() * sizeof(lane_dwords));
  result.set_scalars(vcc, 2, random_bits());
  result.scc = chance_one_in(2);
  return result;
}

std::vector<u8> make_random_bytes(std::size_t byte_count) {
  std::vector<u8> result(byte_count);
  fill_random(result.data(), byte_count);
  return result;
}

}  // namespace wave64::test
