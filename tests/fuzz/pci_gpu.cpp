// What a hostile guest can do to `pci_gpu`: registers, doorbells, PM4 and SDMA packets, descriptors and page tables.
#include <wave64/models/pci_trace.h>
#include <wave64/tests/fuzz/harness.h>
#include <wave64/tests/support/pci_platform.h>

namespace wave64::test {
namespace {

struct traced_platform {
  explicit traced_platform(timing_style style)
      : platform(sc_core::sc_gen_unique_name("platform"), make_small_pci_config(style)) {}

  pci_platform platform;
  std::ostream null_stream{nullptr};
  pci_trace trace{null_stream, platform.gpu};
};

}  // namespace

void fuzz(std::string_view input) {
  static const std::array platforms{new traced_platform(timing_style::loose),
                                    new traced_platform(timing_style::approximate)};
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_DO_NOTHING);
  pci_platform& platform = platforms.at(input.size() % 2)->platform;
  run_hostile_driver(platform, input);
  platform.gpu.reset();
}

}  // namespace wave64::test

/// After SystemC's coroutines have run, LeakSanitizer no longer finds the main stack.
extern "C" int __lsan_is_turned_off() { return 1; }
