#include <fstream>
#include <functional>
#include <set>
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/models/isa/table.h>

namespace wave64::test {
namespace {

using isa::encoding;
using isa::target;

std::string format_count_line(std::string_view heading,
                              const std::function<bool(const isa::instruction_definition&, target)>& filter) {
  std::string line = fmt::format("| {} |", heading);
  for (const target t : isa::all_targets) {
    std::set<std::string_view> mnemonics;
    for (const isa::instruction_definition& definition : isa::get_all_definitions()) {
      if (definition.codes.supports_target(t) && filter(definition, t)) mnemonics.insert(definition.mnemonic);
    }
    line += fmt::format(" {} |", mnemonics.size());
  }
  return line + "\n";
}

std::string format_count_table() {
  constexpr std::array names{"SOP2",      "SOPK",  "SOP1", "SOPC", "SOPP",    "SMEM",   "VOP2",  "VOP1", "VOPC",
                             "VOP3 only", "VOP3P", "DS",   "FLAT", "SCRATCH", "GLOBAL", "MUBUF", "MTBUF"};
  std::string table = "| Encoding |";
  std::string separator = "|---|";
  for (const target t : isa::all_targets) {
    table += fmt::format(" {} |", isa::to_string(t));
    separator += "--:|";
  }
  table += "\n" + separator + "\n";
  for (std::size_t n = 0; n < names.size(); ++n) {
    table += format_count_line(names.at(n), [n](const isa::instruction_definition& definition, target t) {
      return definition.get_encoding(t) == static_cast<encoding>(n) && !definition.has(isa::excluded);
    });
  }
  return table +
         format_count_line("**Executed**", [](const isa::instruction_definition& definition,
                                              target) { return !definition.has(isa::excluded); }) +
         format_count_line("Decoded only", [](const isa::instruction_definition& definition, target) {
           return definition.has(isa::excluded);
         });
}

TEST(InstructionTable, MatchesTheDocumentedCounts) {
  std::stringstream manual;
  manual << std::ifstream(WAVE64_ISA_DOC).rdbuf();
  EXPECT_TRUE(manual.str().find(format_count_table()) != std::string::npos) << "docs/isa.md should have:\n"
                                                                            << format_count_table();
}

TEST(InstructionTable, AssignsEachOpcodeToOneDefinition) {
  for (const target t : isa::all_targets) {
    for (const isa::instruction_definition& definition : isa::get_all_definitions()) {
      if (!definition.codes.supports_target(t)) continue;
      EXPECT_EQ(
          isa::find_definition(t, definition.get_encoding(t), static_cast<unsigned>(definition.codes.get_opcode(t))),
          &definition)
          << definition.mnemonic << " on " << isa::to_string(t);
    }
  }
}

}  // namespace
}  // namespace wave64::test
