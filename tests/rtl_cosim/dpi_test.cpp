#include <gtest/gtest.h>

#include <wave64/rtl_cosim/dpi/reference_model.h>
#include <wave64/tests/support/host_float_mode.h>

namespace {

TEST(Dpi, AppliesA32BitAtomicAndRejectsInvalidArguments) {
  constexpr int inc = 13;
  constexpr int pk_add_f16 = 23;
  void* const model = wave64_ref_new();
  unsigned long long value = 0;
  EXPECT_EQ(wave64_ref_write(model, 8, 8, 0x500000009), 0);
  EXPECT_EQ(wave64_ref_atomic(model, inc, 4, 3, 12, 5, 0, &value), 0);
  EXPECT_EQ(value, 5);

  EXPECT_EQ(wave64_ref_atomic(model, inc, 8, 3, 12, 5, 0, &value), 1);
  EXPECT_EQ(wave64_ref_atomic(model, inc, 2, 3, 8, 5, 0, &value), 1);
  EXPECT_EQ(wave64_ref_atomic(model, inc, 4, 4, 8, 5, 0, &value), 1);
  EXPECT_EQ(wave64_ref_atomic(model, 25, 4, 3, 8, 5, 0, &value), 1);
  EXPECT_EQ(wave64_ref_atomic(model, pk_add_f16, 8, 3, 8, 5, 0, &value), 1);
  EXPECT_EQ(wave64_ref_atomic(nullptr, inc, 4, 3, 8, 5, 0, &value), 1);

  EXPECT_EQ(wave64_ref_read(model, 8, 8, &value), 0);
  EXPECT_EQ(value, 9);
  EXPECT_EQ(wave64_ref_alu(pk_add_f16, 4, 0, 0x3c003c00, 0x40003c00, 0, &value), 0);
  EXPECT_EQ(value, 0x42004000);
  wave64_ref_delete(model);
}

TEST(Dpi, ResultsDoNotDependOnTheHostsFloatingPointMode) {
  constexpr int fadd = 18, fcmpswap = 22, pk_add_f16 = 23, keep_denormals = 3;
  struct example {
    int op;
    unsigned long long old, data, second, expected;
  };
  for (const auto& mode : wave64::test::host_float_modes) {
    for (const example& each :
         std::initializer_list<example>{{fadd, 0x3f800000, 0x33800000, 0, 0x3f800000},  // 1 + 2^-24 is a tie
                                        {fadd, 0x3f800001, 0x33800000, 0, 0x3f800002},
                                        {fadd, 0x3f800000, 0xbf800000, 0, 0},
                                        {fadd, 1, 2, 0, 3},
                                        {fcmpswap, 1, 0x3f800000, 2, 1},
                                        {pk_add_f16, 0x3c013c00, 0x10001000, 0, 0x3c023c00}}) {
      unsigned long long actual = 0;
      EXPECT_EQ(call_in_host_mode(mode, wave64_ref_alu, each.op, 4, keep_denormals, each.old, each.data, each.second,
                                  &actual),
                0);
      EXPECT_EQ(actual, each.expected) << mode.name << ", operation " << each.op;
    }
  }
}

}  // namespace
