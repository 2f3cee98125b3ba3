#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

#include <wave64/tests/models/isa/encoding/llvm_mc.h>
#include <wave64/tests/support/llvm_mc_process.h>

namespace wave64::test {
namespace {

// LLVM prints nothing for input that it rejects, so this instruction follows each query.
constexpr std::string_view separator = "s_movk_i32 s99, 0x7e57";
constexpr std::string_view separator_bytes = "[0x57 0x7e 0x63 0xb0]\n";

/// Returns the first line of each response.
std::vector<std::string> query_llvm_mc(isa::target t, const char* action, std::string input, std::size_t query_count) {
  const process_result result = run_llvm_mc(t, action, std::move(input));
  std::vector<std::string> responses(1);
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(separator)) {
      responses.emplace_back();
    } else if (responses.back().empty() && !line.starts_with('.')) {
      responses.back() = line;
    }
  }
  responses.pop_back();
  if (responses.size() != query_count) {
    throw std::runtime_error(fmt::format("llvm-mc returned {} of {} responses, with exit status {}", responses.size(),
                                         query_count, result.status));
  }
  return responses;
}

std::string strip_comment(std::string line) {
  for (std::size_t offset = 0; (offset = line.find("/*")) != std::string::npos;)
    line.erase(offset, line.find("*/") + 2 - offset);
  line.resize(std::min(line.find(';'), line.size()));
  line.resize(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

std::vector<std::optional<assembled_instruction>> llvm_assemble(isa::target t, const std::vector<std::string>& lines) {
  std::string input;
  for (const std::string& line : lines) input += fmt::format("{}\n{}\n", line, separator);
  std::vector<std::optional<assembled_instruction>> results;
  for (const std::string& response : query_llvm_mc(t, "-show-encoding", std::move(input), lines.size())) {
    results.emplace_back();
    if (response.empty()) continue;
    u64 bits = 0;
    unsigned byte_count = 0;
    for (std::size_t offset = response.rfind('[') + 1; offset < response.size(); offset += std::size("0x00"))
      bits |= std::stoull(response.substr(offset, 4), nullptr, 16) << 8 * byte_count++;
    results.back() = {strip_comment(response), bits, byte_count / 4};
  }
  return results;
}

std::vector<std::string> llvm_disassemble(isa::target t, const std::vector<u64>& instructions) {
  std::string input;
  for (const u64 bits : instructions) {
    input += '[';
    for (unsigned n = 0; n < 8; ++n) input += std::to_string(bits >> 8 * n & 0xff) + ' ';
    (input += "]\n") += separator_bytes;
  }
  std::vector<std::string> texts = query_llvm_mc(t, "-disassemble", std::move(input), instructions.size());
  for (std::string& text : texts) text = strip_comment(text);
  return texts;
}

}  // namespace wave64::test
