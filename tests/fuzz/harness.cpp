#include <fstream>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/tests/fuzz/harness.h>

std::filesystem::path wave64::test::write_input_file(std::string_view input) {
  static const temporary_directory directory;
  std::filesystem::remove(directory / "input.json");
  std::ofstream(directory / "input.json", std::ios::binary) << input;
  return directory / "input.json";
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    wave64::test::fuzz({data, size});
  } catch (const wave64::input_error&) {
  }
  return 0;
}

/// SystemC's coroutines make AddressSanitizer drop the frames that it keeps for this check, while they are in use.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }

/// SystemC's library does not load without one.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 1; }
