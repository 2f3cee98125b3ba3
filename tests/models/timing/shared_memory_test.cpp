// Two GPUs on one memory that grants no DMI and ignores `bus_lock_extension`.
#include <random>

#include <wave64/platform/bus.h>
#include <wave64/platform/bus_alias.h>
#include <wave64/tests/models/timing/initiator_fixture.h>

namespace wave64::test {
namespace {

using sc_core::sc_time;

class SharedMemory : public testing::TestWithParam<std::tuple<timing_style, timing_style>> {
protected:
  static constexpr u64 counter = 0x40, alias = initiator_fixture::memory_bytes;

  static hsail::operation at_system_scope(u64 address) {
    return make_dword_access(address, memory_order::relaxed, memory_scope::system);
  }

  SharedMemory() {
    memory.grants_dmi = false;
    interconnect.map(0, initiator_fixture::memory_bytes, memory.socket);
    first_gpu.core.port.memory.bind(interconnect.initiators);
    second_gpu.core.port.memory.bind(interconnect.initiators);
  }

  /// Exceeds the L2 latency, so that both GPUs have a transaction outstanding at the same time.
  static void wait_for_latency() { sc_core::wait(700, sc_core::SC_NS); }

  void expect_no_lost_atomics(hsail::initiator& other_wave, u64 other_address) {
    const auto count = [](hsail::initiator& wave, u64 address) {
      hsail::operation operation = at_system_scope(address);
      operation.lanes = 0xf;
      for (unsigned n = 0; n < 25; ++n) EXPECT_EQ(wave.atomic(operation, atomic_op::add, 1).failed, 0);
    };
    simulate([&] {
      initiator_fixture::run_concurrently([&] { count(first_gpu.first, counter); },
                                          [&] { count(other_wave, other_address); });
    });
    EXPECT_EQ(memory.get<u32>(counter), 200);
  }

  /// Aborts the first GPU while the memory stalls the read or the write of its atomic. Returns the completion time of
  /// the second GPU's atomic.
  sc_time abort_during_atomic(bool during_write) {
    bool has_stalled = false;
    sc_core::sc_event stalled;
    memory.on_access = [&] {
      if (memory.log.back().is_write != during_write || std::exchange(has_stalled, true)) return;
      stalled.notify();
      sc_core::wait(1, sc_core::SC_MS);
    };
    sc_time end_time;
    simulate([&] {
      sc_core::sc_spawn([&] {
        EXPECT_EQ(first_gpu.first.atomic(at_system_scope(counter), atomic_op::add, 1).status, lane_status::aborted);
      });
      sc_core::wait(stalled);
      sc_core::sc_spawn([&] {
        sc_core::wait(10, sc_core::SC_US);
        first_gpu.core.port.set_aborting(true);
      });
      second_gpu.first.atomic(at_system_scope(counter), atomic_op::add, 10);
      end_time = sc_core::sc_time_stamp();
    });
    return end_time;
  }

  test_memory memory{"memory", initiator_fixture::memory_bytes};
  bus interconnect{"bus"};
  bus_alias alias_without_dmi{"alias", interconnect, alias, 4096, 0};
  initiator_fixture first_gpu{"first_gpu", create_timing(std::get<0>(GetParam()))};
  initiator_fixture second_gpu{"second_gpu", create_timing(std::get<1>(GetParam()))};
};

TEST_P(SharedMemory, NoAtomicIsLostIfTheMemoryWaitsBeforeTheAccess) {
  memory.on_access = wait_for_latency;
  expect_no_lost_atomics(second_gpu.first, counter);
}

TEST_P(SharedMemory, NoAtomicIsLostIfTheMemoryWaitsAfterTheAccess) {
  memory.after_access = [](::tlm::tlm_generic_payload& /*payload*/) { wait_for_latency(); };
  expect_no_lost_atomics(second_gpu.first, counter);
}

TEST_P(SharedMemory, NoAtomicIsLostBetweenTwoLanePortsOfOneGpu) {
  memory.on_access = wait_for_latency;
  expect_no_lost_atomics(first_gpu.second, counter);
}

TEST_P(SharedMemory, NoAtomicIsLostIfTheGpusUseDifferentAddresses) {
  memory.on_access = wait_for_latency;
  expect_no_lost_atomics(second_gpu.first, alias + counter);
}

TEST_P(SharedMemory, NoAtomicIsLostIfOnlyOneGpuHasDmi) {
  memory.grants_dmi = true;
  memory.after_access = [](::tlm::tlm_generic_payload& /*payload*/) { wait_for_latency(); };
  expect_no_lost_atomics(second_gpu.first, alias + counter);
}

TEST_P(SharedMemory, AFailedCompareAndSwapDoesNotUndoTheStoreThatReleasesASpinLock) {
  std::mt19937 random(1);
  memory.on_access = [&] { sc_core::wait(static_cast<double>(random() % 1000), sc_core::SC_NS); };
  simulate([&] {
    for (unsigned iteration = 0; iteration < 40; ++iteration) {
      memory.set<u32>(counter, 1);
      bool is_released = false;
      initiator_fixture::run_concurrently(
          [&] {
            while (!is_released) first_gpu.first.atomic(at_system_scope(counter), atomic_op::compare_swap, 9, 9);
          },
          [&] {
            sc_core::wait(static_cast<double>(random() % 3000), sc_core::SC_NS);
            second_gpu.first.store(at_system_scope(counter), 0);
            second_gpu.first.drain();
            is_released = true;
          });
      ASSERT_EQ(memory.get<u32>(counter), 0) << "iteration " << iteration;
    }
  });
}

TEST_P(SharedMemory, AnAbortDuringTheReadUnlocksImmediately) {
  EXPECT_LT(abort_during_atomic(false), sc_time(20, sc_core::SC_US));
  EXPECT_EQ(memory.get<u32>(counter), 10);
}

TEST_P(SharedMemory, AnAbortDuringTheWriteUnlocksWhenTheWriteCompletes) {
  abort_during_atomic(true);
  EXPECT_EQ(memory.get<u32>(counter), 11);
}

INSTANTIATE_TEST_SUITE_P(, SharedMemory,
                         testing::Combine(testing::Values(timing_style::loose, timing_style::approximate),
                                          testing::Values(timing_style::loose, timing_style::approximate)));

}  // namespace
}  // namespace wave64::test
