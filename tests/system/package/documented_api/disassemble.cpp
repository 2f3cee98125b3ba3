// A program that has its own main(), and uses nothing of SystemC.
#include <wave64/models/isa/disassembler.h>
#include <wave64/models/isa/instruction.h>

int main() {
  using namespace wave64::isa;
  const std::array<wave64::u32, 1> code{0x38020702};
  const std::optional<instruction> decoded = decode(target::gfx900, code);
  const bool is_correct = disassemble(target::gfx900, code).text == "v_addc_co_u32_e32 v1, vcc, v2, v3, vcc" &&
                          decoded && decoded->operands().front().kind == operand_kind::vector;
  return is_correct ? 0 : 1;
}
