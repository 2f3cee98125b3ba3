#include <fmt/core.h>

#include <wave64/models/isa/disassembler.h>
#include <wave64/tests/models/isa/encoding/formats.h>
#include <wave64/tests/models/isa/encoding/sweep.h>

namespace wave64::test {
namespace {

struct walk {
  const instruction_format* format;
  swept_opcode* opcode;
  u64 bits;
};

std::string disassemble_with_model(isa::target t, u64 bits) {
  std::string text = isa::disassemble(t, to_words(bits)).text;
  return text.starts_with(".long") ? "" : text;
}

/// Tries `candidates[n]` for walk n, and moves the walk there if LLVM accepts it. Returns the walks that moved.
std::vector<walk> advance_walks(isa::target t, std::vector<walk>& walks, const std::vector<u64>& candidates) {
  std::vector<std::string> texts;
  for (std::size_t n = 0; n < walks.size(); ++n) {
    texts.push_back(disassemble_with_model(t, candidates[n]));
    if (walks[n].opcode->model_text.empty()) walks[n].opcode->model_text = texts.back();
  }
  if (t != isa::target::gfx701) texts = llvm_disassemble(t, candidates);

  std::vector<std::string> lines = texts;
  std::erase(lines, "");
  const auto responses = llvm_assemble(t, lines);
  auto response = responses.begin();
  std::vector<walk> advanced;
  for (std::size_t n = 0; n < walks.size(); ++n) {
    if (texts[n].empty()) continue;
    if (const auto& reassembled = *response++) {
      walks[n].opcode->accepted.push_back({candidates[n], texts[n], *reassembled});
      walks[n].bits = candidates[n];
      advanced.push_back(walks[n]);
    }
  }
  return advanced;
}

}  // namespace

std::map<std::string, swept_opcode> sweep_encodings(isa::target t, unsigned round_count) {
  const std::vector<instruction_format> formats = get_formats(t);
  std::map<std::string, swept_opcode> opcodes;
  std::vector<walk> walks;
  std::vector<u64> candidates;
  for (const instruction_format& format : formats) {
    for (unsigned opcode = 0; opcode < format.opcode_count; ++opcode) {
      for (const u64 start : format.seed_values) {
        candidates.push_back(format.encode_opcode(opcode) | start);
        walks.push_back({&format, &opcodes[fmt::format("{} {}", format.name, opcode)], candidates.back()});
      }
    }
  }
  walks = advance_walks(t, walks, candidates);

  std::mt19937_64 random(static_cast<u64>(t));
  for (unsigned round = 0; round < round_count; ++round) {
    candidates.clear();
    for (const walk& from : walks) {
      u64 bits = from.bits;
      for (u64 mutation_count = 1 + random() % 3; mutation_count > 0; --mutation_count)
        bits = from.format->mutate_bits(bits, random);
      candidates.push_back(bits);
    }
    advance_walks(t, walks, candidates);
  }
  return opcodes;
}

}  // namespace wave64::test
