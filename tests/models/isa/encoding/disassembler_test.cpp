#include <random>

#include <gmock/gmock.h>

#include <wave64/models/isa/disassembler.h>
#include <wave64/models/isa/instruction.h>

namespace wave64::test {
namespace {

using isa::target;

TEST(Disassembler, PrintsAnInvalidEncodingAsAWord) {
  const isa::disassembly actual = isa::disassemble(target::gfx900, std::array{0xffffffffU, 0U});
  EXPECT_EQ(actual.text, ".long 0xffffffff");
  EXPECT_EQ(actual.dwords, 1U);
}

TEST(Disassembler, PrintsATruncatedInstructionAsAWord) {
  constexpr u32 move_literal = 0x7e0002ff;
  EXPECT_EQ(isa::disassemble(target::gfx900, std::array{move_literal, 0x1234U}).text, "v_mov_b32_e32 v0, 0x1234");
  EXPECT_EQ(isa::disassemble(target::gfx900, std::array{move_literal}).text, ".long 0x7e0002ff");
}

TEST(Disassembler, AcceptsRandomInput) {
  std::mt19937 random(1);
  for (const target t : isa::all_targets) {
    for (int n = 0; n < 30'000; ++n) {
      // Half of all words are VOP2, so the top bit is mostly set.
      const std::array words{static_cast<u32>(random() | (n % 4 != 0 ? 0x80000000 : 0)), static_cast<u32>(random())};
      const auto decoded = isa::decode(t, words);
      const isa::disassembly actual = isa::disassemble(t, words);
      ASSERT_TRUE(actual.text.starts_with(decoded ? decoded->definition->mnemonic : ".long")) << actual.text;
      ASSERT_EQ(actual.dwords, decoded ? isa::get_instruction_dword_count(t, words[0]) : 1) << actual.text;
    }
  }
}

}  // namespace
}  // namespace wave64::test
