// Replay files. One that is accepted must be saved in a form that reads back the same, and the built-in RTL must pass
// it.
#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/stimulus/replay.h>
#include <wave64/rtl_cosim/verilator/rtl_library.h>
#include <wave64/tests/fuzz/harness.h>

namespace {
std::filesystem::path rtl_library_path;
}

/// The first build exceeds the timeout for one input.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  rtl_library_path = wave64::cosim::build_rtl_library({});
  return 0;
}

void wave64::test::fuzz(std::string_view input) {
  for (const cosim::replay& parsed : cosim::read_replay(write_input_file(input))) {
    const std::string serialized = cosim::serialize_replay(parsed);
    try {
      if (cosim::serialize_replay(cosim::read_replay(write_input_file(serialized)).at(0)) != serialized)
        throw std::logic_error(serialized);
    } catch (const input_error& error) {
      throw std::logic_error(error.what());
    }
    static cosim::rtl_design& design = *new cosim::rtl_design({rtl_library_path});
    if (const auto failure = cosim::run_replay(design, parsed).failure) throw std::logic_error(failure->message);
  }
}
