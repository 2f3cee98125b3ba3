#include <gtest/gtest.h>

#include <wave64/platform/advance_time.h>
#include <wave64/tests/support/simulate.h>

namespace wave64::test {

void simulate(const std::function<void()>& body) {
  bool finished = false;
  sc_core::sc_spawn_options options;
  options.set_stack_size(1 << 20);
  sc_core::sc_spawn(
      [&] {
        body();
        finished = true;
      },
      sc_core::sc_gen_unique_name("test"), &options);
  advance_time(sc_core::sc_max_time() - sc_core::sc_time_stamp(), sc_core::SC_EXIT_ON_STARVATION);
  EXPECT_TRUE(finished) << "the simulation ran out of events while the test's thread was waiting";
}

}  // namespace wave64::test
