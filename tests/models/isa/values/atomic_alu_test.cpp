#include <gtest/gtest.h>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/tests/models/isa/values/memory_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/support/host_float_mode.h>

namespace wave64::test {
namespace {

template <class Word>
void check_in_every_host_mode(const memory_action& action, Word old_value, Word data, Word second, unsigned denormals) {
  const auto expected = static_cast<Word>(compute_atomic_reference(action, old_value, data, second, denormals));
  for (const host_float_mode& mode : host_float_modes) {
    const Word actual = call_in_host_mode(mode, isa::compute_atomic<Word>, action.atomic, old_value, data, second,
                                          static_cast<denormal_mode>(denormals));
    ASSERT_EQ(actual, expected) << isa::to_string(action.atomic) << " in denormal mode " << denormals
                                << " and host mode " << mode.name << std::hex << " on " << old_value << " with " << data
                                << " and " << second;
  }
}

template <class Word>
void check_atomic_alu() {
  for (unsigned op = 0; op < atomic_op_count; ++op) {
    const memory_action action{lane_command::atomic, sizeof(Word), false, -1, static_cast<atomic_op>(op)};
    if (sizeof(Word) == 8 && action.atomic >= atomic_op::packed_add_f16) continue;
    std::vector<u8> memory(sizeof(Word));
    for (unsigned n = 0; n < (action.is_float() ? 12000 : 2000); ++n) {
      const auto [data, second] = prepare_operands(action, make_byte_locator(memory, 0));
      const auto old_value = static_cast<Word>(load(memory, 0, sizeof(Word)));
      check_in_every_host_mode(action, old_value, static_cast<Word>(data), static_cast<Word>(second), n % 4);
      if (testing::Test::HasFailure()) return;
    }
  }
}

/// Operands with exponents close enough for ties, carries and cancellation, at every exponent.
template <class Word>
void check_sums_at_every_exponent() {
  using format = isa::layout<std::conditional_t<sizeof(Word) == 4, isa::f32, isa::f64>>;
  const memory_action action{lane_command::atomic, sizeof(Word), false, -1, atomic_op::fadd};
  const auto sample_with_exponent = [](Word exponent) {
    const auto fraction = static_cast<Word>(sample_integer(64)) << random_below(format::fraction_bits);
    return (chance_one_in(2) ? format::sign : 0) | exponent << format::fraction_bits |
           ((chance_one_in(2) ? fraction : ~fraction) & format::fraction);
  };
  for (unsigned n = 0; n < 40'000; ++n) {
    const Word exponent = n % (2 * format::bias + 1);
    const Word distance = std::min<Word>(exponent, random_below(chance_one_in(2) ? 3 : format::fraction_bits + 5));
    const Word old_value = sample_with_exponent(exponent), data = sample_with_exponent(exponent - distance);
    check_in_every_host_mode<Word>(action, old_value, data, 0, random_below(4));
    if (testing::Test::HasFailure()) return;
  }
}

TEST(AtomicAlu, SumsRoundToNearestEvenAtEveryExponent) {
  check_sums_at_every_exponent<u32>();
  check_sums_at_every_exponent<u64>();
}

TEST(AtomicAlu, EveryOperationMatchesTheReferenceInEveryDenormalModeAndHostMode) {
  check_atomic_alu<u32>();
  check_atomic_alu<u64>();
}

}  // namespace
}  // namespace wave64::test
