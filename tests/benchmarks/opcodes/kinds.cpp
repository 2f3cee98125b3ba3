#include <algorithm>

#include <wave64/tests/benchmarks/opcodes/kinds.h>

namespace wave64::test {

std::string_view classify_opcode(const isa::instruction_definition& definition, isa::vector_form form) {
  const auto mnemonic_contains = [&](std::initializer_list<const char*> substrings) {
    return std::ranges::any_of(
        substrings, [&](const char* substring) { return definition.mnemonic.find(substring) != std::string::npos; });
  };
  if (form == isa::vector_form::dpp) return "DPP";
  if (form == isa::vector_form::sdwa)
    return classify_opcode(definition, isa::vector_form::plain) == "32-bit ALU" ? "32-bit ALU with SDWA"
                                                                                : "others with SDWA";
  if (definition.matrix.size != 0) return "MFMA";
  if (mnemonic_contains({"permute", "swizzle", "lane_b32"})) return "cross-lane";
  if (definition.cost == isa::cost_class::scalar)
    return definition.format == isa::encoding::smem ? "scalar memory" : "scalar";
  if (definition.cost == isa::cost_class::memory) return "vector memory";
  if (mnemonic_contains({"_cvt_"})) return "conversion";
  if (definition.has(isa::transcendental)) return "transcendental";
  if (mnemonic_contains({"f16", "f64"})) return "f16 and f64";
  const bool is_wide = definition.result.dwords() > 1 && definition.result.kind != isa::number::condition;
  if (is_wide || definition.sources[0].dwords() > 1 || definition.has(isa::packed)) return "64-bit and packed ALU";
  return "32-bit ALU";
}

}  // namespace wave64::test
