#include <cstring>
#include <stdexcept>

#include <wave64/tests/support/assemble.h>
#include <wave64/tests/support/llvm_mc_process.h>

namespace wave64::test {
namespace {

std::string get_checked_output(const process_result& result) {
  if (result.status != 0) throw std::runtime_error(result.errors);
  return result.output;
}

}  // namespace

std::vector<u32> assemble(isa::target t, const std::string& text) {
  const std::string object = get_checked_output(run_llvm_mc(t, "-filetype=obj", text));
  const std::string bytes = get_checked_output(
      run_program({"llvm-objcopy-19", "-O", "binary", "--only-section=.text", "-", "-"}, {.input = object}));
  std::vector<u32> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

}  // namespace wave64::test
