// Every opcode of every encoding, against llvm-mc-19. WAVE64_SWEEP_ROUNDS sets a longer walk.
#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/isa/disassembler.h>
#include <wave64/tests/models/isa/encoding/sweep.h>

namespace wave64::test {
namespace {

using isa::target;

unsigned get_sweep_round_count() {
  const char* const value = std::getenv("WAVE64_SWEEP_ROUNDS");
  return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : 12;
}

/// Graphics, the global data share and sparse MFMA.
bool is_excluded(const std::string& text) {
  for (const char* marker : {"image_", "exp ", "v_interp_", "v_smfmac_"}) {
    if (text.starts_with(marker)) return true;
  }
  for (const char* marker : {" gds", " tfe", "src_lds_direct", "src_pops_exiting_wave_id"}) {
    if (text.find(marker) != std::string::npos) return true;
  }
  return false;
}

bool is_missing_from_llvm(const std::string& text) {
  return text.starts_with("v_mov_fed_b32") || (text.starts_with("v_cmp") && text.find("_dpp ") != std::string::npos);
}

bool can_lower(const isa::instruction& decoded) {
  if (decoded.definition->has(isa::excluded)) return false;
  const isa::code_cache_options options{.machine = decoded.machine, .accumulator_register_count = 256};
  isa::basic_block block;
  block.instructions.emplace_back().decoded = decoded;
  isa::micro_op_builder builder(block, options, {}, 0);
  isa::get_handler_table().get_lowering (*decoded.definition)(builder);
  return builder.get_rejection() == isa::wave_event::none &&
         std::ranges::all_of(block.micro_ops, [](const isa::micro_op& op) { return op.run != nullptr; });
}

/// Empty if the model disassembles `bits` as `text` and can execute it.
std::string find_mismatch(target t, u64 bits, const std::string& text) {
  const std::string actual_text = isa::disassemble(t, to_words(bits)).text;
  if (actual_text != text) return fmt::format("{:016x}\n  LLVM: {}\n  ours: {}", bits, text, actual_text);
  const isa::instruction decoded = *isa::decode(t, to_words(bits));
  const bool writes_read_only = !decoded.result.has_lanes() && decoded.result.index >= isa::scalar_id::zero;
  return is_excluded(text) || can_lower(decoded) != writes_read_only ? ""
                                                                     : text + " has an unexpected can_lower result";
}

std::string find_mismatch(target t, const assembled_instruction& llvm) {
  const unsigned dword_count = isa::disassemble(t, to_words(llvm.bits)).dwords;
  std::string mismatch = t == target::gfx701 ? find_mismatch(t, llvm.bits, llvm.text) : "";
  return mismatch.empty() && dword_count != llvm.dword_count ? llvm.text + " has a different dword count in the model"
                                                             : mismatch;
}

class EncodingSweep : public testing::TestWithParam<target> {};

TEST_P(EncodingSweep, AgreesWithLlvm) {
  const target t = GetParam();
  std::size_t sample_count = 0;
  for (const auto& [name, opcode] : sweep_encodings(t, get_sweep_round_count())) {
    sample_count += opcode.accepted.size();
    if (opcode.accepted.empty() && !is_missing_from_llvm(opcode.model_text)) {
      EXPECT_EQ(opcode.model_text, "") << name << " is decoded by the model; LLVM rejects it";
    }
    for (const sample& entry : opcode.accepted) {
      // Unless its unused DPP fields are 0, LLVM reads a plain v_nop and then another instruction.
      if (name == "VOP1 DPP 0" && entry.text == "v_nop") continue;
      std::string mismatch = find_mismatch(t, entry.bits, entry.text);
      if (mismatch.empty()) mismatch = find_mismatch(t, entry.reassembled);
      if (mismatch.empty()) continue;
      ADD_FAILURE() << name << ": " << mismatch;
      break;
    }
  }
  EXPECT_GT(sample_count, 5000U);
  RecordProperty("samples", std::to_string(sample_count));
}

INSTANTIATE_TEST_SUITE_P(Targets, EncodingSweep, testing::ValuesIn(isa::all_targets),
                         [](const auto& test) { return std::string(isa::to_string(test.param)); });

// On gfx701 the sweep starts from the model's disassembly, so it cannot detect missing opcodes. This test uses LLVM's.
TEST(EncodingSweepOfGfx701, AcceptsGfx803InstructionsThatLlvmAssembles) {
  std::vector<std::string> lines;
  for (const auto& [name, opcode] : sweep_encodings(target::gfx803, get_sweep_round_count() / 2)) {
    for (const sample& entry : opcode.accepted) lines.push_back(entry.text);
  }
  std::size_t accepted_count = 0;
  for (const auto& llvm : llvm_assemble(target::gfx701, lines)) {
    // SI's VOP3b has no clamp bit. LLVM accepts the modifier and does not encode it.
    if (!llvm || (llvm->text.starts_with("v_div_scale") && llvm->text.find("clamp") != std::string::npos)) continue;
    ++accepted_count;
    EXPECT_EQ(find_mismatch(target::gfx701, *llvm), "");
  }
  EXPECT_GT(accepted_count, 3000U);
}

}  // namespace
}  // namespace wave64::test
