// Random operands, biased toward edge values. WAVE64_VALUE_SEED sets the seed.
#pragma once

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

u64 random_bits();
inline unsigned random_below(u64 bound) { return static_cast<unsigned>(random_bits() % bound); }
inline bool chance_one_in(unsigned n) { return random_below(n) == 0; }
template <class T>
T choose_one(std::initializer_list<T> choices) {
  return choices.begin()[random_below(choices.size())];
}

i128 sample_integer(unsigned width);
i128 sample_float(const float_format& format);
/// Near 1 in magnitude, so that a sum, product or quotient of a few samples does not overflow or underflow.
i128 sample_normal_float(const float_format& format);
/// Full, empty, one lane, the first few lanes or random lanes.
lane_mask sample_exec();

/// With random values in all VGPRs and general-purpose SGPRs, VCC and SCC.
test_state make_random_state();
std::vector<u8> make_random_bytes(std::size_t byte_count);

}  // namespace wave64::test
