#include <cstdlib>

#include <gmock/gmock.h>
#include <systemc>

int sc_main(int /*argc*/, char** /*argv*/) { return RUN_ALL_TESTS(); }

int main(int argc, char** argv) {
  setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
  // Property tests use a fixed seed, unless the caller sets RC_PARAMS.
  setenv("RC_PARAMS", "seed=64", 0);
  // RTL is built outside the user's cache.
  setenv("WAVE64_CACHE_DIR", WAVE64_TEST_CACHE, 0);
  testing::InitGoogleMock(&argc, argv);
  return sc_core::sc_elab_and_sim(argc, argv);
}
