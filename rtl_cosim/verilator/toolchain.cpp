#include <cstdlib>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/verilator/toolchain.h>

namespace wave64::cosim {

std::string join_arguments(const string_list& arguments) {
  std::string text;
  for (const std::string& argument : arguments) text += argument + '\0';
  return text;
}

process_result try_verilator(string_list arguments) {
  arguments.insert(arguments.begin(), "verilator");
  return with_error_context("RTL needs Verilator 5", [&] { return run_program(arguments); });
}

std::string check_verilator_result(process_result run) {
  if (run.status == 0) return std::move(run.output);
  run.errors.erase(run.errors.find_last_not_of('\n') + 1);
  throw input_error("Verilator rejected the RTL:\n{}", run.errors);
}

std::string get_compiler_name() {
  const char* const compiler = std::getenv("WAVE64_CXX");
  return compiler != nullptr ? compiler : "c++";
}

std::string run_compiler(string_list arguments) {
  arguments.insert(arguments.begin(), {get_compiler_name(), "-pthread"});
  process_result run = with_error_context("RTL needs a C++ compiler", [&] { return run_program(arguments); });
  if (run.status == 0) return std::move(run.output);
  std::string_view hint;
  if (run.errors.find("undefined reference") != std::string::npos)
    hint = "; each DPI import needs a C or C++ file that defines it";
  if (run.errors.find("lz4.h") != std::string::npos) hint = "; this Verilator needs liblz4-dev for --waves";
  throw input_error("the Verilated RTL does not compile{}:\n{}", hint, run.errors);
}

}  // namespace wave64::cosim
